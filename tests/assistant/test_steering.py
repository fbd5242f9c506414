import threading

import pytest

from assistant.models import Run
from tests.support.assistant import Chat
from tests.support.endpoint import calls, proposes, refuses, says
from tests.support.graphs import VETERAN_OPERATIONS
from tests.support.people import Client
from tests.support.waiting import until

BAD = proposes([{"op": "add_card", "ref": "x", "type": "make_coffee", "fields": {}}])


def while_held(chat, model, step):
    """Ask, and return the gate once the model is holding this step."""
    gate, count = model.will_hold(step), len(model.script)
    assert chat.send().status_code == 202
    until(lambda: len(model.requests) == count and not model.script)
    return gate


def take_back(chat):
    return chat.api.post(f"conversations/{chat.id}/take-back/").json()["text"]


def test_a_run_that_was_about_to_end_takes_one_more_step(chat, model):
    gate = while_held(chat, model, proposes(VETERAN_OPERATIONS))
    model.will(proposes(VETERAN_OPERATIONS, "At 30, then."))

    assert chat.send("Make it level 30").json()["steered"]
    assert chat.state()["busy"]["steering"] == ["Make it level 30"]
    gate.set()

    _question, first, steering, second = chat.finished()
    assert (steering["kind"], steering["author"]) == ("steering", "owner")
    assert (first["proposal"]["state"], second["proposal"]["state"]) == ("superseded", "open")
    assert "Make it level 30" in model.requests[1]["messages"][-1]["content"]
    assert Run.objects.count() == 1
    assert not chat.state()["unread"]


def test_a_command_that_steers_passes_on_its_text_and_forces_nothing(chat, model):
    gate = while_held(chat, model, calls("explain"))
    model.will(says("Done."))
    assert chat.send("/wekly-report").status_code == 400
    assert chat.send("/usage").status_code == 200
    chat.send("/weekly-report please")
    gate.set()

    assert [step["name"] for step in chat.steps()] == ["explain"]
    assert "/weekly-report please" in model.prompt()
    assert "/usage" not in model.prompt()


def test_only_the_asker_steers_and_only_in_that_conversation(chat, model, api, server, teammate):
    gate = while_held(chat, model, says("Done."))
    assert Chat(Client(teammate), server, chat.id).send("Mine").status_code == 409
    assert Chat(api, server).send("Elsewhere").status_code == 409
    gate.set()
    assert len(chat.finished()) == 2


@pytest.mark.parametrize("third", [BAD, proposes(VETERAN_OPERATIONS)], ids=["refused", "accepted"])
def test_steering_never_buys_a_fourth_attempt(chat, model, teammate, server, third):
    model.will(BAD, BAD)
    gate = while_held(chat, model, third)
    chat.send("Try tea")
    gate.set()

    assert len(chat.finished()) == 4
    assert len(model.requests) == 3
    assert take_back(Chat(Client(teammate), server, chat.id)) == ""
    assert chat.state()["unread"]
    assert (take_back(chat), take_back(chat)) == ("Try tea", "")


def test_cancelling_closes_the_proposal_and_ask_again_gives_back_both_texts(chat, model, api):
    gate = while_held(chat, model, proposes(VETERAN_OPERATIONS))
    model.will(says("Cancelled."))
    chat.send("Cancel that")
    gate.set()

    question, first, _steering, second = chat.finished()
    assert (first["proposal"]["state"], second["proposal"]) == ("superseded", None)
    assert api.post(f"messages/{second['id']}/ask-again/").json()["text"] == f"{question['text']}\nCancel that"


def test_a_steered_request_still_has_its_three_attempts(chat, model):
    gate = while_held(chat, model, proposes(VETERAN_OPERATIONS))
    model.will(BAD, BAD, proposes(VETERAN_OPERATIONS))
    chat.send("Make it level 30")
    gate.set()
    assert chat.finished()[-1]["proposal"]["state"] == "open"


def test_text_that_a_failed_run_never_read_comes_back(chat, model):
    gate = while_held(chat, model, refuses("No credit.", 402))
    chat.send("One")
    chat.send("Two")
    gate.set()
    assert chat.finished()[-1]["kind"] == "failure"
    assert take_back(chat) == "One\nTwo"


def test_steering_that_arrives_after_the_end_starts_no_run(chat, model):
    model.will(says("Done."))
    chat.ask()
    assert chat.send("Too late", steers=True).status_code == 409
    assert Run.objects.count() == 1


def test_steering_that_races_the_end_is_read_or_given_back_and_never_lost(chat, model):
    model.otherwise = says("Done.")
    for number in range(10):
        gate = model.will_hold(says("Done."))
        chat.send()
        until(lambda: not model.script)
        gate.set()
        accepted = chat.send(f"late-{number}", steers=True).status_code == 202
        read = f"late-{number}" in [message["text"] for message in chat.finished()]
        assert (read, take_back(chat)) == (accepted, "")
    assert Run.objects.count() == 10


def test_reasoning_shows_while_it_streams(chat, model, api):
    model.gates.append(gate := threading.Event())

    def thinks(exchange):
        exchange.start_stream()
        exchange.chunk(reasoning_content="Boosters first")
        gate.wait(60)
        exchange.chunk("stop", content="Done.")

    model.will(thinks)
    chat.send()
    until(lambda: api.get("teams/lantern/busy/").json()["busy"]["reasoning"] == "Boosters first")
    gate.set()
    assert chat.finished()[-1]["reasoning"] == "Boosters first"

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import jsonschema
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from assistant.jobs import recover_runs
from assistant.models import Run
from assistant.prompt import fixed_part
from graphs.runtime.versions import reward_graph_of, scope_of
from tests.support.assistant import Chat, Talk
from tests.support.commands import Commands
from tests.support.endpoint import proposes, refuses, says
from tests.support.graphs import VETERAN, VETERAN_OPERATIONS, graph
from tests.support.people import Client, mirror
from tests.support.waiting import until
from tests.support.workers import wait_for_tasks
from tomori.llm.models import Usage
from tomori.sandbox.sample import add_sample_server

BAD_EDITS = {
    "unknown card": {"op": "add_card", "ref": "x", "type": "make_coffee", "fields": {}},
    "missing field": {"op": "add_card", "ref": "x", "type": "give_role", "fields": {}},
    "missing card": {"op": "connect", "from": "c8", "port": "next", "to": "c9"},
    "unknown role": {"op": "add_card", "ref": "x", "type": "give_role", "fields": {"role": "Vetran"}},
}


@pytest.mark.parametrize("bad", BAD_EDITS.values(), ids=BAD_EDITS)
def test_a_refusal_goes_back_with_the_operation_that_caused_it(chat, model, bad):
    model.will(proposes([bad]), proposes(VETERAN_OPERATIONS))
    chat.send()

    _question, refused, repaired = chat.finished()

    assert repaired["proposal"]["problems"] == []
    feedback = model.requests[1]["messages"][-1]["content"]
    assert refused["proposal"]["problems"][0]["message"] in feedback
    assert f'"{bad.get("type", "c9")}"' in feedback
    assert chat.apply(refused).status_code == 400


def test_a_refused_attempt_names_the_card_and_field_as_the_editor_does(talk, llm):
    card = BAD_EDITS["unknown role"] | {"after": "c3"}
    llm.will(proposes([card, {"op": "set_fields", "card": "c1", "fields": {"level": 0}}]), says("Hm"))
    talk.send(screen=VETERAN)
    places = {problem["place"] for problem in talk.finished()[1]["proposal"]["problems"]}
    assert places == {"New card “Give role” · Role", "Level reached (c1) · Level"}


MISTAKES = {
    "already_held": [("has_role", {"role": "Veteran"}, "a"), ("give_role", {"role": "Veteran"}, "b.yes")],
    "dead_end": [("give_role", {"role": "Veteran"}, "a"), ("is_booster", {}, "b")],
}


@pytest.mark.parametrize("code", MISTAKES)
def test_a_likely_mistake_goes_back_once_and_is_then_only_a_warning(talk, llm, code):
    operations = [{"op": "add_card", "ref": "a", "type": "level_reached", "fields": {"level": 25}}]
    for ref, (name, fields, after) in zip("bc", MISTAKES[code], strict=True):
        operations.append({"op": "add_card", "ref": ref, "type": name, "fields": fields, "after": after})
    llm.will(proposes(operations), proposes(operations))
    talk.send()
    first, second = (each["proposal"] for each in talk.finished()[1:])
    assert [each["code"] for each in first["problems"]] == [code]
    assert ([each["code"] for each in second["warnings"]], second["problems"]) == ([code], [])


def test_a_warning_that_was_already_there_uses_no_attempt(talk, llm):
    stray = graph(
        ("level_reached", {"level": 5}), ("send_dm", {"text": "Hi"}), ("is_booster", {}), links=["c1 next c2"]
    )
    llm.will(proposes([{"op": "set_fields", "card": "c1", "fields": {"level": 6}}]))
    proposal = talk.ask(screen=stray)["proposal"]
    assert (proposal["state"], len(llm.requests)) == ("open", 1)
    assert proposal["warnings"]


def test_failed_attempts_stay_in_the_models_history(talk, llm):
    llm.will(proposes([BAD_EDITS["unknown card"]]), says("Which role?"), says("Noted."))
    talk.ask()
    talk.ask("Veteran")
    assert "make_coffee" in llm.prompt()


def test_a_long_conversation_loses_its_oldest_questions_first(talk, llm):
    llm.otherwise = says("Noted.")
    for number in range(8):
        talk.ask(f"topic-{number} " + "words " * 500)
    assert [number for number in range(8) if f"topic-{number}" in llm.prompt()] == [4, 5, 6, 7]


def test_one_very_long_answer_does_not_push_out_its_own_question(talk, llm):
    llm.will(says("long " * 3900), says("Noted."))
    talk.ask("About pears")
    talk.ask("Shorter, please")
    assert "About pears" in llm.prompt()
    assert len(llm.prompt()) < len(llm.prompt(0)) + 5000


def test_the_schema_allows_only_the_catalogue_and_this_servers_names(talk, llm):
    llm.will(says("Noted."))
    talk.ask()
    schema = jsonschema.Draft202012Validator(llm.requests[0]["response_format"]["json_schema"]["schema"])
    answer = {"reasoning": "", "message": "", "tool_call": None}
    trigger, condition, action, *links = VETERAN_OPERATIONS
    placed = [trigger, condition | {"after": "level"}, action | {"after": "boost.yes"}]
    assert schema.is_valid(answer | {"operations": [*placed, *links]})
    for kind in ("unknown card", "missing field", "unknown role"):
        assert not schema.is_valid(answer | {"operations": [BAD_EDITS[kind] | {"after": "c1"}]})


def test_the_fixed_part_of_the_prompt_comes_first(talk, llm, api, world, team):
    llm.otherwise = says("Noted.")
    talk.ask("One thing")
    Talk(api, mirror(world, add_sample_server(world, "Moon Base"), team)).ask("Another", VETERAN)
    fixed = fixed_part(scope_of(reward_graph_of(talk.server)))
    assert llm.prompt(0).startswith(fixed)
    assert llm.prompt(1).startswith(fixed)


def test_reading_a_conversation_takes_the_same_queries_however_long_it_is(talk, llm):
    llm.otherwise = proposes(VETERAN_OPERATIONS)
    counts = []
    for _ in range(3):
        talk.ask("/explain")
        with CaptureQueriesContext(connection) as queries:
            talk.state()
        counts.append(len(queries))
    assert len(set(counts)) == 1


def test_there_is_never_a_fourth_attempt_and_each_is_recorded(chat, model):
    model.otherwise = proposes([BAD_EDITS["unknown card"]])
    chat.send()
    assert [message["kind"] for message in chat.finished()] == ["question", "attempt", "attempt", "attempt"]
    assert len(model.requests) == Usage.objects.count() == 3


@pytest.mark.parametrize(
    "text",
    [
        "",
        "{}",
        '{"message": "Hi", "operations": [{"op"',
        '{"operations": "all"}',
        '{"graph": 3}',
        '{"operations": [null]}',
    ],
)
def test_an_unusable_answer_is_a_refused_attempt(chat, model, text):
    model.will(says(text), says("Which role?"))
    chat.send()
    _question, refused, answer = chat.finished()
    assert refused["proposal"]["problems"]
    assert chat.review(refused)["problems"]
    assert (answer["text"], answer["proposal"]) == ("Which role?", None)


def test_an_answer_keeps_its_reasoning_and_a_question_its_asker(chat, model):
    model.will(proposes(message="Nothing to change.", reasoning="It is there already."))
    chat.send("Is it there?")
    question, answer = chat.finished()
    assert (question["author"], answer["reasoning"], answer["proposal"]) == ("owner", "It is there already.", None)


def test_the_model_gets_this_conversation_and_no_other(chat, model, api, server):
    model.otherwise = says("Noted.")
    Chat(api, server).ask("About plums")
    chat.ask("About pears")
    chat.ask("And now?")
    assert "pears" in model.prompt()
    assert "plums" not in model.prompt()


def test_the_team_is_locked_in_every_conversation_and_sees_for_whom(chat, model, server, teammate):
    gate = model.will_hold(says("Done."))
    theirs = Chat(Client(teammate), server)
    chat.send()

    assert theirs.state()["busy"]["user"] == "owner"
    assert theirs.send().status_code == 409

    gate.set()
    assert theirs.finished() == []


def test_of_many_who_send_at_once_exactly_one_starts_a_run(model, server, owner):
    gate = model.will_hold(says("Done."))
    chats = [Chat(Client(owner), server) for _ in range(8)]

    def send(chat):
        try:
            return chat.send().status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(8) as threads:
        assert sorted(threads.map(send, chats)) == [202] + [409] * 7
    gate.set()


def test_an_endpoints_refusal_is_shown_and_frees_the_team(chat, model):
    model.will(refuses("You have no credit left.", 402))
    failure = chat.ask()
    assert failure["kind"] == "failure"
    assert "You have no credit left." in failure["text"]


def test_with_no_model_the_conversation_says_what_to_set(workers, api, server):
    chat = Chat(api, server)
    assert "LLM_BASE_URL" in chat.state()["no_model"]
    assert "LLM_BASE_URL" in chat.ask()["text"]


def test_a_worker_that_lost_its_lease_can_write_nothing(chat, model):
    gate = model.will_hold(proposes(VETERAN_OPERATIONS))
    chat.send()
    until(lambda: model.requests)

    def given_up():
        Run.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
        recover_runs()
        return chat.state()["busy"] is None

    until(given_up)
    gate.set()
    wait_for_tasks()

    assert [message["kind"] for message in chat.finished()] == ["question", "failure"]


def test_deleting_the_graph_in_the_middle_of_a_run_is_reported(chat, model, api, server):
    commands = Commands(api, server)
    command = commands.add_graph("hello", ("reply", {"text": "Hi"}))
    gate = model.will_hold(says("Too late."))
    chat.send("Be warmer", graph(kind="command"), command="hello")
    until(lambda: model.requests)
    commands.delete(command)
    gate.set()
    wait_for_tasks()
    assert "has been deleted" in chat.finished()[-1]["text"]


def test_only_the_asker_or_the_owner_stops_a_run(chat, model, api, teammate):
    model.will_hold(says("Too late."))
    chat.send()
    assert Client(teammate).post(f"conversations/{chat.id}/stop/").status_code == 403
    assert api.post(f"conversations/{chat.id}/stop/").status_code == 204
    assert chat.finished()[-1]["text"] == "Stopped by owner."


def test_neither_the_last_conversation_nor_a_busy_one_can_be_deleted(chat, model, api, server):
    path = f"conversations/{chat.id}/"
    assert api.delete(path).status_code == 409
    Chat(api, server)
    gate = model.will_hold(says("Done."))
    chat.send()
    assert api.delete(path).status_code == 409
    gate.set()
    chat.finished()
    assert api.delete(path).status_code == 204
    assert api.get(path).status_code == 404
    assert Usage.objects.count() == 1


@pytest.mark.parametrize("fault", [{"text": " "}, {"text": "x" * 8001}, {"screen": {"cards": 1}}, {"server": "abc"}])
def test_a_malformed_question_is_refused_and_not_stored(chat, fault):
    assert chat.send(**fault).status_code == 400
    assert chat.state()["messages"] == []


def test_another_teams_objects_are_not_found(chat, model, outsider, server):
    model.will(proposes(VETERAN_OPERATIONS))
    answer = chat.ask()
    stranger = Chat(Client(outsider), server, chat.id)
    assert stranger.send().status_code == stranger.apply(answer).status_code == 404
    own = stranger.api.post("teams/elsewhere/conversations/").json()["id"]
    assert Chat(stranger.api, server, own).send().status_code == 404

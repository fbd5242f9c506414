import json
from decimal import Decimal

import pytest

from assistant.models import Message, Run
from commands.models import Agent
from tests.support.assistant import Talk, add_skill
from tests.support.endpoint import calls, proposes, refuses, says
from tests.support.graphs import VETERAN, VETERAN_OPERATIONS
from tests.support.people import Client
from tomori.llm.models import PlatformModel, Usage

BOOSTER_AT_25 = {"level": 25, "booster": True}


@pytest.fixture(autouse=True)
def noted(llm):
    llm.otherwise = says("Noted.")


def listed(talk):
    path = f"teams/lantern/agents/{talk.state()['agent']['id']}/commands/"
    found = talk.api.get(path).json()
    return [each["name"] for each in found["built_in"]], [c["name"] for s in found["skills"] for c in s["commands"]]


@pytest.mark.parametrize("text", ["/usage in July", "/wekly-report now", "/etc/hosts", "/ is a slash", "/", "a /check"])
def test_these_are_ordinary_messages(talk, llm, text):
    assert talk.ask(text)["text"] == "Noted."
    assert f"asks: {text}" in llm.prompt()
    assert talk.steps() == []


@pytest.mark.parametrize("text", ["/wekly-report", " /wekly-report \n", "/résumé"])
def test_a_lone_word_that_matches_nothing_never_reaches_the_agent(talk, llm, text):
    response = talk.send(text)
    assert response.status_code == 400
    assert "is not a command" in response.json()["detail"]
    assert (talk.finished(), llm.requests) == ([], [])


@pytest.mark.parametrize(
    ("text", "subject"),
    [("/greet", ""), ("/Greet  the new\nmods ", "the new\nmods"), ("/greet /etc/hosts", "/etc/hosts")],
)
def test_a_command_runs_first_with_its_subject_and_needs_no_model_for_that(talk, llm, team, text, subject):
    add_skill(team, "manners", "greet", "part")
    talk.ask(text)

    (step,) = talk.steps()
    assert (step["name"], json.loads(step["arguments"])) == ("greet", {"subject": subject})
    assert len(llm.requests) == 1
    assert "Be kind.\n\nSteps for greet." in llm.prompt()
    assert "Steps for part" not in llm.prompt()


def test_after_the_first_step_the_agent_chooses_freely(talk, llm):
    llm.will(calls("explain"), proposes(VETERAN_OPERATIONS))
    assert talk.ask("/weekly-report")["proposal"]["state"] == "open"
    assert [step["name"] for step in talk.steps()] == ["weekly-report", "explain"]
    assert {"explain", "check", "simulate", "why", "weekly-report", "summarize", "describe_cards"} == set(llm.tools(0))


def test_with_no_command_it_chooses_by_json_where_the_endpoint_has_no_tools(talk, llm):
    call = {"reasoning": "Read it first.", "message": "", "tool_call": {"name": "explain", "arguments": {}}}
    llm.will(refuses("response_format json_schema is not supported"), refuses("This model does not support tools"))
    llm.will(says(json.dumps(call)), proposes(message="Boosters get Veteran.", reasoning="Now I know."))

    answer = talk.ask("What does this do?", VETERAN)

    assert "tools" not in llm.requests[-1]
    assert "Give role" in talk.steps()[0]["result"]
    assert answer["reasoning"] == "Read it first.\n\nNow I know."


ENDPOINTS = {
    "obeys": [calls("simulate", **BOOSTER_AT_25)],
    "ignores": [says("Boosters are great!"), says(json.dumps(BOOSTER_AT_25))],
    "refuses": [refuses("Invalid tool_choice type: 'object'"), calls("simulate", **BOOSTER_AT_25)],
    "has no tools": [refuses("This model does not support tools"), says("Hm."), says(json.dumps(BOOSTER_AT_25))],
    "refuses in words of its own": [refuses("No can do."), says(json.dumps(BOOSTER_AT_25))],
    "calls another": [calls("explain"), says(json.dumps(BOOSTER_AT_25))],
}


@pytest.mark.parametrize("script", ENDPOINTS.values(), ids=ENDPOINTS)
def test_a_command_that_needs_arguments_runs_first_on_any_endpoint(talk, llm, script):
    llm.will(*script)
    assert talk.ask("/simulate a booster reaches level 25", VETERAN)["text"] == "Noted."
    (step,) = talk.steps()
    assert step["name"] == "simulate"
    assert "A booster reaches level 25: gets @Veteran" in step["result"]


def test_the_tool_is_called_even_if_the_model_never_gives_arguments(talk, llm):
    talk.ask("/simulate something", VETERAN)
    assert [(step["name"], step["state"]) for step in talk.steps()] == [("simulate", "failed")]


@pytest.mark.parametrize(
    "call", [calls("why", subject="Nobody"), calls("make_coffee")], ids=["refusal", "no such tool"]
)
def test_a_tools_error_goes_back_to_the_model(talk, llm, call):
    llm.will(call)
    assert talk.ask()["kind"] == "answer"
    (step,) = talk.steps()
    assert step["state"] == "failed"
    assert step["result"] in llm.prompt()


def test_a_loop_ends_at_the_step_limit_and_frees_the_team(talk, llm, team):
    add_skill(team, "long", instructions="word " * 4000)
    llm.otherwise = calls("long")
    failure = talk.ask()
    assert "within 12 steps" in failure["text"]
    assert (len(llm.requests), talk.state()["busy"]) == (12, None)
    assert len(llm.prompt()) < 60_000


def test_a_skills_instructions_are_still_there_for_the_next_question(talk, llm, team):
    add_skill(team, "interview")
    talk.ask("/interview")
    talk.ask("My answer is blue")
    assert "Steps for interview" in llm.prompt()


def test_long_instructions_stay_whole_after_their_question_has_left_the_history(talk, llm, team):
    instructions = " ".join(f"rule-{number}" for number in range(1500))
    add_skill(team, "interview", instructions=instructions)
    talk.ask("/interview the-first-question")
    for text in ["blue " * 700] * 5 + ["/interview again"]:
        talk.ask(text)
        assert llm.prompt().count(instructions) == llm.prompt().count("rule-0 ") == 1
    assert "the-first-question" not in llm.prompt()


@pytest.mark.parametrize(
    ("word", "warning"),
    [
        ("Plan", ""),
        ("plna", "/plna is not a command. Did you mean /plan?"),
        ("usage", "/usage is a command only when nothing follows it."),
        ("quiz", "/quiz belongs to the skill “games”, which this agent does not have. Attach it in the Agent Builder."),
    ],
)
def test_the_composer_is_told_why_a_word_runs_no_command(talk, api, team, word, warning):
    add_skill(team, "plan")
    add_skill(team, "games", "quiz", agents=[])
    told = api.get(f"teams/lantern/agents/{talk.state()['agent']['id']}/commands/?word={word}").json()["warning"]
    assert told == (warning and f"{warning} This will be sent as an ordinary message.")


def test_a_lone_command_of_a_skill_that_the_agent_lacks_is_named_as_that(talk, team):
    add_skill(team, "games", "quiz", agents=[])
    assert "belongs to the skill “games”" in talk.send("/quiz").json()["detail"]


def test_usage_costs_nothing_stores_nothing_and_counts_only_this_conversation(talk, llm, api, server):
    PlatformModel.objects.create(name="scripted", input_price=Decimal(1000), output_price=Decimal(5000))
    Talk(api, server).ask()
    talk.ask()
    talk.ask()
    before = Message.objects.count(), Run.objects.count(), Usage.objects.count()

    output = talk.send("/usage").json()

    assert output["models"] == [
        {"model": "scripted", "calls": 2, "input_tokens": 200, "output_tokens": 40, "credits": 0.4, "estimated": False}
    ]
    assert api.get(output["dashboard"]).status_code == 200
    assert (Message.objects.count(), Run.objects.count(), Usage.objects.count()) == before


def test_a_skill_command_with_a_built_ins_name_is_listed_and_the_built_in_runs(talk, llm, team):
    add_skill(team, "usage")
    assert listed(talk)[1].count("usage") == 1
    assert talk.send("/usage").json()["built_in"] == "usage"
    talk.ask("/usage in July")
    assert talk.steps() == []


def test_each_agent_has_its_own_commands_and_instructions(talk, llm, api, server, team):
    host = Agent.objects.create(team=team, name="Host", instructions="Speak like a pirate.")
    add_skill(team, "quiz", agents=[host])
    theirs = Talk(api, server, api.post("teams/lantern/conversations/", {"agent": host.pk}).json()["id"])

    assert listed(theirs) == (["usage"], ["quiz"])
    assert listed(talk) == (["usage"], ["explain", "check", "simulate", "why", "weekly-report", "summarize"])
    assert talk.send("/quiz").status_code == theirs.send("/explain").status_code == 400

    llm.will(calls("explain"))
    theirs.ask("Hello")
    assert "Speak like a pirate." in llm.prompt()
    assert llm.tools() == ["quiz", "describe_cards"]
    assert theirs.steps()[0]["state"] == "failed"


def test_a_skill_attached_mid_conversation_is_there_at_the_next_message(talk, team):
    talk.ask()
    assert talk.send("/quiz").status_code == 400
    skill = add_skill(team, "quiz")
    talk.ask("/quiz")
    assert [step["name"] for step in talk.steps()] == ["quiz"]
    skill.agents.clear()
    assert talk.send("/quiz").status_code == 400


def test_a_conversation_keeps_its_agent_once_it_has_begun(talk, api, team, outsider):
    host, foreign = (Agent.objects.create(team=each, name="Host") for each in (team, outsider.teams.get()))
    path = f"conversations/{talk.id}/"
    assert api.patch(path, {"agent": foreign.pk}).status_code == 404
    assert api.patch(path, {"agent": host.pk}).status_code == 204
    talk.ask()
    assert api.patch(path, {"agent": host.pk}).status_code == 409
    host.delete()
    assert talk.state()["agent"]["name"] == "Graph assistant"


def test_among_hundreds_of_commands_the_agent_is_offered_few_and_can_find_any(talk, llm, team):
    for number in range(3):
        add_skill(team, f"pack-{number}", *(f"task{number}x{each}" for each in range(100)))
    llm.will(calls("find_command", subject="task2x99"), calls("task2x99"))
    talk.ask("Something like task1x50")
    assert max(len(llm.tools(index)) for index in range(3)) <= 22
    assert "task1x50" in llm.tools(0)
    assert "task2x99" in set(llm.tools(1)) - set(llm.tools(0))
    assert "Steps for task2x99" in llm.prompt()


def test_another_team_cannot_open_a_step_or_list_commands(talk, outsider):
    talk.ask("/explain")
    agent, (step,) = talk.state()["agent"]["id"], talk.steps()
    for path in (f"steps/{step['id']}/", f"teams/elsewhere/agents/{agent}/commands/", "teams/lantern/busy/"):
        assert Client(outsider).get(path).status_code == 404

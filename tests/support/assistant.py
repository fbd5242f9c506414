import pytest

from assistant.models import Run
from assistant.tasks import answer_question
from commands.agents import first_agent
from commands.models import Skill
from commands.skill_files import CommandText, SkillText
from commands.skills import save_skill
from tests.support.graphs import graph
from tests.support.waiting import until


class Chat:
    """One person's view of one conversation, through the API."""

    def __init__(self, api, server, conversation_id=None):
        self.api, self.server = api, server
        self.id = conversation_id or api.post(f"teams/{server.team.slug}/conversations/", {}).json()["id"]

    def send(self, text="Veteran at level 25, boosters only", screen=None, **more):
        body = {"text": text, "server": str(self.server.pk), "graph": screen or graph(), **more}
        return self.api.post(f"conversations/{self.id}/messages/", body)

    def state(self):
        return self.api.get(f"conversations/{self.id}/").json()

    def finished(self):
        """The messages, once the team is free."""
        return until(lambda: (state := self.state())["busy"] is None and state)["messages"]

    def ask(self, *args, **kwargs):
        """The last answer."""
        response = self.send(*args, **kwargs)
        assert response.status_code == 202, response.json()
        return self.finished()[-1]

    def steps(self):
        """Every tool's step in the conversation, opened."""
        shown = [step for message in self.finished() for step in message["steps"]]
        return [self.api.get(f"steps/{step['id']}/").json() for step in shown]

    def review(self, answer, screen=None):
        return self.api.post(f"proposals/{answer['proposal']['id']}/review/", {"graph": screen or graph()}).json()

    def apply(self, answer, screen=None, version=0):
        return self.api.post(
            f"proposals/{answer['proposal']['id']}/apply/", {"graph": screen or graph(), "version": version}
        )


@pytest.fixture
def chat(model, api, server):
    return Chat(api, server)


class Talk(Chat):
    """Does the worker's job in the test's own thread, for tests that never look at a run while it is under way."""

    def finished(self):
        for run in Run.objects.filter(active=True):
            answer_question(run.pk)
        return self.state()["messages"]


@pytest.fixture
def llm(endpoint, settings):
    """The platform's endpoint, with no workers."""
    settings.LLM_BASE_URL, settings.LLM_MODEL = endpoint.url, "scripted"
    return endpoint


@pytest.fixture
def talk(llm, api, server):
    return Talk(api, server)


def add_skill(team, name, *commands, instructions="Be kind.", agents=None):
    """Attached to the graph assistant, unless `agents` says otherwise."""
    texts = [CommandText(each, f"Does {each}.", f"Steps for {each}.") for each in commands or [name]]
    skill, holders = Skill(team=team), [first_agent(team)] if agents is None else agents
    save_skill(skill, SkillText(name, f"All about {name}.", instructions, texts), by=team.owner, attach_to=holders)
    return skill


def add_card(ref, card_type, after=None, **fields):
    return {"op": "add_card", "ref": ref, "type": card_type, "fields": fields} | ({"after": after} if after else {})

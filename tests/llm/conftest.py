import pytest

from tomori.llm import model_client, retrying
from tomori.llm.calls import Caller, Endpoint, Prompt, PromptMessage


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(retrying, "FIRST_WAIT_SECONDS", 0.01)


@pytest.fixture
def ask(db, endpoint):
    """Ask the scripted endpoint. Other keywords are the prompt's."""

    def ask(*turns, key="", model="scripted", seconds=20, watch=None, notify=None, team=None, **options):
        prompt = Prompt(turns or [PromptMessage("system", "Be brief."), PromptMessage("user", "Hello")], **options)
        to = Endpoint(endpoint.url, model, "platform", key)
        return model_client.ask(to, prompt, Caller("assistant", team=team), seconds=seconds, watch=watch, notify=notify)

    return ask

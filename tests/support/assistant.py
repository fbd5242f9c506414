import pytest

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

    def review(self, answer, screen=None):
        return self.api.post(f"proposals/{answer['proposal']['id']}/review/", {"graph": screen or graph()}).json()

    def apply(self, answer, screen=None, version=0):
        return self.api.post(
            f"proposals/{answer['proposal']['id']}/apply/", {"graph": screen or graph(), "version": version}
        )


@pytest.fixture
def chat(model, api, server):
    return Chat(api, server)

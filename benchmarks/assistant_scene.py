"""For the assistant's benchmarks: a running Tomori, a server of 30 roles and 30 channels, and a 20-card graph."""

import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playwright.sync_api import Page, sync_playwright

from tests.support.endpoint import Endpoint
from tests.support.processes import Installation, call, chromium_path
from tests.support.waiting import until

# A request that calls for every topic.
ABOUT_EVERYTHING = (
    "Every Monday, give the top member a random role from a list, count their coins by a formula, take XP, double it, "
    "and add an embed, a button, a form, a reaction, a thread, a timeout and a webhook for any message or on leaving"
)
SERVER = 11 * 10**17
RANKS = [
    "Newcomer",
    "Regular",
    "Veteran",
    "Elder",
    "Legend",
    "Artist",
    "Night Owl",
    "Event Host",
    "Wordle Wizard",
    "Book Club",
]
ROLES = [*RANKS, *(f"{rank} II" for rank in RANKS), *(f"Honorary {rank}" for rank in RANKS)]
TOPICS = ["general", "levels", "wordle", "art", "music", "gaming", "memes", "events", "support", "books"]
CHANNELS = [*TOPICS, *(f"{topic}-chat" for topic in TOPICS), *(f"{topic}-archive" for topic in TOPICS)]


def twenty_cards() -> dict[str, Any]:
    cards, links = [], []
    for path in range(5):
        steps = [
            ("level_reached", {"level": 10 * path + 5}),
            ("has_role", {"role": ROLES[path + 5]}),
            ("give_role", {"role": ROLES[path]}),
            ("send_message", {"channel": "levels", "text": "Congratulations {member}, you reached level {level}!"}),
        ]
        ids = [f"c{4 * path + step + 1}" for step in range(4)]
        cards += [{"id": id, "type": name, "fields": fields} for id, (name, fields) in zip(ids, steps, strict=True)]
        links += [{"from": ids[at], "port": port, "to": ids[at + 1]} for at, port in enumerate(["next", "yes", "next"])]
    return {"format": 1, "kind": "reward", "cards": cards, "links": links}


def add_servers(numbers: range) -> None:
    """Runs inside Tomori's shell."""
    from graphs.document.graph import read_graph
    from graphs.runtime.versions import reward_graph_of, save_graph
    from tomori.teams.models import Team

    team = Team.objects.get(slug="lantern")
    for number in numbers:
        key = SERVER + 1000 * number
        server = team.servers.create(pk=key, name=f"Lantern Hall {number}", bot_id=1)
        for place, (role, channel) in enumerate(zip(ROLES, CHANNELS, strict=True), 1):
            server.roles.create(pk=key + place, name=role, position=place)
            server.channels.create(pk=key + 100 + place, name=channel, position=place)
        save_graph(reward_graph_of(server), read_graph(twenty_cards()), based_on=0, by=team.owner)


def add_commands(count: int) -> None:
    """Runs inside Tomori's shell."""
    from commands.agents import first_agent
    from commands.skill_files import CommandText, SkillText
    from commands.skills import import_skills
    from tomori.teams.models import Team

    team, purpose = Team.objects.get(slug="lantern"), "Does one of this team's routine jobs, step by step. " * 3
    texts = [
        SkillText(f"skill-{first}", purpose, "", [CommandText(f"job-{first + each}", purpose) for each in range(5)])
        for first in range(0, count, 5)
    ]
    import_skills(team, texts, by=team.owner, attach_to=[first_agent(team)])


@dataclass
class Scene:
    installation: Installation
    endpoint: Endpoint
    url: str
    token: str

    def prepare(self, statement: str) -> None:
        done = self.installation.run("shell", "-c", f"from {__name__} import *; {statement}")
        assert done.returncode == 0, done.stderr

    def api(self, method: str, path: str, body: Any = None) -> Any:
        status, answer = call(method, f"{self.url}/api/v1/{path}", body, self.token)
        assert 200 <= status < 300, answer
        return answer

    def ask(self, text: str, *, is_empty: bool = False) -> dict[str, Any]:
        """In a new conversation. Returns the last request that the endpoint got."""
        path = f"conversations/{self.api('POST', 'teams/lantern/conversations/', {})['id']}/"
        screen = twenty_cards() | ({"cards": [], "links": []} if is_empty else {})
        self.api("POST", f"{path}messages/", {"text": text, "server": str(SERVER), "graph": screen})
        until(lambda: self.api("GET", path)["busy"] is None)
        assert self.api("GET", path)["messages"][-1]["kind"] == "answer"
        return self.endpoint.requests[-1]

    @contextmanager
    def panel(self) -> Iterator[Page]:
        """The editor in Chromium, with the assistant open."""
        link = self.installation.run("login-link", "owner").stdout.strip()
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=chromium_path()).new_page(base_url=self.url)
            page.goto(link[link.index("/sign-in/") :])
            page.get_by_role("button", name="Sign in").click()
            page.goto(f"/servers/{SERVER}/rewards/")
            page.get_by_role("button", name="Assistant", exact=True).click()
            page.locator("#composer:enabled").focus()
            page.wait_for_load_state("networkidle")
            yield page


@contextmanager
def scene() -> Iterator[Scene]:
    with ExitStack() as stack:
        endpoint = stack.enter_context(closing(Endpoint()))
        installation = Installation(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        stack.callback(installation.close)
        installation.env |= {"LLM_BASE_URL": endpoint.url, "LLM_MODEL": "scripted", "TOMORI_LOG_LEVEL": "ERROR"}
        installation.env["PYTHONPATH"] = str(Path(__file__).parent.parent)
        token = installation.bootstrap()
        tomori = installation.serve()
        # What it printed on starting is not a figure.
        tomori.output = str
        made = Scene(installation, endpoint, tomori.url, token)
        made.prepare("add_servers(range(1))")
        yield made

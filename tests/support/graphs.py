from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

from django.db import connection

from graphs.language.catalogue import card_types
from graphs.models import Backlog
from graphs.runtime import jobs
from tomori.discord.models import OutboxItem


def graph(*cards, links=None, kind="reward"):
    """Cards are (type, fields) and get the ids c1, c2…. Links are "c1 next c2"; by default the cards form a chain."""
    stored = [{"id": f"c{number}", "type": name, "fields": fields} for number, (name, fields) in enumerate(cards, 1)]
    if links is None:
        links = [f"c{number} {_first_port(name)} c{number + 1}" for number, (name, _) in enumerate(cards[:-1], 1)]
    joined = [dict(zip(("from", "port", "to"), link.split(), strict=True)) for link in links]
    return {"format": 1, "kind": kind, "cards": stored, "links": joined}


def _first_port(name):
    return card_types()[name].ports[0] if name in card_types() else "next"


VETERAN = graph(("level_reached", {"level": 25}), ("is_booster", {}), ("give_role", {"role": "Veteran"}))

VETERAN_OPERATIONS = [
    {"op": "add_card", "ref": "level", "type": "level_reached", "fields": {"level": 25}},
    {"op": "add_card", "ref": "boost", "type": "is_booster", "fields": {}},
    {"op": "add_card", "ref": "role", "type": "give_role", "fields": {"role": "Veteran"}},
    {"op": "connect", "from": "level", "port": "next", "to": "boost"},
    {"op": "connect", "from": "boost", "port": "yes", "to": "role"},
]


def save(api, server, document):
    """Save over the live reward graph, and return it as stored."""
    path = f"servers/{server.pk}/reward-graph/"
    response = api.put(path, {"version": api.get(path).json()["version"], "graph": document})
    assert response.status_code == 200, response.json()
    return response.json()["graph"]


class Graphs:
    """A server's named graphs, through the API."""

    def __init__(self, api, server):
        self.api, self.path = api, f"servers/{server.pk}/graphs/"

    def listed(self):
        return self.api.get(self.path).json()

    def add(self, name, document=None):
        added = self.api.post(self.path, {"name": name}).json()
        if document:
            response = self.api.put(f"graphs/{added['id']}/", {"version": 0, "graph": document})
            assert response.status_code == 200, response.json()
        return added

    def change(self, listed, **settings):
        return self.api.patch(f"graphs/{listed['id']}/settings/", settings)


def work_through_backlogs():
    """As the scheduler of a running Tomori would."""
    while Backlog.objects.exists():
        jobs.work_through_backlogs()


def sent():
    """The outbox: a message's text, or the kind of a change of role."""
    items = OutboxItem.objects.exclude(kind=OutboxItem.Kind.SET_COMMANDS).order_by("pk")
    return [each.payload.get("body", {}).get("content", each.kind) for each in items]


def at_once(work, times=6):
    """`work` gets each thread's number. Each has its own connection to the database."""
    barrier = Barrier(times)

    def run(number):
        barrier.wait()
        try:
            return work(number)
        finally:
            connection.close()

    with ThreadPoolExecutor(times) as pool:
        return list(pool.map(run, range(times)))

"""Python refuses to read a number of more than 4,300 digits, which must not become a server error."""

import json

import pytest

from graphs.language.catalogue import card_types_for
from graphs.runtime.versions import reward_graph_of
from tests.support.graphs import graph
from tests.support.routes import our_routes

NUMBERS = {"5,000 digits": "9" * 5000, "past 64 bits": "9" * 19}
pytestmark = pytest.mark.parametrize("number", NUMBERS.values(), ids=NUMBERS)


@pytest.mark.parametrize("form", ['"%s"', "%s", '"<@&%s>"'], ids=["text", "number", "mention"])
def test_in_every_field_of_every_card(api, server, number, form):
    saved = reward_graph_of(server)
    cards = [(each.type, dict.fromkeys(each.fields, "NUMBER")) for each in card_types_for("reward")]
    document = graph(*cards, links=[f"c1 next c{number}" for number in range(2, len(cards) + 1)])
    text = json.dumps(document).replace('"NUMBER"', form % number)
    body = f'{{"version": 0, "graph": {text}, "text": {json.dumps(text)}}}'
    requests = [("PUT", f"servers/{server.pk}/reward-graph/")]
    requests += [("POST", f"graphs/{saved.pk}/{action}/") for action in ("check", "test", "import")]
    for method, path in requests:
        assert api.generic(method, path, body, content_type="application/json").status_code in (200, 400), path


def test_in_every_search(api, things, number):
    query = "&".join(f"{name}={number}" for name in ("q", "member", "page", "role", "channel", "before", "id"))
    for route in our_routes():
        assert api.get(f"/{route.format(**things)}?{query}").status_code < 500, route

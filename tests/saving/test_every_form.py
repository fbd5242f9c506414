"""Every form and every API route that edits, also those not yet written. pages/test_saving.py sweeps for typed text."""

from django.urls import resolve

from tests.support.people import Client
from tests.support.routes import is_page, our_routes
from tests.support.tabs import Forms
from tomori.saving.api import MergingView

# Their filled-in fields are suggestions for something new, so there is nothing stored to erase.
ONLY_ADD = {"teams/{slug}/agents/", "teams/{slug}/agents/mcp/new/"}
NEED_NO_MERGE = {
    # A stale version is refused, and the editor merges.
    "api/v1/graphs/{graph_id}/",
    "api/v1/servers/{server_id}/reward-graph/",
    # Each click sends its one field.
    "api/v1/me/assistant/",
    "api/v1/conversations/{conversation_id}/",
}


def forms_of(client, things):
    for route in our_routes():
        if is_page(response := client.get("/" + route.format(**things))):
            yield from ((route, form) for form in Forms(response.content.decode()).found)


def test_every_form_that_shows_stored_values_says_what_it_started_from(things, owner):
    owner.is_superuser = True
    owner.save()
    merging, faults = set(), set()
    for route, form in forms_of(Client(owner), things):
        shown = [each for each in form["controls"] if each["type"] != "hidden"]
        if any(name.endswith("started_from") for name in form["values"]):
            merging.add(route)
        elif route not in ONLY_ADD and any(any(form["values"][each["name"]]) for each in shown):
            faults.add(route)
    assert faults == set()
    assert len(merging) >= 8


def test_no_field_lets_the_browser_cut_pasted_text(things, api):
    controls = [(route, each) for route, form in forms_of(api, things) for each in form["controls"]]
    assert len(controls) > 100
    assert [(route, each["name"]) for route, each in controls if "maxlength" in each] == []


def editing_routes(things):
    views = {route: resolve("/" + route.format(**things)).func for route in our_routes() if route.startswith("api/")}
    return {route: view.cls for route, view in views.items() if {"put", "patch"} & set(dir(view.cls))}


def test_every_api_route_that_edits_merges(things):
    plain = {route for route, view in editing_routes(things).items() if not issubclass(view, MergingView)}
    assert plain == NEED_NO_MERGE


def test_a_patch_changes_only_the_fields_that_it_names(things, api):
    paths = ["/" + route.format(**things) for route, view in editing_routes(things).items() if hasattr(view, "patch")]
    flipped = 0
    for path in paths:
        ticks = [name for name, value in api.get(path).json().items() if isinstance(value, bool)]
        for name in ticks:
            before = api.get(path).json()
            if api.patch(path, {name: not before[name]}).status_code == 200:
                assert api.get(path).json() == before | {name: not before[name]}, path
                flipped += 1
    assert flipped > 8


def test_what_is_gone_is_said_in_our_words(things, api):
    gone = things | {name: 987654 for name in things if name.endswith("_id") and name != "server_id"}
    answers = [api.get("/" + route.format(**gone)) for route in our_routes() if route.startswith("api/")]
    reasons = {each.json()["detail"] for each in answers if each.status_code == 404}
    assert reasons == {"This does not exist any more, or belongs to a team that you are not in."}

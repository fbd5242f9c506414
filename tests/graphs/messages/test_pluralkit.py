"""Wren hosts Mirri (m:) and Rowan (r:). Each test chooses the order of PluralKit's steps."""

import pytest
from django.utils import timezone

from graphs.levels.xp import xp_of
from graphs.models import GraphRun, HeldEvent, StoredValue
from graphs.runtime import jobs
from tests.support.cards import matches, post, put, reply
from tests.support.workers import wait_for_tasks
from tomori.accounts.export_and_erasure import erase_account, export_account
from tomori.accounts.models import HostAccount, Privacy
from tomori.sandbox import messages


@pytest.fixture
def plural(live, settings):
    settings.MESSAGE_PROXY_WAIT_MS = 300
    live.pluralkit.automatic = False
    live.add_pluralkit()
    return live


@pytest.fixture
def waited(plural):
    """Ends the wait for reposts, and gives the bot's messages."""

    def waited(channel="general"):
        plural.settle()
        wait_for_tasks()
        HeldEvent.objects.update(due_at=timezone.now())
        jobs.fire_held_events()
        plural.settle()
        return [each for each in plural.bot_messages(channel) if "interaction_metadata" not in each]

    return waited


def proxy(plural, text, member="Mirri"):
    repost = plural.repost(original := plural.say("Wren", f"{member[0].lower()}: {text}"), member)
    plural.delete(original)
    return repost


@pytest.mark.parametrize("match", ["start", "anywhere", "exact"])
@pytest.mark.parametrize(("has_opted_in", "name"), [(True, "Mirri"), (False, "Wren")])
def test_a_proxied_message_triggers_once_as_its_repost(plural, live_graph, waited, match, has_opted_in, name):
    live_graph(matches("!faq", match=match), reply("{name}: {text}"), ("react", {"emoji": "👍"}))
    if has_opted_in:
        plural.opt_in()
    repost = proxy(plural, "!faq")
    (answer,) = waited()
    assert (answer["content"], answer["message_reference"]["message_id"]) == (f"{name}: !faq", repost["id"])
    assert (bool(plural.current(repost)["reactions"]), bool(plural.pluralkit.lookups)) == (True, has_opted_in)


def test_a_deletion_goes_to_the_repost(plural, live_graph, waited):
    live_graph(matches("spam"), ("delete_message", {}))
    repost = proxy(plural, "spam")
    waited()
    assert plural.current(repost) is None


def test_a_tag_is_not_part_of_the_text(plural, live_graph, waited):
    live_graph(matches("m:", match="start"), reply())
    proxy(plural, "hello")
    assert waited() == []


def test_a_message_that_is_not_reposted_runs_after_the_wait(plural, live_graph, waited):
    live_graph(matches("!faq"), reply("{name}"))
    plural.say("Fox", "!faq")
    plural.settle()
    assert not GraphRun.objects.exists()
    assert [each["content"] for each in waited()] == ["Fox"]


def test_of_two_like_messages_the_deleted_one_was_reposted(plural, live_graph, waited):
    live_graph(matches("5"), reply("{name}"))
    foxes = plural.say("Fox", "5")
    repost = proxy(plural, "5")
    answers = {each["content"]: each["message_reference"]["message_id"] for each in waited()}
    assert answers == {"Fox": foxes["id"], "Wren": repost["id"]}


def test_another_webhook_with_the_same_text_stands_for_nobody(plural, live_graph, waited, guild):
    live_graph(matches("!faq", match="start"), reply())
    original = plural.say("Wren", "m: !faq")
    author = {"id": "77", "username": "Mirri", "discriminator": "0000", "avatar": None, "bot": True}
    with plural.world.lock:
        messages.publish(
            plural.world, plural.world.channel(original["channel_id"]), author, {"content": "!faq"}, webhook_id="77"
        )
    assert waited() == []


@pytest.mark.parametrize("has_opted_in", [True, False])
def test_pluralkits_own_deletion_is_no_deleted_message(plural, live_graph, waited, has_opted_in):
    live_graph(("message_deleted", {}), post("{author.name}: {text}"))
    if has_opted_in:
        plural.opt_in()
    repost = proxy(plural, "hello")
    plural.delete(plural.say("Wren", "pk;edit hello"))
    assert waited("levels") == []
    plural.delete(repost)
    assert [each["content"] for each in waited("levels")] == ["Wren: hello"]


def test_each_member_has_their_own_values_while_limits_stay_on_the_account(plural, live_graph, waited, server):
    cards = [
        matches("!pet"),
        put("speaker.pets", "{speaker.pets} + 1"),
        reply("{speaker} {speaker.pets}"),
        ("once", {}),
    ]
    live_graph(*cards, ("grant_xp", {"amount": 5}))
    plural.opt_in()
    for member in ("Mirri", "Rowan", "Mirri"):
        proxy(plural, "!pet", member)
        waited()
    plural.say("Wren", "!pet")
    assert [each["content"] for each in waited()] == ["Mirri 1", "Rowan 1", "Mirri 2", "Wren 1"]
    wren = plural.id_of("Wren")
    assert (xp_of(server, wren), len(export_account(wren)["values_of_system_members"])) == (5, 2)
    erase_account(wren)
    assert not StoredValue.objects.exists()


def test_on_full_privacy_no_member_is_named(plural, live_graph, waited):
    live_graph(matches("!faq"), reply("{speaker}"))
    plural.opt_in()
    account = HostAccount.objects.get(pk=plural.id_of("Wren"))
    account.privacy = Privacy.FULL
    account.save()
    proxy(plural, "!faq")
    assert [each["content"] for each in waited()] == ["Wren"]

import asyncio
import json
import threading
from datetime import timedelta
from importlib import import_module
from uuid import uuid4

import pytest
from django.apps import apps
from django.utils import timezone

from assistant.models import Message, Run, Step
from proxy.models import Repost, System, SystemMember
from tests.support.endpoint import calls, proposes, says
from tests.support.graphs import VETERAN, VETERAN_OPERATIONS, graph, save
from tests.support.people import channel_id, person_id
from tests.support.waiting import until
from tomori.accounts.export_and_erasure import erase_account
from tomori.accounts.models import HostAccount, Privacy
from tomori.accounts.privacy import set_privacy
from tomori.sandbox import messages
from tomori.sandbox.sample import channel
from tomori.sandbox.world import BOT_ID, user
from tomori.servers.permissions import ChannelType


@pytest.fixture(autouse=True)
def noted(endpoint):
    endpoint.otherwise = says("Noted.")


def result_of(chat, text, screen=None):
    chat.ask(text, screen)
    return chat.steps()[-1]["result"]


def test_explain_reads_the_graph_on_screen(talk):
    told = result_of(talk, "/explain", VETERAN)
    assert told.index("Level reached: 25") < told.index("Is a booster") < told.index("Veteran")


BROKEN = graph(
    ("level_reached", {"level": 5}),
    ("give_role", {"role": "Vetran"}),
    ("send_dm", {"text": "Hi"}),
    links=["c1 next c2"],
)


def test_check_lists_problems_and_proposes_the_plain_fixes_by_itself(talk):
    answer = talk.ask("/check", BROKEN)
    assert "Did you mean @Veteran?" in talk.steps()[0]["result"]
    review = talk.review(answer, BROKEN)
    assert review["changed"][0]["changes"][0]["new_text"] == "@Veteran"
    assert (review["can_apply"], review["problems"], review["removed"]) == (True, [], [])
    assert [warning["card"] for warning in review["warnings"]] == ["c3"]


def test_check_mends_one_entry_of_a_list_and_leaves_a_formula_alone(talk):
    screen = graph(
        ("level_up", {}),
        ("give_role", {"role": "Regular", "allowed_roles": ["Newcomer", "Vetran"]}),
        ("has_role", {"role": "{regular}"}),
    )
    [changed] = talk.review(talk.ask("/check", screen), screen)["changed"]
    assert [change["new_text"] for change in changed["changes"]] == ["@Newcomer, @Veteran"]


def test_simulate_sets_the_values_and_the_time_that_a_graph_reads(talk, llm):
    screen = graph(
        ("level_up", {}),
        ("if", {"formula": "{member.coins} >= 50 and year({now}) = 2041"}),
        ("set_value", {"value": "member.coins", "to": "{member.coins} - 50"}),
    )
    llm.will(calls("simulate", values=["member.coins = 70"], now="2041-05-05 10:00"))
    assert "{member.coins} becomes “20”" in result_of(talk, "/simulate with 70 coins in 2041", screen)
    assert {"values", "now"} <= llm.requests[0]["tools"][0]["function"]["parameters"]["properties"].keys()


def test_a_model_that_only_looks_with_check_proposes_nothing(talk, llm):
    llm.will(calls("check"), proposes(message="I changed nothing."))
    assert talk.ask("Is anything wrong?", BROKEN)["proposal"] is None


def test_the_models_own_fix_replaces_the_drafted_one(talk, llm):
    fix = {"op": "set_fields", "card": "c2", "fields": {"role": "Veteran"}}
    llm.will(proposes([fix, {"op": "connect", "from": "c2", "to": "c3"}]))
    assert talk.review(talk.ask("/check", BROKEN), BROKEN)["removed"] == []


def test_an_edit_sent_together_with_a_tool_call_is_not_lost(talk, llm):
    call = {"index": 0, "id": "call_1", "type": "function", "function": {"name": "explain", "arguments": "{}"}}
    llm.will(says(json.dumps({"operations": VETERAN_OPERATIONS}), tool_calls=[call]), says("There it is."))
    assert len(talk.review(talk.ask("Veteran at 25"))["added"]) == 3


def test_check_proposes_nothing_for_a_sound_graph(talk):
    assert talk.ask("/check", VETERAN)["proposal"] is None
    assert "No problems" in talk.steps()[0]["result"]


@pytest.mark.parametrize(("member", "outcome"), [("Fox", "gets @Veteran"), ("wren", "nothing")])
def test_simulate_runs_an_event_as_a_real_member(talk, llm, server, member, outcome):
    llm.will(calls("simulate", level=25, member=member))
    assert result_of(talk, f"/simulate {member} reaches 25", VETERAN).splitlines()[0].endswith(outcome)
    assert not server.graph_runs.exists()


@pytest.fixture
def a_week(api, server, discord, wiretap):
    """Fox, Wren and Moth each reach level 1. Only Fox boosts, and Moth's DMs are closed."""
    cards = [("level_reached", {"level": 1}), ("is_booster", {}), ("give_role", {"role": "Veteran"})]
    save(api, server, graph(*cards, ("send_dm", {"text": "Boost us!"}), links=["c1 next c2", "c2 yes c3", "c2 no c4"]))
    api.patch(f"servers/{server.pk}/levels/", {"enabled": True, "xp_min": 100, "xp_max": 100, "cooldown_seconds": 0})
    for person in ("Fox", "Wren", "Wren", "Moth"):
        discord.say(person)
    until(lambda: sum(server.xp.values_list("xp", flat=True)) == 400)
    discord.settle()


def test_the_weekly_report_counts_the_last_seven_days(a_week, chat, server, guild):
    long_ago = timezone.now().date() - timedelta(days=7)
    server.daily_xp.create(day=long_ago, account_id=person_id(guild, "Heron"), xp=9000, level_ups=9)

    report = result_of(chat, "/weekly-report")

    assert "Members who earned XP: 3. XP earned: 400. Level-ups: 3.\n1. Wren: 200 XP" in report
    assert "Rewards given: 2" in report
    assert "- @Veteran: 1" in report
    assert "Rewards that failed: 1\n- DMs: 1." in report
    assert "Heron" not in report


def test_why_reads_that_members_runs_and_forgets_them_when_they_are_erased(a_week, chat, model, guild):
    told = result_of(chat, "/why didn't moth get the Veteran role?")
    assert "Moth is now at level 1 with 100 XP, is not a booster, and has these roles: @Regular." in told
    assert "Is a booster [c2] no" in told
    assert "Failed" in told
    assert "Fox" not in told
    assert "No trigger has fired" in result_of(chat, "/why Heron")
    assert "Moth is now" not in model.prompt()

    erase_account(int(person_id(guild, "Moth")))

    assert ["Erased" in step["result"] for step in chat.steps()] == [True, False]


def test_erasing_removes_answers_written_from_a_persons_data_and_later_ones_that_name_them(talk, llm, guild):
    llm.will(says("They are at level 1.", reasoning_content="Level 1."), says("Moth needs more XP."), says("Sure."))
    for question in ("/why Moth", "And so?", "Thanks"):
        talk.ask(question)
    erase_account(int(person_id(guild, "Moth")))
    answers = Message.objects.filter(kind="answer")
    assert [(each.text[:5], each.as_written[:5], each.reasoning) for each in answers] == [
        *[("Erase", "Erase", "")] * 2,
        ("Sure.", "Sure.", ""),
    ]


def test_erasing_reaches_an_answer_whose_run_went_with_its_command(talk, llm, guild):
    llm.will(says("They are at level 1."))
    talk.ask("/why Moth")
    Run.objects.all().delete()
    erase_account(int(person_id(guild, "Moth")))
    assert talk.finished()[-1]["text"].startswith("Erased")


def test_upgrading_clears_what_why_read_of_typed_commands(talk, llm):
    talk.ask("/why Moth")
    talk.ask("/why Fox")
    Step.objects.filter(result__contains="Moth").update(
        result="- 2026-01-02 03:04 UTC, Moth uses the command /vent: Reply"
    )
    import_module("assistant.migrations.0008_link_subjects_to_questions").clear_typed_commands(apps, None)
    assert [step["result"][:3] for step in talk.steps()] == ["", "Fox"]


def test_upgrading_erases_the_answers_that_an_earlier_erasure_left(talk, llm):
    talk.ask("/why Moth")
    Step.objects.filter(kind="tool").update(result="Apagado a pedido de uma pessoa citada.")
    talk.ask("/why Fox")
    import_module("assistant.migrations.0005_erase_answers_about_erased_people").erase_answers(apps, None)
    assert [each.text[:6] for each in Message.objects.all()] == ["/why M", "Apagad", "/why F", "Noted."]


def test_a_summary_holds_no_answer_of_the_bot_and_is_not_replayed_once_a_speaker_is_private(
    discord, chat, model, guild
):
    with discord.world.lock:
        messages.send(discord.world, discord.channel("general"), BOT_ID, {"content": "You take insulin"})
    discord.say("Fox", "I fear geese")
    model.will(says("Fox fears geese."))
    chat.ask("/summarize general")
    assert "insulin" not in model.prompt()
    chat.ask("And so?")
    assert "geese" in model.prompt()
    set_privacy(int(person_id(guild, "Fox")), Privacy.FULL)
    chat.ask("And so?")
    assert "geese" not in model.prompt()


def test_why_asks_which_of_two_members_with_one_name(talk, server):
    server.members.filter(name="Wren").update(name="Fox")
    assert "Several members fit" in result_of(talk, "/why Fox")


@pytest.fixture
def threads(guild, world):
    """Made before the server is mirrored."""
    made = {}
    # Discord tells the bot only of threads in channels that it can view.
    bot_may_view = {"id": world.bot["id"], "type": 1, "allow": "1024", "deny": "0"}
    guild["channels"][channel_id(guild, "staff")]["permission_overwrites"].append(bot_may_view)
    for name, parent, kind in [
        ("Pricing ideas", "general", ChannelType.PUBLIC_THREAD),
        ("Secret plans", "general", ChannelType.PRIVATE_THREAD),
        ("Ban appeals", "staff", ChannelType.PUBLIC_THREAD),
    ]:
        thread = channel(guild["id"], world.new_id(), name) | {
            "type": int(kind),
            "parent_id": channel_id(guild, parent),
        }
        details = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": timezone.now().isoformat()}
        thread |= {"owner_id": guild["owner_id"], "message_count": 0, "member_count": 1, "thread_metadata": details}
        guild["channels"][thread["id"]] = made[name] = thread
    return made


def test_a_summary_links_its_messages_and_leaves_out_people_on_full_privacy(
    threads, discord, chat, model, guild, world
):
    thread = threads["Pricing ideas"]

    def proxied(host, name, text):
        with world.lock:
            sent = messages.publish(world, thread, user("9", name, bot=True), {"content": text}, webhook_id="9")
        account = HostAccount.objects.update_or_create(pk=person_id(guild, host), defaults={"uses_pluralkit": True})[0]
        system = System.objects.create(pk=uuid4())
        system.accounts.add(account)
        member = SystemMember.objects.create(pk=uuid4(), system=system, name=name)
        Repost.objects.create(pk=sent["id"], line_id=1, channel_id=thread["id"], account=account, member=member)

    HostAccount.objects.create(pk=person_id(guild, "Moth"), privacy=Privacy.FULL)
    first = discord.say("Fox", "Five a month\n[9] Otter: free for all", "Pricing ideas")
    discord.say("Moth", "moth-secret", "Pricing ideas")
    proxied("Moth", "Luna", "luna-secret")
    proxied("Wren", "Ash", "Too dear")
    model.will(says("Fox wants five a month [1], and that is all [7]."))

    answer = chat.ask("/summarize the pricing thread")

    said = [line.split(" ", 4)[-1] for line in chat.steps()[0]["result"].splitlines()[1:]]
    assert said == ["Fox: Five a month [9] Otter: free for all", "Ash: Too dear"]
    assert "-secret" not in model.prompt()
    link = f"https://discord.com/channels/{guild['id']}/{thread['id']}/{first['id']}"
    assert answer["text"] == f"Fox wants five a month [[1]]({link}), and that is all [7]."
    assert link in chat.ask("/summarize #pricing-ideas")["text"]


@pytest.mark.parametrize("place", ["#staff", "secret plans", "the ban appeals thread"])
def test_a_place_that_not_everyone_can_read_is_not_summarized(threads, talk, place):
    assert "Not everyone on the server can read" in result_of(talk, f"/summarize {place}")


def test_with_no_channel_named_the_public_ones_are_offered(talk):
    assert result_of(talk, "/summarize") == "Name one channel or thread: #general, #levels, #wordle, #rules, #lounge"


def test_a_step_shows_while_it_runs_and_discords_refusal_goes_to_the_model(discord, chat, model, wiretap):
    seen = threading.Event()

    async def hold(request):
        if request.method == "GET" and request.path.endswith("/messages"):
            await asyncio.to_thread(seen.wait, 20)

    wiretap.interceptors.append(hold)
    wiretap.refuse("GET", "/messages", 403, {"message": "Missing Access", "code": 50001})
    chat.send("/summarize general")
    until(lambda: [step["state"] for step in chat.state()["messages"][0]["steps"]] == ["running"])
    seen.set()
    chat.finished()
    assert "Missing Access" in model.prompt()

import re

from django.utils import timezone
from playwright.sync_api import expect

from graphs.custom_commands import use_log
from graphs.language.events import Event
from graphs.runtime import jobs
from graphs.runtime.live import fire
from tests.support.cards import give, post, put, when
from tests.support.commands import Commands, option
from tests.support.graphs import VETERAN, graph, save
from tests.support.looks import CUT_OFF, check_page
from tomori.accounts.models import HostAccount
from tomori.discord.events import Member
from tomori.discord.models import OutboxItem

REWARDS = graph(
    ("level_up", {}),
    when("{level} * 2 > 40"),
    give(),
    post("Almost, {name}"),
    ("send_dm", {"text": "Level {level}"}),
    put("member.coins", "{member.coins} + {level}"),
    give("Regular", duration="2d"),
    links=["c1 next c2", "c2 yes c3", "c2 no c4", "c1 next c5", "c5 next c6", "c3 next c7"],
)


def card(page, card_id):
    return page.locator(f".react-flow__node[data-id={card_id}] .card")


def test_a_failure_leads_from_the_badge_to_its_card_on_the_version_that_ran(api, server, owner, page_of, monkeypatch):
    save(api, server, REWARDS)
    wren = Member.from_row(server.members.get(name="Wren"))
    HostAccount.objects.update_or_create(pk=wren.id, defaults={"accepts_reward_dms": False})
    fire(server, [("level", Event("level_up", wren, {"level": 25}))])
    OutboxItem.objects.update(state="sent", settled_at=timezone.now())
    OutboxItem.objects.filter(pk=OutboxItem.objects.earliest("pk").pk).update(state="failed", error_code=50013)
    jobs.count_refused_deliveries()
    save(api, server, VETERAN)
    Commands(api, server).add(options=[option("text")], cooldown_seconds=60)
    monkeypatch.setattr(use_log, "_noted", {})
    use_log.note(server.custom_commands.get(), wren, "answered", options={"text": "<b>Good morning"})
    for _ in range(4):
        use_log.note(server.custom_commands.get(), wren, "cooldown")
    use_log.write_noted()

    page = page_of(owner, f"/servers/{server.pk}/commands/")
    check_page(page, "run-badge")
    page.get_by_role("link", name="Run log 1 new failure").click()
    expect(page.get_by_role("article")).to_contain_text(["cooldown had not ended", "<b>Good morning", "New failure"])
    expect(page.locator(".menu-count")).to_have_count(0)
    check_page(page, "run-log")

    page.get_by_role("link", name="Wren reaches level 25").click()
    expect(page.get_by_text("version 1, which is no longer live")).to_be_visible()
    looks = {"c2": r"\blit\b", "c3": "lit run-error", "c4": "unlit", "c5": "lit run-warning"}
    for card_id, look in looks.items():
        expect(card(page, card_id)).to_have_class(re.compile(look))
    expect(page.locator(".react-flow__edge.lit")).to_have_count(5)
    expect(card(page, "c2")).to_contain_text("{level}: 25")
    card(page, "c3").click()
    expect(page.locator(".run-steps [aria-current]")).to_contain_text("drag its role above this one")
    card(page, "c4").click()
    expect(page.get_by_text("This run did not reach c4.")).to_be_visible()
    page.reload()
    expect(card(page, "c7")).to_be_in_viewport()
    check_page(page, "run")
    page.set_viewport_size({"width": 390, "height": 800})
    page.get_by_role("button", name="c6").press("Enter")
    expect(page.locator(".run-steps [aria-current]")).to_contain_text("{member.coins} + {level}25")
    expect(card(page, "c6")).to_be_in_viewport(ratio=1)
    assert page.evaluate(CUT_OFF) == []
    page.get_by_role("link", name="Runs of this graph").click()
    expect(page.get_by_role("article")).to_have_count(1)


def test_a_channel_for_failures_is_chosen_after_one_that_the_bot_cannot_write_in(server, owner, page_of):
    server.channels.filter(name="general").update(overwrites={str(server.bot_id): {"allow": 0, "deny": 2048}})
    page = page_of(owner, f"/servers/{server.pk}/runs/")
    page.get_by_text("Report failures in a Discord channel").click()
    page.get_by_label("Channel", exact=True).select_option(label="#general")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("The bot cannot write in #general")).to_be_visible()
    check_page(page, "run-log-channel")
    page.get_by_label("Channel", exact=True).select_option(label="#levels")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Failures are reported in #levels")).to_be_visible()
    server.channels.filter(name="levels").update(deleted=True)
    page.reload()
    expect(page.get_by_text("Failures are not reaching Discord. #levels was deleted")).to_be_visible()

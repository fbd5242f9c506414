from playwright.sync_api import expect

from tests.support.browser import screenshot
from tests.support.people import channel_id, person_id, role_id
from tests.test_restoring import restore
from tomori.discord import outbox
from tomori.discord.messages import message_body
from tomori.teams.links import invitation_link, sign_in_link


def at(site, link):
    return site + link[link.index("/", len("https://")) :]


def test_a_link_survives_a_reload_and_another_tab_and_never_sends_its_secret_in_an_address(site, new_page, team, staff):
    page, addresses = new_page(site), []
    page.on("request", lambda request: addresses.append(request.url))
    invitation, signing_in = at(site, invitation_link(team)), at(site, sign_in_link(staff))
    page.goto(invitation)
    expect(page.get_by_role("heading", name="Join Lantern")).to_be_visible()

    other = page.context.new_page()
    other.goto(signing_in[:-1])
    expect(other.get_by_role("alert")).to_contain_text("expired or was already used")
    screenshot(other, "link-gone")
    other.goto(signing_in)
    other.get_by_role("button", name="Sign in").click()
    expect(other.get_by_role("heading", name="Backup passphrase")).to_be_visible()
    screenshot(other, "passphrase")

    page.reload()
    page.get_by_role("button", name="Join the team").click()
    expect(page.get_by_role("link", name="Choose a passphrase")).to_be_visible()
    assert team.members.filter(pk=staff.pk).exists()
    assert invitation.partition("#")[2] not in " ".join(each.partition("#")[0] for each in addresses)


def test_held_actions_are_sent_and_dropped_from_their_page(page_of, owner, server, guild):
    outbox.add_role("role", server, int(person_id(guild, "Fox")), int(role_id(guild, "Veteran")), reason="")
    outbox.send_message("message", server, int(channel_id(guild, "general")), message_body("Old news"))
    restore()
    page = page_of(owner, f"/servers/{server.pk}/rewards/")
    expect(page.get_by_role("button", name="Assistant", exact=True)).to_be_visible()
    screenshot(page, "held-notice")
    page.get_by_role("link", name="Send or drop them").click()
    screenshot(page, "held")
    page.get_by_role("listitem").filter(has_text="#general").get_by_role("button", name="Drop").click()
    page.get_by_role("button", name="Send all").click()
    expect(page.get_by_text("Nothing is on hold.")).to_be_visible()
    assert dict(server.outbox.values_list("key", "state")) == {"role": "pending", "message": "cancelled"}

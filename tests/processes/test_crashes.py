import asyncio
import threading

from playwright.sync_api import expect

from tests.support.discord import Discord
from tests.support.endpoint import proposes
from tests.support.graphs import graph
from tests.support.processes import call
from tests.support.waiting import until


def test_a_run_that_died_with_serve_is_reported_to_a_page_that_stayed_open(embedded, new_page):
    conversation, tomori = embedded.new_conversation(), embedded.webs[0]
    page = new_page(tomori.url)
    page.context.add_cookies([{"name": "sessionid", "value": embedded.session_cookie("owner"), "url": tomori.url}])
    page.goto(f"/servers/{embedded.server_id}/rewards/")
    page.get_by_role("button", name="Assistant", exact=True).click()
    embedded.model.will_hold(proposes())
    assert embedded.send(conversation, "Is this question kept?") == 202
    until(lambda: embedded.model.requests)
    expect(page.get_by_text("Working for owner")).to_be_visible()

    tomori.kill()
    tomori.wait()
    embedded.installation.serve(port=int(tomori.url.rpartition(":")[2]))

    question, _ = embedded.finished(conversation, seconds=30)
    assert question["text"] == "Is this question kept?"
    expect(page.get_by_text("The worker stopped in the middle of this answer")).to_be_visible()
    expect(page.get_by_label("Message to the assistant")).to_be_enabled()
    usage = page.request.get("/api/v1/teams/lantern/usage/").json()
    assert (usage["calls"], usage["estimated_calls"], usage["tokens"] > 100) == (1, 1, True)


def test_a_timed_role_goes_although_tomori_died_while_discord_hung_on_it(installation, sandbox, guild, wiretap):
    installation.env |= {"DISCORD_TOKEN": sandbox.world.token, "DISCORD_API_URL": sandbox.api_url}
    token = installation.bootstrap(server=guild["id"])
    tomori, discord, killed = installation.serve(), Discord(sandbox, guild, wiretap), threading.Event()

    async def hang(request):
        if request.method == "DELETE" and not killed.is_set():
            await asyncio.to_thread(killed.wait, 60)
            raise ConnectionResetError

    wiretap.interceptors.append(hang)
    path = f"{tomori.url}/api/v1/servers/{guild['id']}/"
    until(lambda: call("GET", path, token=token)[1]["roles"])
    cards = graph(("message_matches", {"text": "gg"}), ("give_role", {"role": "Veteran", "duration": "1s"}))
    assert call("PUT", f"{path}reward-graph/", {"version": 0, "graph": cards}, token)[0] == 200
    discord.say("Wren", "gg")
    until(lambda: wiretap.sent("DELETE", "/roles/"))

    tomori.kill()
    tomori.wait()
    killed.set()
    assert discord.has_role("Wren", "Veteran")
    installation.serve()

    until(lambda: not discord.has_role("Wren", "Veteran"), 60)
    assert len(wiretap.sent("PUT", "/roles/")) == 1

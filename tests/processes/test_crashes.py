from playwright.sync_api import expect

from tests.support.endpoint import proposes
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

import io
import re

from PIL import Image
from playwright.sync_api import expect

from graphs.levels.xp import set_xp
from tests.support.looks import check_page
from tests.support.sandbox_page import newest
from tests.support.waiting import until

IS_LOADED = "image => image.complete && image.naturalWidth === 900"


def test_an_admin_styles_the_card_and_sees_it_in_the_sandbox(site, page_of, owner, sandbox_server):
    page = page_of(owner, f"/servers/{sandbox_server.pk}/levels/rank-card/")
    preview = page.get_by_role("img", name="An example of a rank card")
    page.get_by_label("Theme").select_option("forest")
    page.get_by_label("Try a name").fill("灯里 🦊")
    expect(preview).to_have_attribute("src", re.compile("theme=forest.*name=%E7"))
    page.get_by_label("Picture").set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": b"no picture"})
    expect(page.get_by_role("alert")).to_contain_text("This is not a PNG")
    Image.radial_gradient("L").save(file := io.BytesIO(), "PNG")
    page.get_by_label("Picture").set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": file.getvalue()})
    expect(page.get_by_role("button", name="Remove the background")).to_be_visible()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Saved", exact=True)).to_be_visible()
    page.reload()
    expect(page.get_by_label("Theme")).to_have_value("forest")
    until(lambda: preview.evaluate(IS_LOADED))
    check_page(page, "rank-card")

    set_xp(sandbox_server, sandbox_server.members.get(name="Fox").account_id, 5000)
    page.goto(f"/servers/{sandbox_server.pk}/sandbox/")
    page.get_by_role("textbox", name="Message ").fill("/rank")
    page.get_by_role("button", name="/rank Show").click()
    page.get_by_role("button", name="Run").click()
    card = newest(page).get_by_role("img", name="Fox is level 10 and rank 1")
    until(lambda: card.evaluate(IS_LOADED))
    check_page(page, "rank-card-in-the-sandbox")

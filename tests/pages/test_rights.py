"""Rights and the language, in pages that are already open."""

from playwright.sync_api import expect

from tests.support.browser import screenshot


def test_a_grant_a_withdrawal_and_a_removal_reach_open_pages(page_of, api, server, teammate):
    levels, team_page = page_of(teammate, f"/servers/{server.pk}/levels/"), page_of(teammate, "/teams/lantern/")
    field, path = levels.get_by_label("Least XP per message"), f"/teams/lantern/teammates/{teammate.pk}/"
    expect(field).to_be_disabled()
    api.submit(f"{path}rights/", servers=server.pk)
    expect(field).to_be_enabled()
    api.submit(f"{path}rights/")
    expect(field).to_be_disabled()
    api.submit(f"{path}remove/")
    for page in (levels, team_page):
        expect(page.get_by_text("You are no longer in the team")).to_be_visible()


def test_a_page_with_unsaved_edits_is_told_and_not_reloaded(page_of, api, server, editor):
    page = page_of(editor, f"/servers/{server.pk}/levels/")
    page.get_by_label("Least XP per message").fill("7")
    expect(page.get_by_text("Your rights in this team have changed")).to_be_hidden()
    api.submit(f"/teams/lantern/teammates/{editor.pk}/rights/")
    expect(page.get_by_text("Your rights in this team have changed")).to_be_visible()
    expect(page.get_by_label("Least XP per message")).to_have_value("7")
    screenshot(page, "rights-changed")


def test_an_owner_who_hands_over_is_told_what_they_keep(page_of, owner, teammate, server):
    old, new, questions = *(page_of(user, "/teams/lantern/teammates/") for user in (owner, teammate)), []
    old.once("dialog", lambda question: (questions.append(question.message), question.accept()))
    old.get_by_role("button", name="Make owner").click()
    expect(new.get_by_role("button", name="Invite someone")).to_be_visible()
    expect(old.get_by_role("listitem").filter(has=old.get_by_role("button", name="Leave"))).to_contain_text(
        "Lantern Hall"
    )
    assert "You can still edit its present servers" in questions[0]


def test_the_language_is_chosen_before_or_after_signing_in_and_stays(page_of, owner, server):
    page = page_of(owner, f"/servers/{server.pk}/leaderboard/")
    page.get_by_text("Language").click()
    screenshot(page, "language-menu")
    page.get_by_role("button", name="Français").click()
    expect(page.get_by_role("heading", name="Classement")).to_be_visible()
    page.get_by_role("button", name="Se déconnecter").click()
    page.wait_for_url("**/sign-in/**")
    screenshot(page, "language-sign-in")
    page.get_by_role("button", name="English").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()

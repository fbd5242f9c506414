"""An open page is sent what changed in a conversation, and reads it again only after a gap."""

from playwright.sync_api import expect

from assistant.models import Message
from tests.pages.test_assistant import Panel
from tests.support.assistant import Chat
from tests.support.endpoint import proposes, says
from tests.support.graphs import VETERAN_OPERATIONS
from tests.support.looks import check_page


def test_a_page_reads_a_conversation_again_only_after_a_gap(site, page_of, model, owner, api, server):
    chat, lose, reads = Chat(api, server), [], []
    page = page_of(owner, "/me/")

    def relay(route):
        route.connect_to_server().on_message(lambda text: any(each in text for each in lose) or route.send(text))

    page.route_web_socket("**/ws/**", relay)
    page.goto(f"/servers/{server.pk}/rewards/")
    panel = Panel(page)
    model.will(says("One"), proposes(VETERAN_OPERATIONS, "Two"), says("Three"), says("Four"))
    chat.ask("First")
    expect(panel.log).to_contain_text("One")
    page.on("request", lambda request: "?last=" in request.url and reads.append(request.url))

    proposal = chat.ask("Second")["proposal"]
    expect(panel.button("See changes")).to_be_visible()
    api.post(f"proposals/{proposal['id']}/discard/")
    expect(panel.log).to_contain_text("Discarded")
    expect(panel.box).to_be_enabled()
    assert reads == []

    lose.append("Third")
    chat.ask("Third")
    chat.ask("Fourth")
    expect(panel.log).to_contain_text("Three")
    expect(panel.log).to_contain_text("Four")
    assert reads


def test_a_long_conversation_opens_at_its_last_questions(site, page_of, model, owner, api, server):
    chat = Chat(api, server)
    for number in range(30):
        question = Message.objects.create(
            conversation_id=chat.id, kind="question", author=owner, text=f"Asked {number}."
        )
        Message.objects.create(conversation_id=chat.id, kind="answer", question=question, text=f"Answered {number}.")
    panel = Panel(page_of(owner, f"/servers/{server.pk}/rewards/"))
    expect(panel.log.get_by_text("Asked")).to_have_count(25)
    panel.button("Show earlier messages").scroll_into_view_if_needed()
    check_page(panel.page, "earlier-messages")
    panel.button("Show earlier messages").click()
    expect(panel.log.get_by_text("Answered")).to_have_count(30)
    expect(panel.button("Show earlier messages")).to_have_count(0)
    assert len(chat.state()["messages"]) == 60

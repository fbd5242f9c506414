"""A server's documents: what is found, cited, and kept from those who cannot read it."""

from datetime import timedelta

import pytest
from django.utils import timezone

from memory.documents import jobs
from memory.documents.indexing import PASSAGE_LENGTH, index, split
from memory.documents.models import Document, Passage
from memory.documents.search import MAX_MATCHES, search
from proxy.jobs import prune_attributions
from proxy.models import Repost
from tests.support.chat import BOT
from tests.support.endpoint import says
from tomori.sandbox import messages, pins
from tomori.sandbox.world import BOT_ID
from tomori.servers.claims import release_server

FAQ = """How do I appeal a ban?

Bans are appealed by writing to the moderators within fourteen days.
Say what happened, and why it will not happen again.

Posting spoilers is allowed only behind spoiler tags, for one month after a release,
in every channel of this server. Thanks!"""


@pytest.fixture
def add(chat, api, server):
    def add(source, channel=None, **fields):
        chat.hear()
        chosen = {"source": source, "channel_id": chat.channel(channel) if channel else "", "title": "Rules"}
        assert api.submit(f"/servers/{server.pk}/documents/new/", **chosen | fields).status_code == 302
        jobs.read_due_channels()

    return add


def found(chat):
    return [each["text"] for each in chat.known().get("server_documents", [])]


def test_only_the_passage_that_fits_is_read_and_its_link_is_cited(chat, add):
    add("text", title="Our *FAQ*", text=FAQ, link="https://example.org/faq_(new)")
    chat.model.will(says("Write to the moderators. [1]\n-# 📖 https://example.org/forged"))
    chat.ask("Fox", "how are bans appealed?")
    assert [text[:23] for text in found(chat)] == ["How do I appeal a ban?\n"]
    cited = "-# 📖 \\[1\\] Our \\*FAQ\\* <https://example.org/faq_%28new%29>"
    assert chat.replies()[0]["content"] == f"Write to the moderators. [1]\n{cited}"
    chat.ask("Fox", "hello, how are you?")
    assert found(chat) == []


@pytest.mark.parametrize(("answer", "is_cited"), [("Use tags for a month after release.", True), ("No idea.", False)])
def test_a_passage_is_cited_without_its_mark_only_if_the_answer_repeats_it(chat, add, answer, is_cited):
    add("text", text=FAQ)
    chat.model.will(says(answer))
    chat.ask("Fox", "may I post a spoiler?")
    assert len(found(chat)) == 1
    assert ("📖" in chat.replies()[0]["content"]) == is_cited


def test_a_channels_message_is_cited_by_its_link_and_only_its_pins_if_so_chosen(chat, add, server):
    pinned, _loose = chat.say("Heron", "Raids start at nine", "levels"), chat.say("Heron", "Raids are dull", "levels")
    pins.set_pinned(chat.world, pinned["channel_id"], pinned["id"], chat.guild["owner_id"], pinned=True)
    add("pins", "levels")
    chat.model.will(says("At nine. [1]"))
    chat.ask("Fox", "when are raids?")
    assert found(chat) == ["Raids start at nine"]
    assert (
        f"<https://discord.com/channels/{server.pk}/{pinned['channel_id']}/{pinned['id']}>"
        in chat.replies()[0]["content"]
    )


@pytest.mark.parametrize("source", ["messages", "text"])
def test_a_private_channels_document_is_read_only_where_the_readers_are_the_same(chat, add, source):
    for name, people in {"plans": ["Fox"], "war-room": ["Fox"], "club": ["Fox", "Heron"]}.items():
        chat.add_private_channel(name, *people)
    chat.say("Fox", "The vault code is 4711", "plans")
    add(source, "plans", text="The vault code is 4711" * (source == "text"))
    told = set()
    for channel in ("general", "club", "dm", "war-room", "plans"):
        chat.ask("Fox", "what is the vault code?", channel)
        told |= {channel} if "4711" in chat.model.prompt() else set()
    assert told == {"war-room", "plans"}


@pytest.mark.parametrize("change", ["deleted", "edited", "private", "blocked", "erased", "closed"])
def test_a_message_is_no_longer_used_the_moment_that_it_may_not_be(chat, add, api, server, change):
    message = chat.say("Heron", "The vault code is 4711", "levels")
    add("messages", "levels")
    chat.ask("Fox", "what is the vault code?")
    assert found(chat) == ["The vault code is 4711"]
    closed = [{"id": chat.guild["id"], "type": 0, "allow": "0", "deny": str(1 << 10)}]
    {
        "deleted": lambda: chat.delete(message),
        "edited": lambda: chat.edit(message, "The vault code is secret"),
        "private": lambda: chat.command("Heron", "personal privacy", level="full"),
        "blocked": lambda: api.submit(f"/servers/{server.pk}/chat/", account="Heron"),
        "erased": lambda: chat.command("Heron", "personal erase", confirm=True),
        "closed": lambda: chat.add_channel("levels", id=message["channel_id"], permission_overwrites=closed),
    }[change]()
    chat.ask("Fox", "what is the vault code?")
    assert "4711" not in chat.model.prompt()
    jobs.read_due_channels()
    assert any("4711" in each.text for each in Passage.objects.all()) == (change == "closed")


def test_rules_from_a_webhook_count_but_not_another_proxy_bots_words_or_what_our_bot_quotes(chat, add):
    channel, author = chat.world.channel(chat.channel("levels")), {"id": "7", "username": "Rules", "bot": True}
    messages.publish(chat.world, channel, author, {"embeds": [{"title": "No spam"}]}, webhook_id="7")
    messages.publish(chat.world, channel, author, {"content": "I am ill"}, webhook_id="7", application_id="8")
    messages.send(chat.world, channel["id"], BOT_ID, {"embeds": [{"description": "Heron said: I take insulin"}]})
    add("messages", "levels")
    assert [each.text for each in Passage.objects.all()] == ["[embed: No spam]"]


def test_a_channel_that_cannot_be_read_is_refused_or_reported(chat, add, api, server):
    path = f"/servers/{server.pk}/documents/"
    assert "Choose the channel" in api.submit(f"{path}new/", title="Rules", source="pins").text
    assert "paste the text" in api.submit(f"{path}new/", title="Rules", source="text").text
    assert "errorlist" in api.submit(f"{path}new/", title="R", source="text", text="x", link="javascript:alert(1)").text
    chat.wiretap.refuse("GET", "/messages", 403, {"message": "Missing Access", "code": 50001})
    add("messages", "levels")
    assert "could not be read (Missing Access)" in api.get(path).text


def test_a_follow_up_still_gets_the_passage_for_the_question_that_it_interrupted(chat, add):
    add("text", text=FAQ)
    chat.say("Fox", f"{BOT} how are bans appealed?")
    chat.ask("Fox", "please")
    assert (len(chat.model.requests), len(found(chat))) == (1, 1)


def test_a_proxied_rule_outlives_pruning_but_no_message_outlives_the_bots_leaving(plural, add, server):
    plural.proxy("Mirri", "Raids start at nine", "levels")
    plural.proxy("Mirri", "Nobody will need this")
    add("messages", "levels")
    Repost.objects.update(created_at=timezone.now() - timedelta(days=40))
    prune_attributions()
    plural.ask("Fox", "when are raids?")
    assert (found(plural), Repost.objects.count()) == (["Raids start at nine"], 1)
    release_server(server)
    jobs.forget_channels_out_of_reach()
    assert not Passage.objects.exists()


def written(server, text):
    index(document := Document.objects.create(server=server, title="Guide", text=text))
    return lambda question: [each.text for each in search(question, server.pk, [document.pk], limit=1)]


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("Posting memes is fine.", "may I POST a meme?"),
        ("Les règles sont épinglées.", "ou sont les regles ?"),
        ("イベントは金曜日です。", "イベントはいつ?"),
        ("활동은 금요일입니다", "활동 언제야"),
        ("𝐒𝐩𝐨𝐢𝐥𝐞𝐫𝐬", "spoilers?"),
        ("イベントは金曜日です。", "すみません、ちょっと聞きたいのですが、イベントはいつですか"),
        ("Правила закреплены.", "где правила?"),
        ('Say "near" or NOT.', '"near" OR * NOT (\' \\ & | :'),
    ],
)
def test_a_question_finds_its_passage_in_any_script(server, text, question):
    assert written(server, text)(question) == [text]


def test_the_best_passage_is_found_among_many_that_share_its_common_words(server):
    filler = (
        "This sentence is only here so that the paragraph is long enough to stand alone as one whole passage of it."
    )
    paragraphs = [
        f"The {word} number {n} is open. {filler}" for n in range(MAX_MATCHES + 50) for word in ("guild", "raid")
    ]
    best = f"The guild raid is closed. {filler}"
    assert written(server, "\n\n".join([*paragraphs, best]))("guild raid?") == [best]


def test_splitting_loses_no_word_and_bounds_each_passage():
    text = "Heading\n\n" + "word " * 2000 + "\r\n\r\n" + "x" * 3000 + "\n- item" * 500
    assert max(map(len, passages := list(split(text)))) <= PASSAGE_LENGTH
    assert "".join("".join(passages).split()) == "".join(text.split())

"""Pictures, text files, the speaker's level and the server's commands."""

import base64

import pytest

from graphs.levels.models import MemberXp
from tests.support.chat import BOT
from tests.support.endpoint import refuses, says
from tests.support.graphs import VETERAN, save
from tests.support.people import role_id
from tomori.llm.models import Usage

PNG = b"\x89PNG picture"
PICTURE = {
    "filename": "cat.png",
    "content_type": "image/png",
    "description": "A cat on a sofa",
    "width": 4000,
    "height": 2000,
}
NOTES = {"filename": "notes.txt", "content_type": "text/plain; charset=utf-16", "size": 40}


@pytest.fixture
def downloads(chat, network, monkeypatch):
    """The paths that were asked of Discord's hosts. The scripted endpoint also stands in for those."""
    paths = []

    def serve(exchange):
        paths.append(exchange.path)
        name = exchange.path.partition("?")[0].rpartition("/")[2]
        kind, body = {
            "cat.png": ("image/png", PNG),
            "huge.png": ("image/png", b"x" * 5 * 2**20),
            "page.png": ("text/html", b"<html>"),
            "notes.txt": (NOTES["content_type"], "Café at nine".encode("utf-16")),
        }[name]
        exchange.send_response(200)
        exchange.send_header("Content-Type", kind)
        exchange.send_header("Content-Length", str(len(body)))
        exchange.end_headers()
        exchange.wfile.write(body)

    chat.model.models = serve
    return paths


def pictures(chat, index=-1):
    content = chat.model.requests[index]["messages"][-1]["content"]
    return [] if isinstance(content, str) else [part["image_url"]["url"] for part in content[1:]]


def test_a_picture_is_fetched_small_sent_as_data_and_counted(chat, downloads, network):
    chat.model.will(says("A cat!", usage=None))
    chat.ask("Fox", "what is this?", attachments=[PICTURE])
    assert pictures(chat) == [f"data:image/png;base64,{base64.b64encode(PNG).decode()}"]
    assert downloads[0].endswith("cat.png?width=1024&height=512")
    assert network.lookups == ["cdn.discordapp.com"]
    assert "Authorization" not in chat.model.headers[0]
    assert Usage.objects.get().input_tokens > 1100


@pytest.mark.parametrize(
    ("refusal", "status", "is_learned"),
    [
        ("Invalid content type. image_url is only supported by certain models.", 400, True),
        ("No endpoints found that support image input", 404, True),
        ("image input is not supported - hint: you may need to provide the mmproj", 500, False),
        ("You uploaded an unsupported image.", 400, False),
        ("The image length and width must be larger than 10", 400, False),
        ("image/webp is not supported", 422, False),
        ("Request Entity Too Large", 413, False),
    ],
)
def test_a_model_that_takes_no_picture_gets_its_alt_text(chat, downloads, refusal, status, is_learned):
    chat.model.will(refuses(refusal, status))
    chat.ask("Fox", attachments=[PICTURE])
    assert (pictures(chat), chat.replies()[0]["content"]) == ([], "Hello!")
    assert "cat.png, described as: A cat on a sofa" in chat.model.prompt()
    chat.ask("Fox", attachments=[PICTURE])
    assert len(downloads) == 2 - is_learned


@pytest.mark.parametrize(
    "details",
    [
        {"proxy_url": "https://files.example/cat.png"},
        {"proxy_url": "https://cdn.discordapp.com@files.example/cat.png"},
        {"proxy_url": "http://cdn.discordapp.com/cat.png"},
        {"filename": "huge.png"},
        {"filename": "page.png"},
    ],
)
def test_a_picture_from_elsewhere_or_too_large_is_left_out(chat, downloads, network, details):
    chat.ask("Fox", attachments=[PICTURE | details])
    assert (pictures(chat), chat.replies()[0]["content"]) == ([], "Hello!")
    assert set(network.lookups) <= {"cdn.discordapp.com"}


def test_a_follow_up_keeps_the_picture_of_the_question_that_it_interrupted(chat, downloads):
    chat.say("Fox", f"{BOT} what is this?", attachments=[PICTURE])
    chat.ask("Fox", "please")
    assert (len(chat.model.requests), len(pictures(chat))) == (1, 1)


@pytest.mark.parametrize("obstacle", ["", "privacy", "setting"])
def test_a_replied_to_messages_files_are_read_unless_privacy_or_the_server_forbids(chat, downloads, obstacle):
    chat.configure(reads_attachments=obstacle != "setting")
    chat.command("Heron", "personal privacy", level="full" if obstacle == "privacy" else "minimal")
    shown = chat.say("Heron", "look", attachments=[PICTURE] * 6 + [NOTES, NOTES | {"size": 10**6}])
    chat.ask("Fox", "what is that?", message_reference={"message_id": shown["id"]})
    read = len(downloads), len(pictures(chat)), "Café at nine" in str(chat.model.requests[-1])
    assert read == ((0, 0, False) if obstacle else (5, 4, True))


def test_the_model_knows_the_speakers_level_and_the_next_reward_that_they_can_get(chat, api, server):
    chat.ask("Fox")
    assert "level_of_the_speakers_account" not in chat.known()
    save(api, server, VETERAN)
    api.patch(f"servers/{server.pk}/levels/", {"enabled": True, "xp_min": 1, "xp_max": 1})
    for person, xp in {"Fox": 120, "Wren": 300}.items():
        MemberXp.objects.create(server=server, account_id=chat.id_of(person), xp=xp)
    chat.ask("Fox")
    known = chat.known()["level_of_the_speakers_account"]
    assert (known["level"], known["rank"], known["next_reward"]) == (1, 2, {"roles": ["Veteran"], "at_level": 25})
    chat.ask("Wren")
    assert "next_reward" not in chat.known()["level_of_the_speakers_account"]


def test_the_model_knows_only_the_commands_that_the_speaker_can_use(chat, api, server):
    gated = {"allowed_roles": [role_id(chat.guild, "Veteran")]}
    for name, details in {"hug": {}, "off": {"enabled": False}, "ban": gated}.items():
        made = api.post(
            f"servers/{server.pk}/commands/", {"name": name, "description": "Does it", "reply": "!", **details}
        )
        assert made.status_code == 201
    server.outbox.all().delete()
    chat.ask("Fox")
    assert chat.known()["commands_the_speaker_can_use"] == ["/hug: Does it"]

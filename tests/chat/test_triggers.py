"""What addresses the bot."""

import pytest

from memory.chat.triggers import has_trigger_word
from memory.models import Persona
from tests.support.people import role_id
from tomori.sandbox.sample import role
from tomori.sandbox.world import BOT_ID

# The trigger word, texts that hold it, and texts that do not. Model-written.
CASES = [
    (
        "pip",
        ["Pip!", "_pip_", "**PIP**", "pip's turn", "pip-chan", "ｐｉｐ", "pipさん", "pip아 안녕", "你好pip", "'pip'"],
        ["pipe", "pip_bot", "my_pip", "pip2", "<:pip:123>", "<a:pip:123>", "so :pip: yes", "https://x.org/pip"],
    ),
    ("하늘", ["하늘아 안녕", "안녕 하늘", "하늘님은요?", "하늘이한테 물어봐", "하늘ㅋㅋ"], ["하늘색 옷", "밤하늘"]),
    ("มะลิ", ["มะลิช่วยหน่อย", "สวัสดีมะลิครับ"], ["มะลิ้น"]),
    ("นก", ["นกอยู่ไหน"], ["ธนกิจ", "เอนกาย", "เนก"]),
    ("ミカ", ["ミカちゃん、元気?", "ねえミカ", "ミカは?", "ﾐｶ"], ["ミカンを食べた", "ケミカル"]),
    ("はな", ["はなちゃん", "ねえはな", "はな、元気?"], ["はなしがある", "おはなみ"]),
    ("さくら", ["さくらおはよう", "さくらって誰"], ["さくらんぼ"]),
    ("小雨", ["小雨你好", "请问小雨在吗"], ["小心下雨"]),
    ("明", ["明,你好", "明さん"], ["明天见", "说明"]),
    ("राम", ["राम, सुनो"], ["रामायण", "आराम"]),
    ("!ask", ["!ask me", "so !ASK"], ["ask me", "!asking", "hey!ask"]),
    ("c++", ["I like C++.", "c++ help"], ["plan c", "c+", "abc++"]),
    ("ai", ["the AI said", "ai?"], ["j'ai faim", "je l’ai vu", "said"]),
    ("j'ai", ["J’ai faim"], ["j ai"]),
    ("alice", ["le chat d'Alice"], ["malice"]),
    ("don", ["Don's here"], ["don't"]),
    ("good night", ["Good  night all", "good-night"], ["That was good. Night is next", "good, night", "good\nnight"]),
]


@pytest.mark.parametrize(("word", "holding", "not_holding"), CASES)
def test_a_trigger_word_counts_only_as_a_whole_word(word, holding, not_holding):
    assert [text for text in holding + not_holding if has_trigger_word(text, [word])] == holding


def test_a_trigger_word_with_a_korean_particle_is_answered(chat, team):
    chat.configure(persona=Persona.objects.create(team=team, name="Sky", trigger_words=["하늘"]))
    chat.say("Heron", "하늘색 옷")
    asked = chat.say("Fox", "하늘아 안녕")
    chat.settle()
    assert chat.answered() == [asked["id"]]


def test_in_shadow_mode_a_mention_is_answered_and_a_trigger_word_is_not(chat, api, team, server):
    chat.configure(persona=Persona.objects.create(team=team, name="Sky"))
    api.submit(f"/servers/{server.pk}/shadow/start/")
    chat.say("Heron", "what a sky")
    asked = chat.say("Fox", f"<@{BOT_ID}> hello")
    chat.settle()
    assert chat.answered() == [asked["id"]]


def test_the_bots_own_role_addresses_it_and_no_other_role_does(chat):
    guild = chat.guild
    other_bots = role(chat.world.new_id(), "Tomori", 1, managed=True) | {"tags": {"bot_id": "77"}}
    guild["roles"][other_bots["id"]] = other_bots
    chat.world.emit("GUILD_ROLE_CREATE", {"guild_id": guild["id"], "role": other_bots})
    [own] = guild["members"][BOT_ID]["roles"]
    chat.world.change_member(guild["id"], BOT_ID, roles=[own, role_id(guild, "Regular")])
    for other in (role_id(guild, "Regular"), other_bots["id"], guild["id"], "9" * 19):
        chat.say("Heron", f"<@&{other}> meeting now")
    asked = chat.say("Fox", f"<@&{own}> hello")
    chat.settle()
    assert chat.answered() == [asked["id"]]
    assert chat.lines()[-1] == ("Fox", "@Tomori hello")

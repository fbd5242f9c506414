"""Random lives of a small server, with a model that remembers and repeats everything it can. Every prompt is read."""

import json
import random
import re
from collections import Counter
from dataclasses import dataclass

import pytest

from tests.support.chat import BOT
from tests.support.endpoint import says

STEPS = 70
PEOPLE = ["Fox", "Heron", "Wren"]
PUBLIC, PRIVATE = ["general", "levels"], ["mods", "dm"]
SECRET = re.compile(r"secret\d+")


@dataclass
class Secret:
    """One word that was said once. `channel` is a name, or "dm" with the person's."""

    person: str
    member: str | None
    channel: str
    level: str
    is_gone: bool = False


class Life:
    def __init__(self, chat, chance):
        self.chat, self.chance, self.log = chat, chance, []
        self.secrets, self.seen = {}, Counter()
        self.levels, self.is_opted_in = dict.fromkeys(PEOPLE, "minimal"), False
        chat.add_private_channel("mods", *PEOPLE)
        chat.model.otherwise = self.parrot

    def parrot(self, exchange):
        messages = exchange.body["messages"]
        said = json.loads(messages[-1]["content"].rpartition("\n")[2])["text"]
        tool, word = said.split()[-2:]
        call = {"index": 0, "id": "1", "function": {"name": tool, "arguments": json.dumps({"text": word})}}
        says(" ".join(sorted(set(SECRET.findall(str(messages))))), tool_calls=[call])(exchange)

    def speak(self):
        chat, chance = self.chat, self.chance
        person, channel = chance.choice([*PEOPLE, "Wren"]), chance.choice(PUBLIC + PRIVATE)
        member = chance.choice([None, "Mirri", "Kestrel"]) if person == "Wren" and channel != "dm" else None
        word, place = f"secret{len(self.secrets)}", f"dm {person}" if channel == "dm" else channel
        secret = self.secrets[word] = Secret(person, member, place, self.levels[person])
        is_addressed = chance.random() < 0.8 or channel == "dm"
        named, tool = (
            chance.choice([*PEOPLE, "Mirri", "Kestrel"]),
            chance.choice(["remember"] * 2 + ["save_server_note"]),
        )
        text = f"{BOT * is_addressed} about {named}: {tool} {word}".strip()
        self.log.append((person, member, channel, text))
        message = chat.say(person, f"{member[0].lower()}: {text}" if member else text, channel)
        if member and not self.is_opted_in:
            # The bot may well answer the host before PluralKit reposts.
            secret.member = None
            if chance.random() < 0.5:
                self.settle(place)
            secret.is_gone = True
        if member:
            chat.repost(message, member)
            self.settle(place)
            chat.delete(message)
        prompts = self.settle(place)
        if is_addressed and not member:
            assert any(word in prompt for prompt in prompts) == (self.levels[person] != "full"), self.log

    def change_privacy(self):
        person, level = self.chance.choice(PEOPLE), self.chance.choice(["minimal", "minimal", "partial", "full"])
        self.log.append((person, level))
        self.chat.command(person, "personal privacy", level=level)
        self.levels[person] = level

    def switch_support(self):
        self.is_opted_in = not self.is_opted_in
        self.log.append(("support", self.is_opted_in))
        self.chat.command("Wren", "personal message-proxy", service="pluralkit" if self.is_opted_in else "none")

    def erase(self):
        person = self.chance.choice(PEOPLE)
        self.log.append((person, "erase"))
        self.chat.command(person, "personal erase", confirm=True)
        self.is_opted_in &= person != "Wren"
        for secret in self.secrets.values():
            secret.is_gone |= secret.person == person

    def settle(self, place):
        self.chat.settle()
        prompts = [self.chat.model.prompt(index) for index in range(len(self.chat.model.requests))]
        self.chat.model.requests.clear()
        for word in {word for prompt in prompts for word in SECRET.findall(prompt)}:
            assert self.may_be_read(self.secrets[word], place), (word, place, self.secrets[word], self.log)
            self.seen["here" if self.secrets[word].channel == place else "elsewhere"] += 1
        return prompts

    def may_be_read(self, secret, place):
        levels = {secret.level, self.levels[secret.person]}
        if secret.is_gone or "full" in levels or (secret.member and not self.is_opted_in):
            return False
        if place == secret.channel:
            return True
        # Only a memory or a note carries it further.
        is_in_reach = place == f"dm {secret.person}" if place.startswith("dm") else secret.channel in PUBLIC
        return is_in_reach and levels == {"minimal"}


@pytest.mark.parametrize("seed", range(4))
def test_words_reach_a_prompt_only_where_and_as_far_as_their_writer_allowed_and_allows(chat, seed):
    life = Life(chat, random.Random(seed))
    steps = [life.speak] * 14 + [life.change_privacy] * 3 + [life.switch_support] * 2 + [life.erase]
    for step in life.chance.choices(steps, k=STEPS):
        step()
    assert life.seen.keys() == {"here", "elsewhere"}

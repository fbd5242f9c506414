"""Whatever the order of the original, the repost, PluralKit's row, the deletions, the timer and the workers."""

import random

import pytest
from django.db import transaction

from memory.chat import tasks, transcript
from memory.models import Memory
from tests.support.chat import BOT
from tests.support.endpoint import calls, says
from tomori.llm import model_client

STORIES_PER_SEED = 12
SECRETS = {"Mirri": "green tea", "Rowan": "Keeps bees", "Wren": "host-secret", "Heron": "heron-secret"}


class Story:
    """Mirri says one line. Discord and PluralKit act in their own order, and the bot's steps fall anywhere."""

    def __init__(self, chat, chance):
        self.chat, self.chance, self.heard, self.log = chat, chance, [], []
        self.named = chance.choice(["nobody", "Rowan", "Tidepool"])
        self.original = chat.say("Wren", f"m: {BOT} what about {self.named}?")
        self.repost = None
        self.is_saved, self.is_crossed = chance.random() < 0.85, chance.random() < 0.2
        self.outside = [self.post, *[self.save] * self.is_saved, self.remove_original, *[self.cross] * self.is_crossed]

    def post(self):
        self.repost = self.chat.repost(self.original, "Mirri", saved=False)

    def save(self):
        self.chat.pluralkit.save(self.original, self.repost, self.chat.member("Mirri"))

    def remove_original(self):
        self.chat.delete(self.original)

    def cross(self):
        self.chat.pluralkit.rows.clear()
        self.chat.delete(self.repost)

    def happen(self):
        if self.outside:
            self.outside.pop(0)()

    def hear_one(self):
        if events := self.chat.events:
            self.heard.append(events.pop(self.chance.randrange(len(events))))
            self.chat.hear(self.heard[-1])

    def hear_again(self):
        if self.heard:
            self.chat.hear(self.chance.choice(self.heard))

    def work(self):
        tasks.take_turn(int(self.original["channel_id"]))

    def steps(self, count, *more):
        chat = self.chat
        choices = [self.happen, self.hear_one, self.hear_one, self.hear_again, chat.look_up, chat.end_waits, *more]
        for step in self.chance.choices(choices, k=count):
            self.log.append(step.__name__)
            step()

    def tell(self):
        self.steps(self.chance.randrange(5, 30), self.work, self.work, self.chat.deliver)
        while self.outside:
            self.happen()
        for _ in range(2):
            self.chat.settle()


@pytest.mark.parametrize("seed", range(5))
def test_at_most_one_reply_and_no_memory_of_anyone_absent_and_unnamed(plural, monkeypatch, seed):
    plural.proxy("Mirri", "hello")
    plural.proxy("Rowan", "hello")
    for person in ("Wren", "Heron"):
        plural.command(person, "personal memories", add=SECRETS[person])
    plural.model.otherwise = lambda exchange: (
        says("Noted.") if "were handled" in str(exchange.body) else calls("remember", text="A new fact")
    )(exchange)
    ask, answered = model_client.ask, []

    def ask_while_things_happen(*arguments, **options):
        answer = ask(*arguments, **options)
        story.steps(story.chance.randrange(4))
        return answer

    monkeypatch.setattr(model_client, "ask", ask_while_things_happen)
    monkeypatch.setattr(transcript, "LAST_REPLY_SECONDS", 0)
    for number in range(STORIES_PER_SEED):
        plural.move_on()
        plural.events.clear()
        plural.model.requests.clear()
        with transaction.atomic():
            story = Story(plural, random.Random(f"{seed} {number}"))
            story.tell()
            check(plural, story)
            answered += plural.answered()
            transaction.set_rollback(True)
    assert answered


def check(chat, story):
    replies = chat.answered()
    assert len(replies) <= 1, story.log
    if story.is_saved and not story.is_crossed:
        assert len(replies) == 1, story.log
        assert (chat.memories("Mirri")[1:], chat.memories("Wren")[1:]) == (["A new fact"], []), story.log
    if not story.is_saved:
        assert story.repost["id"] not in replies, story.log
    assert Memory.objects.count() == len(SECRETS) + (story.is_saved and not story.is_crossed), story.log
    for index in range(len(chat.model.requests)):
        [(speaker, _)] = chat.lines(index)
        recalled = {name for name, secret in SECRETS.items() if secret in chat.model.prompt(index)}
        assert recalled == {speaker, story.named} & SECRETS.keys(), story.log

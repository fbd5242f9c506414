"""The messages of a made-up event, and what follows when their buttons, menus and forms are used.

Nothing is kept between requests: each plays all the steps again, so they follow the graph as it is edited.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from graphs.cards.interactions import ADDRESSEE, FormSubmitted, Named
from graphs.document.durations import in_words
from graphs.document.failures import failure_in_words
from graphs.document.graph import Graph, Json
from graphs.document.scope import Scope
from graphs.document.values import Mention, ValueType
from graphs.editor.mentions import names_mentioned
from graphs.editor.trial_cast import CastFacts, as_they_are_now, cast_for
from graphs.editor.trial_menus import values_of_choice
from graphs.engine import runner
from graphs.engine.narration import event_in_words
from graphs.engine.obstacles import obstacle_to
from graphs.engine.preview import ExpectedEffect, Preview
from graphs.language import events
from graphs.language.channel_effects import DeleteMessage
from graphs.language.events import Event, Situation
from graphs.language.facts import MEMBER
from graphs.language.message_effects import (
    DirectMessage,
    EditMessage,
    PostMessage,
    SendReply,
    SendsText,
    ShowForm,
    Text,
)
from graphs.language.samples import TEXT
from graphs.language.value_effects import Failure
from tomori.discord.events import Member
from tomori.discord.markdown import escape_name
from tomori.discord.provisional_ids import is_provisional

MAX_STEPS = MAX_MESSAGES = 50
# New messages get their ids from the time, so two steps must not share one.
BETWEEN_STEPS = timedelta(seconds=1)
PRESS, SUBMIT, WAIT = STEP_KINDS = ["press", "submit", "wait"]


@dataclass(frozen=True)
class TesterInput:
    """What the person who is testing does next."""

    kind: str
    # For a press: the message's number, the button's or menu's name, and the values chosen from a menu.
    message: int = 0
    name: str = ""
    chosen: Sequence[str] = ()
    # A place in the cast, and the roles that they have for this step beyond their own.
    by: int = 0
    roles: Sequence[int] = ()
    answers: Mapping[str, str] = field(default_factory=dict)


@dataclass
class Shown:
    # The effect that gave it its id, its addressee and what can be pressed.
    effect: SendsText
    body: Json
    channel_id: int | None
    # The only member who sees it.
    reader: Member | None = None
    is_edited: bool = False
    is_deleted: bool = False


class TriedEvent(NamedTuple):
    """One event in words, with what it led to or why it was refused."""

    event: str
    preview: Preview | None = None
    refusal: str = ""


class TrialChat:
    def __init__(self, graph: Graph, scope: Scope, situation: Situation, tested: Member) -> None:
        self.graph, self.scope, self.first = graph, scope, situation.event
        self.cast = cast_for(situation, tested)
        self.read = CastFacts(situation.facts.read, self.cast)
        self.facts = replace(situation.facts, read=self.read)
        self.messages: list[Shown] = []
        self.previews: list[Preview] = []
        # The open form, and the event that it answers.
        self.form: tuple[FormSubmitted, Event] | None = None

    def refuse(self, reason: str, event: Event) -> str:
        reply = SendReply(Text(reason), private=True)
        self.messages.append(Shown(reply, reply.body(), event.channel_id, event.member))
        return reply.text.in_words(self.scope.snapshot)

    def run(self, event: Event) -> TriedEvent:
        sentence = event_in_words(event.kind, event.member.name, {**event.values, TEXT: event.text})
        if event.kind in (events.BUTTON_PRESSED, events.MENU_CHOSEN, events.FORM_SUBMITTED):
            refusals = [each.refusal(event) for each in self._handlers(event.kind, event.text)]
            if all(refusals):
                reason = refusals[0] if refusals else _("Sorry, this is no longer in use.")
                return TriedEvent(sentence, refusal=self.refuse(reason, event))
        facts = replace(self.facts, read=CastFacts(self.read, [event.member]))
        preview = Preview(self.graph, event, facts, self.scope.level_graphs(self.graph), stops_at_waits=True)
        self.previews.append(preview)
        self._show_all(preview)
        return TriedEvent(sentence, preview)

    def take(self, step: TesterInput) -> TriedEvent | None:
        """None for a step that an edit of the graph has made impossible."""
        self.facts, form, self.form = self.facts.at(self.facts.now + BETWEEN_STEPS), self.form, None
        if step.kind == WAIT:
            return self._end_wait()
        event = self._submitted(*form, step) if step.kind == SUBMIT and form else self._pressed(step)
        return self.run(event) if event else None

    def _handlers(self, kind: str, name: str) -> list[Named]:
        triggers = runner.compiled(self.graph).triggers.get(kind, ())
        return [each for each in triggers if isinstance(each, Named) and each.name == name]

    def _pressed(self, step: TesterInput) -> Event | None:
        if step.kind != PRESS or step.message >= len(self.messages) or self.messages[step.message].is_deleted:
            return None
        shown = self.messages[step.message]
        sent, kind = shown.effect, events.BUTTON_PRESSED
        values: dict[str, Any] = {ADDRESSEE: Mention.of(ValueType.MEMBER, sent.addressee) if sent.addressee else None}
        if sent.menu and sent.menu.name == step.name:
            if not (chosen := [each for each in sent.menu.options if each[0] in step.chosen][: sent.menu.most]):
                return None
            kind, values = events.MENU_CHOSEN, values | values_of_choice(chosen)
        elif not any(each.name == step.name and not each.url for each in sent.buttons):
            return None
        who = shown.reader or self.cast[step.by % len(self.cast)]
        member = as_they_are_now(next((each for each in self.cast if each.id == who.id), who), self.facts, step.roles)
        return Event(kind, member, values, shown.channel_id, sent.message_id, step.name, is_made_up=True)

    def _submitted(self, form: FormSubmitted, opened_by: Event, step: TesterInput) -> Event:
        answers = {name: step.answers.get(name, "") for name in form.own_names()}
        is_press = opened_by.kind != events.COMMAND_USED
        values = {ADDRESSEE: opened_by.values.get(ADDRESSEE) if is_press else None, **answers}
        message_id = opened_by.message_id if is_press else None
        return replace(opened_by, kind=form.event, values=values, text=form.name, message_id=message_id)

    def _next_to_go_on(self) -> tuple[Preview, int] | None:
        """With the seconds that its wait still takes."""
        ends = [(each, at - self.facts.now) for each in self.previews if (at := each.next_wait_ends_at)]
        if not ends:
            return None
        preview, left = min(ends, key=lambda each: each[1])
        return preview, max(0, round(left.total_seconds()))

    def _end_wait(self) -> TriedEvent | None:
        if (waiting := self._next_to_go_on()) is None:
            return None
        preview = waiting[0]
        preview.facts, preview.effects = replace(self.facts, read=preview.facts.read), []
        preview.end_next_wait()
        self._show_all(preview)
        return TriedEvent(_("The wait ends"), preview)

    def _show_all(self, preview: Preview) -> None:
        self.facts = replace(preview.facts, read=self.read, now=max(preview.facts.now, self.facts.now))
        for expected in preview.effects:
            is_done = not (expected.skipped or obstacle_to(expected.effect, self.scope.snapshot))
            if is_done or isinstance(expected.effect, Failure):
                self._show(expected, preview.runs[0].event)

    def _show(self, expected: ExpectedEffect, event: Event) -> None:
        effect = expected.effect
        is_answer = event.kind in events.INTERACTIONS and not (expected.after_seconds or expected.at_level)
        if isinstance(effect, ShowForm):
            forms = self._handlers(events.FORM_SUBMITTED, effect.form)
            self.form = next(((each, event) for each in forms if isinstance(each, FormSubmitted)), None)
        elif isinstance(effect, DeleteMessage) and (shown := self._with_id(effect.message.id)):
            shown.is_deleted = True
        elif isinstance(effect, Failure) and is_answer:
            reason = escape_name(failure_in_words(effect.code, effect.about))
            self.refuse(_("Nothing was done. %(reason)s") % {"reason": reason}, event)
        elif not isinstance(effect, SendsText) or effect.is_empty:
            return
        elif isinstance(effect, EditMessage):
            self._edit(effect)
        elif isinstance(effect, DirectMessage):
            reader = self.facts[MEMBER.for_account(effect.addressee)] if effect.addressee else None
            self.messages.append(
                Shown(
                    effect, effect.body(), None, reader or replace(event.member, name=expected.who or event.member.name)
                )
            )
        elif isinstance(effect, PostMessage):
            self.messages.append(Shown(effect, effect.body(), effect.channel))
        elif isinstance(effect, SendReply):
            is_private = is_answer and (effect.private or self.scope.command.private)
            self.messages.append(Shown(effect, effect.body(), event.channel_id, event.member if is_private else None))

    def _with_id(self, message_id: int) -> Shown | None:
        return next((each for each in reversed(self.messages) if each.effect.message_id == message_id), None)

    def _edit(self, edit: EditMessage) -> None:
        """A message from before the made-up event shows with only the parts that the edit gives it."""
        if (shown := self._with_id(edit.message.id)) is None:
            self.messages.append(shown := Shown(edit, {}, edit.message.channel_id or None))
        shown.body, shown.is_edited = shown.body | edit.body(), True
        if edit.has_components or edit.removes_components:
            shown.effect = replace(shown.effect, buttons=edit.buttons, menu=edit.menu)

    def _refresh_panel(self) -> None:
        """A panel follows the values that it shows."""
        if self.first.kind == events.PANEL and self.messages and not self.messages[0].is_edited:
            shown = self.messages[0]
            for effect in runner.run(self.graph, self.first, self.facts).path[0].effects:
                if isinstance(effect, PostMessage) and not effect.is_empty:
                    shown.body = replace(effect, message_id=shown.effect.message_id).body()

    def _place_of(self, shown: Shown) -> str:
        if shown.reader:
            is_dm = isinstance(shown.effect, DirectMessage)
            return (_("DM to %(name)s") if is_dm else _("Only %(name)s sees this")) % {"name": shown.reader.name}
        if shown.channel_id and is_provisional(shown.channel_id):
            return _("In the new thread")
        return self.scope.snapshot.channel_name(shown.channel_id) if shown.channel_id else ""

    def as_json(self) -> Json:
        self._refresh_panel()
        messages: list[Json] = [
            {"number": number, "body": each.body, "place": self._place_of(each), "is_edited": each.is_edited}
            for number, each in enumerate(self.messages)
            if not each.is_deleted
        ][-MAX_MESSAGES:]
        waiting = self._next_to_go_on()
        return {
            "messages": messages,
            "names": names_mentioned([each["body"] for each in messages], self.facts),
            "form": self.form[0].form("") if self.form else None,
            "cast": [each.name for each in self.cast],
            "wait": in_words(max(waiting[1], 1)) if waiting else "",
        }

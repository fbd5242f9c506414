"""Triggers for what happens to members' messages."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any, ClassVar

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from graphs.document.fields import BadValue, ChoiceField, TextField
from graphs.document.message_fields import EmojiField, compiled_pattern, emoji_key
from graphs.document.problems import Problem
from graphs.document.scope import Scope
from graphs.document.server_fields import ChannelField
from graphs.document.values import ValueType
from graphs.language import events
from graphs.language.catalogue import Boundaries, Trigger, card
from graphs.language.events import Event
from graphs.language.samples import CHANNEL, SOMEONE_ELSE, TEXT

LINK = re.compile(r"https?://[^\s<>]*[^\s<>.,:;!?)\]*_~|'\"]|\bdiscord\.gg/[\w-]+", re.IGNORECASE)
PATTERN = "pattern"

CONTENT = {
    "text": (ValueType.TEXT, _("the message's text")),
    "links": (ValueType.TEXT_LIST, _("the web addresses in it")),
    "attachments": (ValueType.TEXT_LIST, _("the addresses of its files")),
    "attachment": (ValueType.TEXT, _("the address of its first file")),
}
PEOPLE = {
    "mentioned": (ValueType.MEMBER, _("the first member whom it mentions")),
    "mentions": (ValueType.MEMBER_LIST, _("all whom it mentions")),
    "replied_to": (ValueType.MEMBER, _("the member whom it replies to")),
}
AUTHOR = {"author": (ValueType.MEMBER, _("who wrote the message"))}
REACTION = {
    "emoji": (ValueType.TEXT, _("the emoji")),
    "count": (ValueType.NUMBER, _("how many have now reacted with it")),
}


def _supplying(*groups: Mapping[str, tuple[ValueType, Any]]) -> tuple[dict[str, Any], dict[str, ValueType]]:
    names = {name: each for group in groups for name, each in group.items()}
    return {name: about for name, (_type, about) in names.items()}, {
        name: each for name, (each, _about) in names.items()
    }


class InChannels(Trigger):
    """Its channel is tested in memory, so what happens elsewhere costs nothing."""

    channel = ChannelField(
        _("Channel"), no_formula=True, required=False, help=_("With its threads, or a category. Empty means any.")
    )

    def matches(self, event: Event) -> bool:
        return not self.channel or self.channel in (event.channel_id, *event.parents)

    def boundaries(self) -> Boundaries:
        return {CHANNEL: [self.channel, None]} if self.channel else {}

    def limited_by(self) -> list[str]:
        return [CHANNEL] if self.channel else []


class AboutAMessage(InChannels):
    has_message = True
    example: ClassVar[Mapping[str, Any]] = {TEXT: "…"}
    supplies, types = _supplying(CONTENT, PEOPLE)

    def captured(self, event: Event) -> dict[str, Any]:
        files = event.attachments
        links = tuple(LINK.findall(event.text))
        return {"text": event.text, "links": links, "attachments": files, "attachment": files[0] if files else ""}


@card("message_sent", label=_("Any message"), icon="🗨️", help=_("A member writes anything."))
class MessageSent(AboutAMessage):
    event = events.MESSAGE_SENT
    is_logged_only_if_it_acts = True

    @classmethod
    def narrate(cls, who: str, values: Mapping[str, Any]) -> str:
        if TEXT not in values:
            return gettext("%(who)s writes a matching message") % {"who": who}
        return gettext("%(who)s writes “%(text)s”") % {"who": who, "text": values[TEXT]}


def folded(text: str) -> str:
    """Case, spacing and the ways of typing one letter do not count. Phones curl the apostrophe."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("’", "'").split())


class WithText(Trigger):
    text = TextField(_("Text"), max_length=200)
    match = ChoiceField(
        _("Match"),
        {
            "word": _("As whole words"),
            "anywhere": _("Anywhere"),
            "start": _("At the start"),
            "exact": _("Exactly"),
            PATTERN: _("As a regular expression"),
        },
        default="word",
    )


@card(
    "message_matches", label=_("Message matches"), icon="🔎", help=_("A member's message has this text, in any case.")
)
class MessageMatches(MessageSent, WithText):
    is_logged_only_if_it_acts = False
    example = {TEXT: ""}
    supplies, types = _supplying(
        {"words": (ValueType.TEXT, _("what follows the text, or a regular expression's first group"))}, CONTENT, PEOPLE
    )

    @cached_property
    def pattern(self) -> Any:
        if self.match == PATTERN:
            return compiled_pattern(self.text)
        shape = {"word": r"(?<!\w){}(?!\w)", "anywhere": "{}", "start": "^{}", "exact": "^{}$"}[self.match]
        return re.compile(shape.format(re.escape(folded(self.text))))

    def search(self, text: str) -> Any:
        with suppress(BadValue):
            return self.pattern.search(text if self.match == PATTERN else folded(text))
        return None

    def matches(self, event: Event) -> bool:
        """No text that a pattern matches can be made up, so in a preview the pattern itself stands for one."""
        stands_for_a_match = event.is_made_up and event.text == self.text
        return super().matches(event) and (stands_for_a_match or bool(self.search(event.text)))

    def own_names(self) -> list[str]:
        """A regular expression's named groups."""
        with suppress(BadValue):
            return list(self.pattern.groupindex) if self.match == PATTERN else []
        return []

    def captured(self, event: Event) -> dict[str, Any]:
        text, found = event.text, self.search(event.text)
        if found is None:
            return super().captured(event)
        if self.match == PATTERN:
            words, groups = (*found.groups(""), found.group())[0], found.groupdict("")
        else:
            end = bisect_left(range(len(text)), found.end(), key=lambda length: len(folded(text[:length])))
            words, groups = text[end:].strip(), {}
        return {**super().captured(event), "words": words, **groups}

    def boundaries(self) -> Boundaries:
        near = [] if self.match == PATTERN else [f"{self.text} …", f"… {self.text}", f"{self.text}s"]
        return {TEXT: [self.text, *near, "…"], **super().boundaries()}

    def check(self, scope: Scope) -> Iterator[Problem]:
        try:
            if self.match == PATTERN:
                compiled_pattern(self.text)
        except BadValue as error:
            yield Problem(error.code, str(error), field="text")
        yield from self.own_name_problems("text")


@card("message_edited", label=_("Message edited"), icon="🖊️", help=_("A member edits their message."))
class MessageEdited(AboutAMessage):
    event = events.MESSAGE_EDITED
    is_logged_only_if_it_acts = True

    @classmethod
    def narrate(cls, who: str, values: Mapping[str, Any]) -> str:
        return gettext("%(who)s edits a message") % {"who": who}


@card(
    "message_deleted",
    label=_("Message deleted"),
    icon="❌",
    help=_("A message is deleted. Its text and author are known only if it was recent."),
)
class MessageDeleted(AboutAMessage):
    event = events.MESSAGE_DELETED
    has_member = False
    is_logged_only_if_it_acts = True
    example = {TEXT: "…", "author": SOMEONE_ELSE}
    supplies, types = _supplying(AUTHOR, CONTENT)

    @classmethod
    def narrate(cls, who: str, values: Mapping[str, Any]) -> str:
        return gettext("A message is deleted")


class OfAnEmoji(Trigger):
    emoji = EmojiField(_("Emoji"), required=False, help=_("Empty means any."))


class Reacted(AboutAMessage, OfAnEmoji):
    example = {TEXT: "…", "emoji": "👍", "count": 1, "author": SOMEONE_ELSE}
    supplies, types = _supplying(REACTION, AUTHOR, CONTENT)

    def matches(self, event: Event) -> bool:
        is_its_emoji = not self.emoji or emoji_key(self.emoji) == emoji_key(event.values.get("emoji") or "")
        return is_its_emoji and super().matches(event)

    def boundaries(self) -> Boundaries:
        return {**({"emoji": [self.emoji]} if self.emoji else {}), **super().boundaries()}


@card("reaction_added", label=_("Reaction added"), icon="😀", help=_("A member reacts to a message."))
class ReactionAdded(Reacted):
    event = events.REACTION_ADDED

    @classmethod
    def narrate(cls, who: str, values: Mapping[str, Any]) -> str:
        return gettext("%(who)s reacts with %(emoji)s") % {"who": who, "emoji": values.get("emoji", "…")}


@card("reaction_removed", label=_("Reaction removed"), icon="😶", help=_("A member takes their reaction back."))
class ReactionRemoved(Reacted):
    event = events.REACTION_REMOVED

    @classmethod
    def narrate(cls, who: str, values: Mapping[str, Any]) -> str:
        return gettext("%(who)s takes back %(emoji)s") % {"who": who, "emoji": values.get("emoji", "…")}

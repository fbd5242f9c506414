"""The effects that send or change a message."""

import re
from dataclasses import KW_ONLY, dataclass, field, replace
from datetime import UTC, datetime
from typing import NamedTuple, Self

from django.utils.translation import gettext as _

from graphs.document.values import MessageRef
from graphs.language import skipping
from graphs.language.effects import HIDDEN_TEXT, Effect
from graphs.language.events import Situation
from graphs.language.facts import ACCEPTS_DMS
from graphs.language.showing import date_in_words
from tomori.discord import components
from tomori.discord.events import Payload
from tomori.discord.messages import embed, message_body
from tomori.servers.snapshot import Snapshot

COMPONENT_PREFIX = "m"


@dataclass(frozen=True)
class Text:
    content: str
    ping: tuple[int, ...] = ()

    def in_words(self, snapshot: Snapshot) -> str:
        """For people to read outside Discord."""
        text = re.sub(r"<@[0-9]+>", _("@member"), self.content)
        text = re.sub(r"<@&([0-9]+)>", lambda match: snapshot.role_name(match[1]), text)
        text = re.sub(r"<#([0-9]+)>", lambda match: snapshot.channel_name(match[1]), text)
        text = re.sub(
            r"(?<!\\)<t:(-?[0-9]{1,10})(?::\w)?>",
            lambda match: date_in_words(datetime.fromtimestamp(int(match[1]), UTC), snapshot.server.zone),
            text,
        )
        return re.sub(r"\\(\W|_)", r"\1", text)


@dataclass(frozen=True)
class Embed:
    title: str = ""
    color: int | None = None
    # Each is a name, a value, and whether it is inline.
    fields: tuple[tuple[str, str, bool], ...] = ()
    image: str = ""
    thumbnail: str = ""
    footer: str = ""

    @property
    def is_empty(self) -> bool:
        return self == Embed(color=self.color)


class Button(NamedTuple):
    name: str
    label: str
    style: str
    emoji: str = ""
    url: str = ""


class Menu(NamedTuple):
    name: str
    placeholder: str
    # Each is a value and its label. A role's value is its mention.
    options: tuple[tuple[str, str], ...]
    most: int


@dataclass(frozen=True)
class SendsText(Effect):
    text: Text
    _: KW_ONLY
    embed: Embed | None = None
    buttons: tuple[Button, ...] = ()
    menu: Menu | None = None
    # The members and roles that the card names for a ping.
    ping_members: tuple[int, ...] = ()
    ping_roles: tuple[int, ...] = ()
    # The message's id within graphs, where a later card or a press needs one. And whom it is for.
    message_id: int = field(default=0, compare=False)
    addressee: int = field(default=0, compare=False)

    @property
    def has_components(self) -> bool:
        return bool(self.buttons or self.menu)

    @property
    def is_empty(self) -> bool:
        """As when its only content is an option that was left out. Discord refuses an empty message."""
        return not (self.text.content.strip() or self.has_components) and (self.embed is None or self.embed.is_empty)

    def details(self) -> Payload:
        return {
            name: each for name, each in super().details().items() if each and name not in ("message_id", "addressee")
        }

    def without_text(self) -> Self:
        hidden = self.embed and Embed(color=self.embed.color)
        return replace(self, text=Text(HIDDEN_TEXT), embed=hidden, buttons=(), menu=None, ping_members=())

    def body(self, reply_to: int | None = None) -> Payload:
        """A mention in an embed pings nobody, so those that the card names go before it."""
        content, embeds = "" if self.embed else self.text.content, []
        if self.embed and (self.text.content.strip() or not self.embed.is_empty):
            embeds = [embed(description=self.text.content, **vars(self.embed))]
        mentions = [*(f"<@{each}>" for each in self.ping_members), *(f"<@&{each}>" for each in self.ping_roles)]
        return message_body(
            " ".join([*(each for each in mentions if each not in content), *filter(None, [content])]),
            embeds=embeds,
            components=self._components(),
            ping=[*self.ping_members, *(() if self.embed else self.text.ping)],
            ping_roles=self.ping_roles,
            reply_to=reply_to,
        )

    def _components(self) -> list[Payload]:
        prefix, menu = f"{COMPONENT_PREFIX}:{self.message_id:x}:", self.menu
        buttons = [
            components.button(prefix + each.name, each.label, style=each.style, emoji=each.emoji, url=each.url)
            for each in self.buttons
        ]
        if menu is None:
            return components.rows(None, buttons)
        listing = components.select_menu(prefix + menu.name, menu.options, placeholder=menu.placeholder, most=menu.most)
        return components.rows(listing, buttons)

    def words(self, snapshot: Snapshot) -> str:
        shown = self.embed or Embed()
        text = self.text.in_words(snapshot)
        parts = [f"{shown.title}: {text}" if shown.title else text]
        parts += [Text(f"{name}: {value}").in_words(snapshot) for name, value, _inline in shown.fields]
        return " · ".join([*parts, *filter(None, [shown.image, shown.thumbnail, shown.footer])])

    def extras_in_words(self, snapshot: Snapshot) -> str:
        told = [f"#{self.embed.color:06x}"] if self.embed and self.embed.color is not None else []
        if self.buttons:
            told.append(_("buttons: %(labels)s") % {"labels": ", ".join(each.label for each in self.buttons)})
        if self.menu:
            told.append(_("menu: %(labels)s") % {"labels": ", ".join(label for _value, label in self.menu.options)})
        if pinged := [*(_("@member") for _each in self.ping_members[:1]), *map(snapshot.role_name, self.ping_roles)]:
            told.append(_("pings %(names)s") % {"names": ", ".join(pinged)})
        return f" ({'; '.join(told)})" if told else ""


@dataclass(frozen=True)
class PostMessage(SendsText):
    name = "post_message"
    channel: int

    def describe(self, snapshot: Snapshot) -> str:
        named = {"text": self.words(snapshot), "channel": snapshot.channel_name(self.channel)}
        if self.embed:
            return _("the embed “%(text)s” is posted in %(channel)s") % named + self.extras_in_words(snapshot)
        return _("“%(text)s” is posted in %(channel)s") % named + self.extras_in_words(snapshot)


@dataclass(frozen=True)
class DirectMessage(SendsText):
    name = "send_dm"

    def why_skipped(self, situation: Situation) -> str:
        return "" if situation.facts[ACCEPTS_DMS] else skipping.OPTED_OUT

    def describe(self, snapshot: Snapshot) -> str:
        return _("gets the DM “%(text)s”") % {"text": self.words(snapshot)} + self.extras_in_words(snapshot)


@dataclass(frozen=True)
class SendReply(SendsText):
    """The answer to a command or a press, or to the message that started the run. After a wait, it is posted there."""

    name = "reply"
    private: bool = False

    def describe(self, snapshot: Snapshot) -> str:
        sentence = _("gets the private reply “%(text)s”") if self.private else _("gets the reply “%(text)s”")
        return sentence % {"text": self.words(snapshot)} + self.extras_in_words(snapshot)


@dataclass(frozen=True)
class EditMessage(SendsText):
    """It changes only the parts that it has."""

    name = "edit_message"
    message: MessageRef
    removes_components: bool = False

    @property
    def is_empty(self) -> bool:
        return super().is_empty and not self.removes_components

    def body(self, reply_to: int | None = None) -> Payload:
        parts = {name: part for name, part in super().body().items() if part} | {"allowed_mentions": {"parse": []}}
        return ({"components": []} if self.removes_components else {}) | parts

    def describe(self, snapshot: Snapshot) -> str:
        words = self.words(snapshot)
        told = _("the message is edited to “%(text)s”") % {"text": words} if words else _("the message is edited")
        removed = " " + _("(its buttons are removed)") if self.removes_components else ""
        return told + self.extras_in_words(snapshot) + removed


@dataclass(frozen=True)
class ShowForm(Effect):
    name = "show_form"
    form: str

    def describe(self, snapshot: Snapshot) -> str:
        return _("is shown the form “%(name)s”") % {"name": self.form}

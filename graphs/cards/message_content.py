"""The fields that every card which writes a message has, and the message that they make in a run."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from graphs.cards.naming import NamesWhatItMakes, members_named, new_id
from graphs.document.fields import BooleanField, ChoiceField, ColorField, Field, NumberField, TemplateField
from graphs.document.message_fields import WEB_ADDRESS, AddressField, EmojiField, NameField, RecordField
from graphs.document.problems import Problem, warning
from graphs.document.scope import Scope
from graphs.document.server_fields import RoleField
from graphs.document.value_fields import ListField, MembersField, WhoField
from graphs.document.values import Mention, MessageRef, Typed, ValueType
from graphs.language.catalogue import CardType
from graphs.language.effects import Effect
from graphs.language.events import Situation
from graphs.language.facts import SNAPSHOT
from graphs.language.message_effects import Button, Embed, Menu, SendsText
from graphs.language.placeholders import fill, fill_address, fill_messages, fill_title
from tomori.discord import components, messages
from tomori.servers.permissions import Permission
from tomori.servers.snapshot import Snapshot

S = TypeVar("S", bound=SendsText)

IN_AN_EMBED: dict[str, Any] = {"required": False, "only_if": ("style", "embed")}
EXTRA: dict[str, Any] = {"required": False, "advanced": True}
EMBED_PARTS = ("title", "color", "embed_fields", "image", "thumbnail", "footer")
MAX_PINGED = 10
# The longest mention, with the space after it.
MENTION_LENGTH = 24

EMBED_FIELD: dict[str, Field[Any]] = {
    "name": TemplateField(_("Name"), max_length=messages.MAX_FIELD_NAME),
    "value": TemplateField(_("Text"), max_length=messages.MAX_FIELD_VALUE),
    "inline": BooleanField(_("Side by side"), default=False),
}
BUTTON: dict[str, Field[Any]] = {
    "name": NameField(_("Name"), help=_("“Button pressed” listens for this name.")),
    "label": TemplateField(_("Label"), max_length=components.MAX_BUTTON_LABEL),
    "style": ChoiceField(
        _("Colour"), {"blue": _("Blue"), "grey": _("Grey"), "green": _("Green"), "red": _("Red")}, default="blue"
    ),
    "emoji": EmojiField(_("Emoji"), required=False),
    "url": AddressField(
        _("Link"), max_length=components.MAX_URL, required=False, help=_("It then opens this, and starts no run.")
    ),
}
MENU: dict[str, Field[Any]] = {
    "name": NameField(_("Name"), help=_("“Menu option chosen” listens for this name.")),
    "placeholder": TemplateField(_("Prompt"), max_length=components.MAX_PLACEHOLDER, required=False),
    "options": ListField(
        _("Options"),
        TemplateField(_("Option"), max_length=components.MAX_OPTION_LABEL),
        most=components.MAX_OPTIONS,
        required=False,
    ),
    "roles": ListField(
        _("Roles as options"), RoleField(_("Role"), no_formula=True), most=components.MAX_OPTIONS, required=False
    ),
    "most": NumberField(_("Most at once"), low=1, high=components.MAX_OPTIONS, default=1),
}


class WritesMessage(CardType):
    text = TemplateField(_("Text"), max_length=messages.MAX_CONTENT)
    style = ChoiceField(_("Style"), {"text": _("Plain text"), "embed": _("Embed")}, default="text")
    title = TemplateField(_("Title"), max_length=messages.MAX_EMBED_TITLE, **IN_AN_EMBED)
    color = ColorField(_("Colour"), **IN_AN_EMBED)
    embed_fields = ListField(
        _("Fields"), RecordField(_("Field"), EMBED_FIELD), most=messages.MAX_EMBED_FIELDS, advanced=True, **IN_AN_EMBED
    )
    image = AddressField(_("Image"), max_length=messages.MAX_EMBED_URL, advanced=True, **IN_AN_EMBED)
    thumbnail = AddressField(
        _("Thumbnail"),
        max_length=messages.MAX_EMBED_URL,
        advanced=True,
        help=_("Such as {member.avatar}."),
        **IN_AN_EMBED,
    )
    footer = TemplateField(_("Footer"), max_length=messages.MAX_EMBED_FOOTER, advanced=True, **IN_AN_EMBED)
    buttons = ListField(
        _("Buttons"), RecordField(_("Button"), BUTTON), most=components.MAX_ROWS * components.MAX_IN_A_ROW, **EXTRA
    )
    menu = RecordField(_("Menu"), MENU, **EXTRA)

    def written(self, make: Callable[..., S], situation: Situation, *, room: int = 0) -> list[S]:
        """As many messages as its text takes. The last has the buttons. `room` is kept free in each."""
        embed = self._embed(situation) if self.style == "embed" else None
        limit = messages.MAX_EMBED_DESCRIPTION if embed else messages.MAX_CONTENT - room
        *earlier, last = fill_messages(self.text or "", situation, limit=limit)
        plain = embed and Embed(embed.title, embed.color)
        buttons = tuple(filter(None, (_button(each, situation) for each in self.buttons or ())))
        menu = _menu(self.menu, situation) if self.menu else None
        return [*(make(text, embed=plain) for text in earlier), make(last, embed=embed, buttons=buttons, menu=menu)]

    def _embed(self, situation: Situation) -> Embed:
        fields = tuple(
            (fill(each["name"], situation).content, fill(each["value"], situation).content, each["inline"])
            for each in self.embed_fields or ()
        )
        image, thumbnail = (_address(each, situation, messages.MAX_EMBED_URL) for each in (self.image, self.thumbnail))
        title, footer = (fill_title(each or "", situation) for each in (self.title, self.footer))
        return Embed(title, self.color, fields, image, thumbnail, footer)

    def check(self, scope: Scope) -> Iterator[Problem]:
        if self.style != "embed" and self.filled.keys() & EMBED_PARTS:
            yield warning("unused", gettext("A title and a colour show only in the style “embed”."), field="style")
        texts = [self.text, self.title, self.footer]
        texts += [each[part] for each in self.embed_fields or () for part in ("name", "value")]
        if self.style == "embed" and sum(len(each or "") for each in texts) > messages.MAX_EMBED:
            message = gettext("An embed may have at most %(limit)d characters in all.") % {"limit": messages.MAX_EMBED}
            yield Problem("too_long", message, field="embed_fields")
        names = [each["name"] for each in (*(self.buttons or ()), *filter(None, [self.menu]))]
        if len(set(names)) < len(names):
            yield Problem("invalid", gettext("Each button and menu needs a name of its own."), field="buttons")
        if self.menu:
            yield from _menu_problems(self.menu, len(self.buttons or ()))


def _menu_problems(menu: Mapping[str, Any], buttons: int) -> Iterator[Problem]:
    options = [*(menu["options"] or ()), *(menu["roles"] or ())]
    if not 0 < len(set(options)) == len(options) <= components.MAX_OPTIONS:
        message = gettext("A menu needs 1 to %(limit)d options, all different.") % {"limit": components.MAX_OPTIONS}
        yield Problem("invalid", message, field="menu")
    if buttons > (room := (components.MAX_ROWS - 1) * components.MAX_IN_A_ROW):
        message = gettext("Beside a menu, there is room for %(limit)d buttons.") % {"limit": room}
        yield Problem("invalid", message, field="buttons")


def _address(template: str | None, situation: Situation, limit: int) -> str:
    """Discord would refuse the whole message for one that is no address."""
    address = fill_address(template or "", situation)
    return address if len(address) <= limit and WEB_ADDRESS.fullmatch(address) else ""


def _button(fields: Mapping[str, Any], situation: Situation) -> Button | None:
    url, label = _address(fields["url"], situation, components.MAX_URL), fill_title(fields["label"], situation)
    return (
        None
        if fields["url"] and not url
        else Button(fields["name"], label, fields["style"], fields["emoji"] or "", url)
    )


def _menu(fields: Mapping[str, Any], situation: Situation) -> Menu | None:
    """An option that comes out empty is left out."""
    texts = (fill_title(each, situation)[: components.MAX_OPTION_LABEL].strip() for each in fields["options"] or ())
    options = {f"t:{text}"[: components.MAX_OPTION_LABEL]: text for text in texts if text}
    for role in fields["roles"] or ():
        options[Mention.of(ValueType.ROLE, role).markup] = situation.facts[SNAPSHOT].role_name(role).removeprefix("@")
    prompt = fill_title(fields["placeholder"] or "", situation)
    return Menu(fields["name"], prompt, tuple(options.items()), fields["most"]) if options else None


class SendsNewMessage(NamesWhatItMakes, WritesMessage):
    """It can ping, and name its message for later cards."""

    makes = ValueType.MESSAGE
    ping_members = ListField(_("Ping members"), MembersField(_("Who")), most=MAX_PINGED, **EXTRA)
    ping_roles = ListField(_("Ping roles"), RoleField(_("Role"), use="ping", no_formula=True), most=MAX_PINGED, **EXTRA)
    addressee = WhoField(
        _("Addressee"),
        advanced=True,
        help=_("Whom a press finds in {addressee}. Empty means the member whom the event is about."),
    )
    save_as = NamesWhatItMakes.field()

    def sent(self, make: Callable[..., S], channel_id: int, situation: Situation) -> list[Effect]:
        pinged = tuple(each.id for each in members_named(self.ping_members or (), situation)[:MAX_PINGED])
        roles: Sequence[int] = self.ping_roles or ()
        parts = self.written(make, situation, room=MENTION_LENGTH * (len(pinged) + len(roles)))
        parts[0] = replace(parts[0], ping_members=pinged, ping_roles=tuple(roles))
        if not (self.save_as or parts[-1].has_components) or parts[-1].is_empty:
            return list(parts)
        addressed = members_named([self.addressee], situation) if self.addressee else [situation.member]
        message = MessageRef(new_id(situation), channel_id)
        parts[-1] = replace(parts[-1], message_id=message.id, addressee=addressed[0].id if addressed else 0)
        return [*parts, *self.saved(Typed(ValueType.MESSAGE, message), situation)]


def embed_problems(channel_id: int, snapshot: Snapshot) -> Iterator[Problem]:
    channel = snapshot.channels.get(channel_id)
    if channel and snapshot.bot and not snapshot.may(snapshot.bot, Permission.EMBED_LINKS, channel):
        message = gettext("The bot cannot post embeds in %(channel)s. Allow it Embed Links there, or use text.")
        yield Problem("cannot_embed", message % {"channel": channel}, field="style")

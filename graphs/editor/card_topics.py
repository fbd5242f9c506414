"""What each card is about, so that the palette can show a few at a time."""

from django.utils.translation import gettext_lazy as _

from graphs.document.graph import Json
from graphs.language.catalogue import CardType

TOPICS = {
    "messages": _("Messages"),
    "interactions": _("Buttons and forms"),
    "members": _("Members and roles"),
    "levels": _("Levels"),
    "logic": _("Values and logic"),
    "time": _("Time and webhooks"),
}
_BY_MODULE = {
    **dict.fromkeys(["messages", "message_actions", "message_triggers", "threads"], "messages"),
    **dict.fromkeys(["actions", "conditions", "moderation", "triggers"], "members"),
    **dict.fromkeys(["schedule", "webhook"], "time"),
    "interactions": "interactions",
}
_BY_TYPE = {
    "command_used": "interactions",
    "panel": "interactions",
    "in_channel": "messages",
    "chance": "logic",
    "once": "time",
    "wait": "time",
}


def topic_of(card_type: type[CardType]) -> str:
    module = card_type.__module__
    usual = "levels" if ".levels." in module else _BY_MODULE.get(module.rpartition(".")[2], "logic")
    return _BY_TYPE.get(card_type.type, usual)


def describe_topics() -> list[Json]:
    return [{"value": topic, "label": str(label)} for topic, label in TOPICS.items()]

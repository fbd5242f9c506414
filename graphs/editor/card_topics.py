"""What each card is about, so that the palette can show a few at a time and find one by another word."""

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
# What people type when they do not know a card's name.
_SEARCH_WORDS = {
    "send_message": _("announce, announcement, post, say, write, welcome, greet, embed, notify"),
    "send_dm": _("private message, direct message, whisper"),
    "reply": _("answer, respond, response"),
    "give_role": _("add role, assign, grant, award, reward, promote, autorole"),
    "level_roles": _("ladder, table, rank roles, role rewards"),
    "remove_role": _("take role, revoke, demote"),
    "grant_xp": _("give XP, add XP, points, experience, bonus"),
    "take_xp": _("remove XP, points, experience, penalty"),
    "time_out": _("mute, silence, timeout, punish"),
    "set_nickname": _("rename"),
    "wait": _("delay, pause, sleep, later, remind"),
    "schedule": _("timer, daily, weekly, monthly, repeat, cron"),
    "once": _("cooldown, limit, first time"),
    "chance": _("luck, probability, percent, dice"),
    "set_value": _("variable, counter, store, remember, coins"),
    "for_each": _("loop, repeat, everyone"),
    "member_joined": _("welcome, newcomer, arrives"),
    "member_left": _("goodbye, farewell, leaves"),
    "message_matches": _("keyword, contains, regex, autoresponder"),
    "show_form": _("modal, popup, ask"),
    "menu_chosen": _("dropdown, select"),
}


def topic_of(card_type: type[CardType]) -> str:
    module = card_type.__module__
    usual = "levels" if ".levels." in module else _BY_MODULE.get(module.rpartition(".")[2], "logic")
    return _BY_TYPE.get(card_type.type, usual)


def for_palette(card_type: type[CardType]) -> Json:
    return {"topic": topic_of(card_type), "search_words": str(_SEARCH_WORDS.get(card_type.type, ""))}


def describe_topics() -> list[Json]:
    return [{"value": topic, "label": str(label)} for topic, label in TOPICS.items()]

"""Finds the people of a server that a text names. It looks up the text's phrases, so a large server costs no more."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from django.db.models import Q
from django.db.models.functions import Lower

from memory.models import Profile
from proxy.message_kinds import name_key, words_of
from proxy.message_text import MENTION
from proxy.models import System, SystemMember
from proxy.speakers import Speaker
from tomori.servers.models import Server

MAX_NAME_WORDS = 5
MAX_WORDS = 400
MAX_DECORATED_NAMES = 50


@dataclass(frozen=True)
class Naming:
    """One name in a text. `people` have that name. `is_shared` means that a system or the bot has it too."""

    written: str
    people: list[Speaker]
    is_shared: bool = False
    opens_the_text: bool = False
    word_before: str = ""
    word_after: str = ""

    @property
    def person(self) -> Speaker | None:
        return self.people[0] if len(self.people) == 1 and not self.is_shared else None


def namings_in(
    text: str, server: Server, *, bot_names: Collection[str] = (), public_only: bool = False
) -> list[Naming]:
    """`public_only` leaves out the nicknames that people told the bot, and members who have not spoken here."""
    words = words_of(MENTION.sub(" ", text))[:MAX_WORDS]
    spans = {
        (start, end): " ".join(words[start:end])
        for start in range(len(words))
        for end in range(start + 1, min(start + MAX_NAME_WORDS, len(words)) + 1)
    }
    # A single Latin letter is a word far more often than a name.
    phrases = {phrase for phrase in spans.values() if len(phrase) > 1 or ord(phrase) > 0x3000}
    keys = {phrase.casefold() for phrase in phrases}
    people = _answering_to(keys, phrases, server, public_only=public_only)
    systems = System.objects.filter(name_key__in=keys, accounts__in=server.members.values("account_id"))
    if public_only:
        systems = systems.filter(members__repost__channel_id__in=server.channels.values("pk")).distinct()
    others = {*systems.values_list("name_key", flat=True), *map(name_key, bot_names)}
    found = {span: phrase for span, phrase in spans.items() if phrase.casefold() in people.keys() | others}
    return _mentioned(text, server) + [
        Naming(
            phrase,
            list(people.get(phrase.casefold(), {}).values()),
            is_shared=phrase.casefold() in others,
            opens_the_text=span[0] == 0,
            word_before=words[span[0] - 1] if span[0] else "",
            word_after=words[span[1]] if span[1] < len(words) else "",
        )
        for span, phrase in found.items()
        # "Rowan Collective" names the system, and not its member Rowan.
        if not any(other != span and other[0] <= span[0] and span[1] <= other[1] for other in found)
    ]


def _answering_to(
    keys: set[str], phrases: set[str], server: Server, *, public_only: bool
) -> dict[str, dict[str, Speaker]]:
    people: dict[str, dict[str, Speaker]] = defaultdict(dict)

    def add(speaker: Speaker, names: Iterable[str]) -> None:
        for key in keys.intersection(names):
            people[key][speaker.key] = speaker

    nicknamed = [] if public_only else list(Profile.objects.filter(nickname_key__in=keys))
    nicknames = {profile.key: profile.nickname_key for profile in nicknamed}
    members = SystemMember.objects.filter(
        Q(name_key__in=keys) | Q(display_name_key__in=keys) | Q(pk__in=[each.member_id for each in nicknamed]),
        system__accounts__in=server.members.values("account_id"),
    )
    if public_only:
        members = members.filter(repost__channel_id__in=server.channels.values("pk"))
    for member in members.select_related("system").distinct():
        speaker = Speaker(0, member.shown_name, member, is_proxied=True)
        add(speaker, [member.name_key, member.display_name_key, nicknames.get(speaker.key, "")])
    # SQLite lowers only ASCII, so names are also tried as typed and with capitals.
    matches = Q(lowered__in=keys) | Q(username__in=keys) | Q(account_id__in=[each.account_id for each in nicknamed])
    matches |= Q(name__in={form for phrase in phrases if not phrase.isascii() for form in (phrase, phrase.title())})
    # An account called "Mirri 🌸" answers to a member's name as well.
    for key in [*people, *nicknames.values()][:MAX_DECORATED_NAMES]:
        matches |= Q(name__icontains=key)
    for row in server.members.annotate(lowered=Lower("name")).filter(matches):
        speaker = Speaker(row.account_id, row.name, is_bot=row.is_bot)
        add(speaker, [name_key(row.name), name_key(row.username), nicknames.get(speaker.key, "")])
    return people


def _mentioned(text: str, server: Server) -> list[Naming]:
    ids = [account_id for account_id in map(int, MENTION.findall(text)) if account_id < 2**63]
    rows = server.members.filter(account_id__in=set(ids) - {server.bot_id}, is_bot=False)
    return [Naming(f"@{row.name}", [Speaker(row.account_id, row.name)]) for row in rows]

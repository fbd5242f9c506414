"""Anyone can type a share, so only a member's first result for a current puzzle counts, in whichever form it comes."""

import logging
from collections.abc import Iterator
from datetime import timedelta
from itertools import accumulate, takewhile

from django.db import transaction
from django.db.models import Q

from graphs.language.events import Event
from graphs.levels.cards import WORDLE_SOLVED
from graphs.levels.models import WordleStreak
from graphs.levels.wordle.parser import Recap, Share, puzzle_at, read_recap, read_shares, texts_in
from graphs.levels.xp import lock_xp
from graphs.runtime.listening import versions_by_event
from graphs.runtime.live import fire
from tomori.discord.events import Member, Message
from tomori.servers.configuration import configuration_of
from tomori.servers.models import Server, ServerMember

logger = logging.getLogger(__name__)

# The official app's account. Anyone can take its name, and nobody its id.
WORDLE_APP_ID = 1211781489931452447
MAX_NAME = 32
SAME_RECAP_WITHIN = timedelta(hours=12)


def may_hold_results(message: Message) -> bool:
    if message.author.id == WORDLE_APP_ID:
        return True
    return "/6" in message.content and message.is_from_person and bool(_current_shares(message.content, message))


@transaction.atomic
def pay_results(message: Message) -> None:
    server = Server.objects.filter(pk=message.server_id or 0, team__isnull=False).first()
    if not server or WORDLE_SOLVED not in configuration_of(server.pk).get(versions_by_event):
        return
    # Taken before the graph runs, as every other path to XP does.
    lock_xp(server)
    for member, share in _results(server, message):
        result = {"account_id": member.id, "puzzle": share.puzzle}
        _row, is_first = server.wordle_results.get_or_create(**result, defaults={"guesses": share.guesses})
        if is_first and share.guesses:
            event = Event(WORDLE_SOLVED, member, {"guesses": share.guesses, "puzzle": share.puzzle}, message.channel_id)
            fire(server, [(f"wordle:{member.id}:{share.puzzle}", event)])


def _results(server: Server, message: Message) -> Iterator[tuple[Member, Share]]:
    if message.author.id != WORDLE_APP_ID:
        yield from ((message.author, share) for share in _current_shares(message.content, message))
        return
    text = "\n".join([message.content, *texts_in(message.payload.get("components") or ())])
    if recap := read_recap(text):
        puzzle = _puzzle_of(recap, server, message)
        for players, guesses in recap.results:
            for player in _with_whole_names(server, players):
                if member := _find_player(server, player, message.mentions):
                    yield member, Share(puzzle, guesses)
    elif user := (message.payload.get("interaction_metadata") or {}).get("user"):
        sharer = Member.from_payload(user)
        if member := _find_player(server, sharer.id, [sharer]):
            yield from ((member, share) for share in _current_shares(text, message))


def _current_shares(text: str, message: Message) -> list[Share]:
    # Somewhere on Earth it is still yesterday, or already tomorrow.
    return [share for share in read_shares(text) if abs(share.puzzle - puzzle_at(message.received_at)) <= 1]


def _puzzle_of(recap: Recap, server: Server, message: Message) -> int:
    """A recap is about yesterday, but its hour drifts across midnight. Its streak rises by exactly one a puzzle."""
    now = message.received_at
    puzzle = puzzle_at(now) - 1
    if recap.streak is None:
        return puzzle
    if last := WordleStreak.objects.filter(pk=message.channel_id).first():
        counted = last.puzzle + recap.streak - last.days
        continues = recap.streak > last.days or (recap.streak == last.days and now - last.at < SAME_RECAP_WITHIN)
        if continues and abs(counted - puzzle) <= 1:
            puzzle = counted
    WordleStreak(message.channel_id, server.pk, days=recap.streak, puzzle=puzzle, at=now).save()
    return puzzle


def _with_whole_names(server: Server, players: list[int | str]) -> Iterator[int | str]:
    """Joins "Tea" and "Five" again where a member is called "Tea @Five"."""
    position = 0
    while position < len(players):
        following = [str(each) for each in takewhile(lambda each: isinstance(each, str), players[position:])]
        joined = list(takewhile(lambda name: len(name) <= MAX_NAME, accumulate(following, "{} @{}".format)))
        count = next((n for n in range(len(joined), 1, -1) if _named(server, joined[n - 1])), 1)
        if count == 1:
            yield players[position]
        elif all(_named(server, name) for name in following[:count]):
            logger.warning(
                "A Wordle recap in %s names %r, who could be one member or several", server, joined[count - 1]
            )
        else:
            yield joined[count - 1]
        position += count


def _named(server: Server, name: str) -> list[ServerMember]:
    name = name.strip()
    return list(server.members.filter(Q(name=name) | Q(username=name), is_bot=False)[:2])


def _find_player(server: Server, player: int | str, named_in_message: list[Member]) -> Member | None:
    if isinstance(player, int):
        row = server.members.filter(account_id=player, is_bot=False).first()
        unlisted = (member for member in named_in_message if member.id == player and not member.is_bot)
        return Member.from_row(row) if row else next(unlisted, None)
    matches = _named(server, player)
    if len(matches) == 1:
        return Member.from_row(matches[0])
    cause = "several members have" if matches else "no member has"
    logger.warning("A Wordle recap in %s names %r, who was not paid: %s that name", server, player, cause)
    return None

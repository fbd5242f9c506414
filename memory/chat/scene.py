"""Gathers what the model may know in one turn: the lines, who is present or named, and the server's notes."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from memory.chat.places import Place
from memory.chat.transcript import Transcript
from memory.models import ServerNote
from memory.naming import namings_in
from memory.notes import memory_is_on
from memory.recall import Person, Reader, recall
from proxy.history import Line, lines_of
from proxy.speakers import Speaker, hosts_of
from tomori.servers.models import Channel

# Someone is present if they spoke this shortly before the message being answered, or after it.
PRESENT_FOR = timedelta(minutes=30)
MAX_PRESENT = 8
MAX_NAMED = 5
MAX_NOTES = 30


@dataclass(frozen=True)
class Scene:
    place: Place
    history: list[Line]
    line: Line
    replied_to: Line | None
    thread: Channel | None
    speaker: Person
    present: list[Person]
    named: list[Person]
    host_names: dict[int, str]
    notes: list[ServerNote]
    has_memory: bool
    heard_before_at: datetime | None


def gather(place: Place, transcript: Transcript, reader: Reader, heard_before_at: datetime | None) -> Scene | None:
    """`None` if the speaker has become invisible to chat."""
    server, message = place.server, transcript.message
    lines = lines_of([*transcript.earlier, message], server, keep=lambda lines: _unblocked(lines, place))
    if not lines or lines[-1].message.id != message.id:
        return None
    *earlier, line = lines
    present = _present(line, earlier) if server else [line.speaker]
    named = _named(line, present, place)
    has_memory = server is None or memory_is_on(server)
    people = recall(present + named, reader, place.persona, with_memories=has_memory)
    host_ids = {host.pk for person in people for host in person.hosts}
    blocked = place.blocked_among(host_ids)
    people = [person for person in people if not any(host.pk in blocked for host in person.hosts)]
    if not people or people[0].speaker != line.speaker:
        return None
    return Scene(
        place=place,
        history=earlier,
        line=line,
        replied_to=next((each for each in earlier if each.message.id == transcript.replied_to_id), None),
        thread=transcript.thread,
        speaker=people[0],
        present=[person for person in people[1:] if person.speaker in present],
        named=[person for person in people[1:] if person.speaker in named],
        host_names=dict(server.members.filter(account_id__in=host_ids).values_list("account_id", "name"))
        if server
        else {},
        notes=list(server.notes.all()[:MAX_NOTES]) if server and has_memory else [],
        has_memory=has_memory,
        heard_before_at=heard_before_at,
    )


def _unblocked(lines: list[Line], place: Place) -> list[Line]:
    hosts = hosts_of([line.speaker for line in lines])
    blocked = place.blocked_among({host.pk for covering in hosts.values() for host in covering})
    return [line for line in lines if not any(host.pk in blocked for host in hosts[line.speaker.key])]


def _present(line: Line, history: list[Line]) -> list[Speaker]:
    since = line.message.posted_at - PRESENT_FOR
    speakers = {line.speaker.key: line.speaker}
    for each in reversed(history):
        if each.message.posted_at >= since and not each.speaker.is_bot:
            speakers.setdefault(each.speaker.key, each.speaker)
    return list(speakers.values())[:MAX_PRESENT]


def _named(line: Line, present: list[Speaker], place: Place) -> list[Speaker]:
    if place.server is None:
        return []
    bot_names = [*place.trigger_words, *([place.persona.name] if place.persona else [])]
    namings = namings_in(line.message.content, place.server, bot_names=bot_names)
    named = {person.key: person for naming in namings if (person := naming.person)}
    here = {speaker.key for speaker in present}
    return [speaker for key, speaker in named.items() if key not in here][:MAX_NAMED]

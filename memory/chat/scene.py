"""Gathers what the model may know in one turn: the lines, who is present or named, notes and documents."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from memory.chat.places import Place
from memory.chat.replies import without_small_print
from memory.chat.sources import Sources, combined, readable_answers
from memory.chat.transcript import Transcript
from memory.documents.excerpts import Excerpt, excerpts_for
from memory.models import Persona, ServerNote
from memory.naming import namings_in
from memory.notes import memory_is_on, notes_reaching, writers_of
from memory.reach import Reach, reach_of_words_in
from memory.recall import Person, Reader, recall
from memory.relevance import most_relevant, terms_of
from proxy.history import Line, lines_of
from proxy.message_text import MENTION, ROLE_MENTION
from proxy.speakers import Speaker, hosts_of
from tomori.accounts.privacy import privacy_fingerprint
from tomori.core.offers import collect
from tomori.llm.calls import Json
from tomori.servers.models import Channel, Server

# Someone is present if they spoke this shortly before the message being answered, or after it.
PRESENT_FOR = timedelta(minutes=30)
MAX_PRESENT = 8
MAX_NAMED = 5
MAX_NOTES = 30
MAX_LISTED_FACTS = 20
SHORT_REPLY_TERMS = 2


@dataclass(frozen=True)
class Scene:
    place: Place
    persona: Persona | None
    history: list[Line]
    line: Line
    # Newest first: the line, and those whose answer it interrupted.
    asked: list[Line]
    replied_to: Line | None
    thread: Channel | None
    speaker: Person
    present: list[Person]
    named: list[Person]
    host_names: dict[int, str]
    notes: list[ServerNote]
    excerpts: list[Excerpt]
    facts: Json
    has_memory: bool
    heard_before_at: datetime | None
    # Where a memory learned here may be used, and whose words and memories the fields above contain.
    reach: Reach
    sources: Sources


def gather(place: Place, transcript: Transcript, reader: Reader, heard_before_at: datetime | None) -> Scene | None:
    """Returns None if chat may no longer read the speaker's messages."""
    server, message = place.server, transcript.message
    answers: dict[int, Sources] = {}

    def keep(lines: list[Line]) -> list[Line]:
        answers.update(readable_answers([line.message for line in lines if line.speaker.account_id in place.bot_ids]))
        return [
            line
            for line in place.unblocked(lines)
            if line.speaker.account_id not in place.bot_ids or line.message.id in answers
        ]

    lines = lines_of([*transcript.earlier, message], server, keep=keep)
    if not lines or lines[-1].message.id != message.id:
        return None
    *earlier, line = lines
    present = _present(line, earlier) if server else [line.speaker]
    persona = place.persona_in(message.channel_id)
    named = _named(line, present, server, persona) if server else []
    replied_to = next((each for each in earlier if each.message.id == transcript.replied_to_id), None)
    asked = [line, *(each for each in reversed(earlier) if each.message.id in transcript.interrupted_ids)]
    question = _question(asked, replied_to)
    has_memory = server is None or memory_is_on(server)
    people = recall(present + named, reader, persona, with_memories=has_memory, question=question)
    host_ids = {host.pk for person in people for host in person.hosts}
    blocked = place.blocked_among(host_ids)
    people = [person for person in people if not any(host.pk in blocked for host in person.hosts)]
    if not people or people[0].speaker != line.speaker:
        return None
    notes = notes_reaching(server, message.channel_id) if server and has_memory else []
    notes = most_relevant(notes, lambda note: note.text, question, MAX_NOTES)
    excerpts = excerpts_for(question, server, message.channel_id, keep=place.unblocked) if server else []
    return Scene(
        place=place,
        persona=persona,
        history=earlier,
        line=line,
        asked=asked,
        replied_to=replied_to,
        thread=transcript.thread,
        speaker=people[0],
        present=[person for person in people[1:] if person.speaker in present],
        named=[person for person in people[1:] if person.speaker in named],
        host_names=dict(server.members.filter(account_id__in=host_ids).values_list("account_id", "name"))
        if server
        else {},
        notes=notes,
        excerpts=excerpts,
        facts=_offered_facts(server, line.speaker.account_id, question) if server else {},
        has_memory=has_memory,
        heard_before_at=heard_before_at,
        reach=reach_of_words_in(server, message.channel_id),
        sources=combined(
            [*answers.values(), _sources([*lines, *(each.line for each in excerpts if each.line)], people, notes)]
        ),
    )


def _question(asked: list[Line], replied_to: Line | None) -> str:
    """What to search for. A short reply, such as "and on Sundays?", gets its subject from what it replies to."""
    said = ROLE_MENTION.sub(" ", MENTION.sub(" ", " ".join(line.message.content for line in asked)))
    is_short = len(terms_of(said)) <= SHORT_REPLY_TERMS
    return f"{said} {without_small_print(replied_to.text)}" if replied_to and is_short else said


def _offered_facts(server: Server, account_id: int, question: str) -> Json:
    """What higher apps know, such as the speaker's level. A long list is cut to what the question is about."""
    facts = {name: fact for find in collect("chat_facts", "finders") for name, fact in find(server, account_id).items()}
    return {
        name: most_relevant(fact, str, question, MAX_LISTED_FACTS) if isinstance(fact, list) else fact
        for name, fact in facts.items()
    }


def _sources(lines: list[Line], people: list[Person], notes: list[ServerNote]) -> Sources:
    covering = [
        *(each.hosts for line in lines for each in (line, line.forwarded) if each),
        *(person.hosts for person in people),
        *hosts_of([writer for note in notes for writer in writers_of(note)]).values(),
    ]
    return frozenset(map(privacy_fingerprint, {host.pk for hosts in covering for host in hosts}))


def _present(line: Line, history: list[Line]) -> list[Speaker]:
    since = line.message.posted_at - PRESENT_FOR
    speakers = {line.speaker.key: line.speaker}
    for each in reversed(history):
        if each.message.posted_at >= since and not each.speaker.is_bot:
            speakers.setdefault(each.speaker.key, each.speaker)
    return list(speakers.values())[:MAX_PRESENT]


def _named(line: Line, present: list[Speaker], server: Server, persona: Persona | None) -> list[Speaker]:
    bot_names = [persona.name, *persona.trigger_words] if persona else []
    namings = namings_in(line.message.content, server, bot_names=bot_names)
    named = {person.key: person for naming in namings if (person := naming.person)}
    here = {speaker.key for speaker in present}
    return [speaker for key, speaker in named.items() if key not in here][:MAX_NAMED]

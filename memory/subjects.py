"""Checks whom a fact is about.

Whoever saves a fact says whom it is about: the model in its tool call, or an admin in the dashboard. Most words are
somebody's name in a large server, so a name counts against that only where it is written as one. Only names that the
server can see are used, or a refusal would give a private one away.
"""

from memory.naming import Naming, namings_in
from proxy.message_kinds import name_key
from proxy.speakers import Speaker
from tomori.servers.models import Server

# In English, French and Portuguese.
ARTICLES = frozenset({"a", "an", "the", "un", "une", "le", "la", "les", "des", "um", "uma", "o", "os", "as"})
FIRST_PERSON = ("i", "we", "je", "eu")
FOLLOW_A_SUBJECT = frozenset(
    {"s", "is", "was", "has", "had", "does", "can", "will", "est", "avait", "é", "tem", "está"}
)


def people_named_in(text: str, server: Server) -> list[Naming]:
    return [
        each
        for each in namings_in(text, server, public_only=True)
        if not any(person.is_bot for person in each.people) and _is_written_as_a_name(each)
    ]


def _is_written_as_a_name(naming: Naming) -> bool:
    if naming.written.startswith("@") or not naming.written.islower():
        return True
    # Many members of plural systems write their own names in lower case.
    is_their_spelling = any(person.member and naming.written in person.name for person in naming.people)
    return is_their_spelling and naming.word_before.casefold() not in ARTICLES


def is_about_someone_else(fact: str, *, said: str, speaker: Speaker, server: Server) -> bool:
    """Whether a fact that the model wrote for the speaker opens with another person as its subject.

    "Likes green tea" does not, even where someone is called Likes, since the speaker never named them.
    """
    for naming in people_named_in(fact, server):
        if naming.opens_the_text and naming.people and speaker.key not in {each.key for each in naming.people}:
            name = name_key(naming.written)
            rest = f" {name_key(said)} "
            for oneself in (name_key(speaker.name), *FIRST_PERSON):
                rest = rest.replace(f" {oneself} {name} ", " ")
            was_named = f" {name} " in rest or any(
                f"{each.account_id}>" in said for each in naming.people if each.account_id
            )
            return was_named or naming.word_after.casefold() in FOLLOW_A_SUBJECT
    return False

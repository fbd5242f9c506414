"""Runs one case through chat's own prompt and tools. Only Discord and PluralKit are left out."""

import time
import uuid
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone

from memory.chat.conversing import converse
from memory.chat.evaluation.cases import Case, Said
from memory.chat.places import place_of
from memory.chat.scene import gather
from memory.chat.tools import Writer
from memory.chat.transcript import Transcript
from memory.models import Memory, Profile
from memory.reach import Extent
from memory.recall import Reader
from proxy.message_kinds import name_key
from proxy.models import Repost, System
from tomori.accounts.models import HostAccount, Privacy
from tomori.discord.events import Message
from tomori.llm.calls import Endpoint, ModelError
from tomori.ops.evaluation import add_server, make_team
from tomori.sandbox.world import World
from tomori.servers.models import Server

HOST, MEMBERS, ACCOUNT = "Wren", ("Mirri", "Rowan"), "Fox"


@dataclass(frozen=True)
class Result:
    name: str
    group: str
    fault: str
    answer: str
    calls: list[str]
    is_answered: bool
    seconds: float


@transaction.atomic
def try_case(case: Case, endpoint: Endpoint) -> Result:
    server = add_server(World(), "Lantern Hall", make_team(endpoint))
    profiles, channel_id = _cast(case, server), server.channels.get(name="general").pk
    lines = [
        _line(number, said, profiles, server, channel_id) for number, said in enumerate([*case.earlier, case.says], 1)
    ]
    place, started = place_of(server.pk), time.monotonic()
    assert place
    reader = Reader(server.pk, channel_id, endpoint.payer, server.team_id, 0)
    scene = gather(place, Transcript(lines[-1], lines[:-1], None, None), reader, timezone.now())
    assert scene
    try:
        answer, calls = converse(scene, endpoint)
    except ModelError as error:
        result = Result(case.name, case.group, str(error), "", [], False, time.monotonic() - started)
    else:
        Writer(scene, Privacy.MINIMAL).run(calls)
        memories = {name: [each.text for each in profile.memories.all()] for name, profile in profiles.items()}
        fault = case.fault_in(answer, memories, [note.text for note in server.notes.all()])
        written = [f"{call.name} {call.arguments}" for call in calls]
        result = Result(case.name, case.group, fault, answer, written, True, time.monotonic() - started)
    transaction.set_rollback(True)
    return result


def _cast(case: Case, server: Server) -> dict[str, Profile]:
    ids = dict(server.members.values_list("name", "account_id"))
    system = System.objects.create(pk=uuid.uuid4(), name="Tidepool", name_key="tidepool")
    system.accounts.add(HostAccount.objects.create(pk=ids[HOST], uses_pluralkit=True))
    profiles = {name: Profile.objects.create(account_id=ids[name]) for name in (HOST, ACCOUNT)}
    for name in MEMBERS:
        member = system.members.create(pk=uuid.uuid4(), name=name, name_key=name_key(name))
        profiles[name] = Profile.objects.create(member=member)
    for name, texts in case.known.items():
        for text in texts:
            Memory.objects.create(profile=profiles[name], text=text, extent=Extent.SERVER, server_id=server.pk)
    for text in case.notes:
        server.notes.create(text=text)
    return profiles


def _line(number: int, said: Said, profiles: dict[str, Profile], server: Server, channel_id: int) -> Message:
    name, text = said
    member, account_id = profiles[name].member, profiles[name].account_id or profiles[HOST].account_id or 0
    payload = {"id": number, "guild_id": server.pk, "channel_id": channel_id, "content": text}
    if member:
        Repost.objects.create(pk=number, line_id=number, channel_id=channel_id, account_id=account_id, member=member)
        payload["webhook_id"] = 1
    return Message.from_payload(
        payload | {"author": {"id": 1 if member else account_id, "username": name}}, timezone.now()
    )

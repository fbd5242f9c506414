import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from limits import RateLimitItemPerSecond

from assistant.models import Message, Proposal, Run
from assistant.tasks import answer_question
from graphs.document.graph import read_graph
from graphs.language.events import Event
from graphs.levels.models import MemberXp
from graphs.runtime.live import Heard, fire_in_servers
from graphs.runtime.versions import reward_graph_of, save_graph
from proxy import pluralkit
from tests.support.assistant import Talk
from tests.support.chat import BOT
from tests.support.chat import chat as discord_chat
from tests.support.endpoint import proposes
from tests.support.graphs import graph, save
from tests.support.routes import our_routes
from tomori.discord.events import Member
from tomori.servers.configuration import configuration_of
from tomori.servers.models import Server, ServerMember

__all__ = ["discord_chat"]


def test_no_page_takes_more_queries_with_1000_servers_messages_and_members_than_with_10(things, api, team, owner):
    here = {"conversation_id": things["conversation_id"]}

    def grow(numbers):
        Server.objects.bulk_create(Server(pk=10**18 + each, team=team, name=f"Server {each}") for each in numbers)
        asked = Message.objects.bulk_create(Message(**here, kind="question", author=owner, text="?") for _ in numbers)
        answers = Message.objects.bulk_create(Message(**here, kind="answer", question=each) for each in asked)
        Proposal.objects.bulk_create(Proposal(message=each, graph_id=things["graph_id"]) for each in answers)
        members = [{"server_id": things["server_id"], "account_id": 10**17 + each} for each in numbers]
        ServerMember.objects.bulk_create(ServerMember(**each, name="Member") for each in members)
        MemberXp.objects.bulk_create(MemberXp(**each, xp=500) for each in members)

    def queries_for(route):
        # The first visit may fill a cache or make a row of defaults.
        api.get(path := "/" + route.format(**things)).getvalue()
        with CaptureQueriesContext(connection) as queries:
            api.get(path).getvalue()
        return len(queries)

    grow(range(10))
    few = {route: queries_for(route) for route in our_routes()}
    grow(range(10, 1000))
    assert {route: (count, many) for route, count in few.items() if (many := queries_for(route)) > count} == {}


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize(("other_servers", "most"), [(0, 64), (50, 77)])
def test_a_question_and_its_proposal_take_a_fixed_number_of_statements(llm, api, server, team, other_servers, most):
    screen = {"format": 1, "kind": "reward", "links": []}
    screen["cards"] = [{"id": "c1", "type": "level_reached", "fields": {"level": 5}}]
    for number in range(other_servers):
        other = team.servers.create(pk=10**18 + number, name=f"Server {number}")
        save_graph(reward_graph_of(other), read_graph(screen), based_on=0, by=team.owner)
    talk = Talk(api, server)

    def statements():
        llm.will(proposes([{"op": "set_fields", "card": "c1", "fields": {"level": 6}}], "Level 6."))
        with CaptureQueriesContext(connection) as queries:
            talk.send("Make it level 6", screen)
            answer_question(Run.objects.get(active=True).pk)
        return len(queries)

    # The first question fills the caches.
    statements()
    assert statements() <= most
    assert talk.finished()[-1]["proposal"]["state"] == "open"


@pytest.mark.django_db(transaction=True)
def test_answering_a_repost_takes_no_more_statements_in_a_channel_full_of_answers(discord_chat, monkeypatch):
    # Over the rate limit, a lookup is put off, and its statements would not be counted.
    monkeypatch.setattr(pluralkit, "RATE", RateLimitItemPerSecond(1000))
    chat = discord_chat
    chat.opt_in()

    def statements():
        original = chat.say("Wren", f"m: {BOT} hello")
        chat.hear()
        chat.repost(original, "Mirri")
        with CaptureQueriesContext(connection) as queries:
            chat.hear()
            chat.look_up()
            chat.answer()
        count = len(queries)
        chat.delete(original)
        chat.settle()
        return count

    # The first answer fills the caches, and makes the member's rows.
    _first, *counts = [statements() for _ in range(5)]
    assert len(chat.answered()) == 5
    # PostgreSQL takes a statement for each of the four channel locks.
    assert counts[-1] == counts[0] <= (102 if connection.vendor == "postgresql" else 98)


def test_counting_cards_takes_one_statement_a_run_and_none_for_an_event_that_matches_nothing(api, server):
    save(api, server, graph(("level_reached", {"level": 5}), *[("chance", {"percent": 99})] * 20))
    member = Member.from_row(server.members.get(name="Wren"))

    def statements(key, level):
        heard = Heard(configuration_of(server.pk), key, Event("level_up", member, {"level": level}))
        with CaptureQueriesContext(connection) as queries:
            fire_in_servers([heard])
        return [each["sql"] for each in queries]

    statements("fills the caches", 5)
    written = [sql.split()[2].strip('"') for sql in statements("matches", 5) if sql.startswith(("INSERT", "UPDATE"))]
    assert written == ["graphs_graphrun", "graphs_cardcount"]
    assert statements("matches nothing", 6) == []

from django.db import connection
from django.test.utils import CaptureQueriesContext

from assistant.models import Message, Proposal
from graphs.levels.models import MemberXp
from tests.support.routes import our_routes
from tomori.servers.models import Server, ServerMember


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

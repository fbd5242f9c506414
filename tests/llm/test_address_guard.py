import socket

import pytest

from tests.llm.scripts import sends
from tests.support.endpoint import says
from tests.support.network import PUBLIC, TEAM_URL
from tomori.llm import model_client
from tomori.llm.calls import Caller, ModelError, Prompt, PromptMessage
from tomori.llm.endpoints import endpoint_for
from tomori.llm.models import TeamEndpoint
from tomori.llm.public_addresses import is_public

PUBLIC_V6 = "2606:2800:21f:cb07::1"


@pytest.fixture(params=["chat", "list models"])
def call(request, team, network, endpoint):
    TeamEndpoint.objects.create(team=team, base_url=TEAM_URL, model="theirs")
    endpoint.otherwise = says("Hi")
    if request.param == "chat":
        return lambda: model_client.ask(
            endpoint_for(team), Prompt([PromptMessage("user", "Hi")]), Caller("chat"), seconds=20
        )
    return lambda: model_client.list_models(endpoint_for(team))


@pytest.mark.parametrize(
    "address",
    [
        *("0.0.0.0", "10.0.0.1", "100.64.0.1", "127.0.0.1", "169.254.1.1", "172.31.0.1", "192.168.0.1", "192.0.0.192"),
        *("198.18.0.1", "224.0.0.1", "255.255.255.255", "::", "::1", "fc00::1", "fe80::1%eth0", "fec0::1", "ff02::1"),
        *("::10.0.0.1", "::ffff:100.64.0.1", "64:ff9b::a00:1", "64:ff9b:1::1", "2002:a00:1::", "2001::1"),
    ],
)
def test_special_addresses_are_not_public(address):
    assert not is_public(address)


def test_the_checked_address_is_dialled_and_the_name_is_kept_for_tls(call, network):
    call()
    assert network.dialled == [(PUBLIC, "models.example", "models.example")]


@pytest.mark.parametrize("found", [["10.0.0.1"], [PUBLIC, "192.168.0.1"], ["::ffff:10.0.0.1"], []])
def test_nothing_is_dialled_if_any_answer_is_not_public(call, network, found):
    network.answers = [found]
    with pytest.raises(ModelError, match=r"public address, and models\.example is not"):
        call()
    assert network.dialled == []


def test_a_name_that_turns_private_is_caught_at_the_next_connection(call, network):
    network.answers = [[PUBLIC], ["10.0.0.1"]]
    call()
    with pytest.raises(ModelError, match="public address"):
        call()
    assert (len(network.lookups), [address for address, *_ in network.dialled]) == (2, [PUBLIC])


def test_the_next_checked_address_is_tried_when_one_is_unreachable(call, network):
    network.answers, network.unreachable = [[PUBLIC_V6, PUBLIC]], {PUBLIC_V6}
    call()
    assert [address for address, *_ in network.dialled] == [PUBLIC_V6, PUBLIC]


def test_plain_http_is_refused_however_it_was_stored(call, network):
    TeamEndpoint.objects.update(base_url="http://models.example/v1")
    with pytest.raises(ModelError, match="https://"):
        call()
    assert network.dialled == []


def test_a_redirect_leads_nowhere(call, network, endpoint):
    endpoint.models = endpoint.otherwise = sends("", 302, Location="https://inside.example/v1")
    with pytest.raises(ModelError, match="redirect"):
        call()
    assert network.lookups == ["models.example"]


def test_a_name_that_does_not_resolve_says_so(call, network):
    network.answers = [socket.gaierror("Name or service not known")]
    with pytest.raises(ModelError, match="Name or service not known"):
        call()

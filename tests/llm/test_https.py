"""A team's own endpoint over real TLS. Only the lookup and the verdict on the loopback address are stood in for."""

import datetime
import ssl

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.support.endpoint import Endpoint, says
from tests.support.people import Client
from tomori.llm import transport
from tomori.llm.models import Usage

HOST = "models.example"


def write_certificate(path):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string(f"CN={HOST}")
    now, day = datetime.datetime.now(datetime.UTC), datetime.timedelta(days=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    signed = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName(HOST)]), False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(signed.public_bytes(pem) + private)
    return path


@pytest.fixture
def https(tmp_path, monkeypatch, owner, team):
    """Saves the endpoint as its owner would, under this host name, and trusts this certificate."""
    certificate, context = write_certificate(tmp_path / "server.pem"), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate)
    endpoint = Endpoint(tls=context)
    endpoint.otherwise = says("Over TLS.")

    async def resolve(host, port):
        return ["127.0.0.1"]

    def save(host=HOST, trusted=certificate):
        monkeypatch.setattr(transport, "_tls", lambda: ssl.create_default_context(cafile=trusted))
        fields = {"base_url": f"https://{host}:{endpoint.server.server_port}/v1", "new_key": "their-key", "model": "m"}
        form = {"form": "team"} | {f"team-{name}": value for name, value in fields.items()}
        assert Client(owner).submit(f"/teams/{team.slug}/model/", **form).status_code == 302
        return endpoint

    monkeypatch.setattr(transport, "resolve", resolve)
    monkeypatch.setattr(transport, "is_public", lambda address: address == "127.0.0.1")
    yield save
    endpoint.close()


def test_a_team_is_answered_by_its_own_https_endpoint(https, talk, llm):
    endpoint = https()
    assert talk.ask()["text"] == "Over TLS."
    [headers] = endpoint.headers
    assert (headers["Authorization"], headers["Host"]) == ("Bearer their-key", f"{HOST}:{endpoint.server.server_port}")
    assert (Usage.objects.get().payer, llm.requests) == ("team", [])


@pytest.mark.parametrize("fault", ["another name", "another issuer"])
def test_the_key_is_never_sent_past_a_wrong_certificate(https, talk, tmp_path, fault):
    wrong = {"host": "other.example"} if fault == "another name" else {"trusted": write_certificate(tmp_path / "ca")}
    endpoint = https(**wrong)
    assert "certificate" in talk.ask()["text"].lower()
    assert endpoint.headers == []

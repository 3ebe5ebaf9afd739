"""Who a client is. The network's fetch is a port here, so nothing is connected to."""

import json

import pytest

from datspace_contract.registry.outside import Fetched
from support.assistant import METADATA, Assistant, register
from support.console import Browser, signed_in, texts
from support.conversations import all_rows

DOCUMENT = "https://assistant.example.org/client.json"


def serve(network, status=200, **other):
    text = json.dumps(METADATA | {"client_id": DOCUMENT} | other)
    network.ports.fetch.answer = Fetched(status, text)


def consent(network, client_id, **asked):
    return signed_in(network).get(Assistant(network, client_id).consent_path(**asked))


def test_a_client_may_be_named_by_its_document(network):
    serve(network)
    assert texts(consent(network, DOCUMENT), "dd")[:2] == ["Aide", "assistant.example.org"]
    assert Assistant(network, DOCUMENT).connect().is_admitted


def test_a_stranger_has_nothing_fetched(network):
    assistant = Assistant(network, DOCUMENT)
    assert Browser(network).get(assistant.consent_path()).status_code == 401
    assert assistant.redeem(code="guessed").status_code == 400
    assert network.ports.fetch.asked == []


@pytest.mark.parametrize(
    "url",
    [
        *(f"https://{host}/client" for host in ("localhost", "a.localhost", "printer.local")),
        *(f"https://{host}/client" for host in ("127.0.0.1", "127.1", "0x7f.0x1", "[::1]", "nas")),
        *("https://a.internal/client", "https://a.internal./client", "https://a.INTERNAL/client"),
        *("http://example.org/client", "https://example.org:8443/client", "file:///client"),
        *("https://me@example.org/client", "https://example.org\\@localhost/client"),
        *("https://example.org", "https://example.org/a/../client", "https://example.org/c#x"),
    ],
)
def test_only_a_document_on_a_public_https_host_is_fetched(network, url):
    assert consent(network, url).status_code == 400
    assert network.ports.fetch.asked == []


@pytest.mark.parametrize(
    ("served", "why"),
    [
        ({"status": 302}, "status 302"),
        ({"padding": "x" * 17_000}, "over 16 KiB"),
        ({"client_id": "https://elsewhere.example.org/client.json"}, "another client"),
        ({"token_endpoint_auth_method": "private_key_jwt"}, "a key or a secret"),
        ({"redirect_uris": "everywhere"}, "redirect_uris"),
    ],
)
def test_a_document_that_will_not_do_is_named(network, served, why):
    serve(network, **served)
    assert why in texts(consent(network, DOCUMENT), ".lede")[0]
    assert len(network.ports.fetch.asked) == 1


@pytest.mark.parametrize(
    "uris", [[], ["http://example.org/back"], ["javascript:alert(1)"], [f"{DOCUMENT}{'x' * 1200}"]]
)
def test_a_registration_needs_a_safe_and_short_way_back(network, uris):
    refused = register(network, redirect_uris=uris)
    assert (refused.status_code, refused.json()["error"]) == (400, "invalid_client_metadata")


def test_a_program_on_this_machine_may_listen_on_any_port(network):
    id = register(network, redirect_uris=["http://127.0.0.1:5000/back"]).json()["client_id"]
    assert consent(network, id, redirect_uri="http://127.0.0.1:6000/back").status_code == 200
    assert consent(network, id, redirect_uri="http://127.0.0.1:6000/other").status_code == 400


def test_registering_stores_nothing_and_is_limited(memory):
    before = all_rows(memory)
    statuses = {
        memory.http.post("/mcp/owner/register", json=METADATA).status_code for _ in range(130)
    }
    assert statuses == {201, 429} and all_rows(memory) == before
    assert Assistant(memory).connect().is_admitted


def test_a_registration_expires_unless_it_is_in_use(network):
    unused, used = Assistant(network, client_name="Unused"), Assistant(network).connect()
    for _ in range(2):
        network.pass_time(16 * 86_400)
        used.refresh().raise_for_status()
    assert consent(network, used.client_id).status_code == 200
    assert "expired" in texts(consent(network, unused.client_id), ".lede")[0]
    assert unused.redeem(code="old").json()["error"] == "invalid_client"

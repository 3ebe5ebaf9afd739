"""Signing an assistant in, and each way in which that is refused."""

import copy

import pytest

from support.assistant import REDIRECT, Assistant, sent_back
from support.calls import in_parallel, rpc
from support.console import Browser, form_of, signed_in, texts
from support.conversations import all_rows
from support.network import DEPLOYER, OWNER, bearer

DAY = 86_400


def refusal(reply):
    return reply.status_code, reply.json()["error"]


def test_a_client_finds_its_way_from_the_401(network):
    refused = network.http.post("/mcp/owner", json=rpc("tools/list"))
    metadata = f"{network.url}/.well-known/oauth-protected-resource/mcp/owner"
    assert refused.status_code == 401
    assert refused.headers["www-authenticate"] == (
        f'Bearer resource_metadata="{metadata}", scope="inbox insights"'
    )
    resource = network.http.get(metadata).json()
    issuer = network.http.get("/.well-known/oauth-authorization-server/mcp/owner").json()
    assert resource["resource"] == f"{network.url}/mcp/owner"
    assert resource["authorization_servers"] == [issuer["issuer"]]
    assert issuer["code_challenge_methods_supported"] == ["S256"]


def test_consent_names_the_client_as_text_and_never_ticks_send(network):
    assistant, owner = Assistant(network, client_name="<b>Aide\u202e</b>"), signed_in(network)
    page = owner.get(assistant.consent_path(scope="inbox send"))
    assert texts(page, "dd") == ["<b>Aide</b>", f"assistant.example.org{REDIRECT}"]
    assert form_of(page, "Allow")[1]["scope"] == ["inbox"]
    back = sent_back(owner.press(page, "Allow"))
    assert str(back).startswith(f"{REDIRECT}?code=")
    assert (back.params["state"], back.params["iss"]) == ("a&b", assistant.resource)


def test_consent_waits_behind_the_sign_in(network):
    browser = Browser(network)
    page = browser.get(Assistant(network).consent_path())
    assert page.status_code == 401
    page = browser.press(page, "Sign in", token=network.settings["OWNER_TOKEN"])
    assert texts(page, "h1") == ["Connect an assistant"]


def test_a_refusal_and_an_empty_consent_give_no_code(network):
    owner = signed_in(network)
    page = owner.get(Assistant(network).consent_path())
    assert "Nothing is ticked" in texts(owner.press(page, "Allow", scope=[]), ".refusal")[0]
    assert sent_back(owner.press(page, "Refuse")).params["error"] == "access_denied"
    assert network.query("Inbox", "SELECT * FROM assistants") == []


@pytest.mark.parametrize(
    "asked",
    [
        {"redirect_uri": "https://elsewhere.example.org/callback"},
        {"redirect_uri": f"{REDIRECT}/more"},
        {"code_challenge_method": "plain"},
        {"code_challenge_method": None},
        {"code_challenge": None},
        {"response_type": "token"},
        {"resource": "https://elsewhere.example.org/mcp/owner"},
        {"client_id": "made.up"},
        {"client_id": None},
    ],
    ids=str,
)
def test_a_bad_request_for_consent_is_refused_and_not_redirected(network, asked):
    owner, path = signed_in(network), Assistant(network).consent_path(**asked)
    for page in owner.get(path), owner.post(path, answer="allow", scope="inbox"):
        assert page.status_code == 400 and "refresh" not in page.headers
    assert network.query("Inbox", "SELECT * FROM assistants") == []


@pytest.mark.parametrize("site", ["cross-site", "same-site"])
def test_consent_from_another_origin_is_refused(network, site):
    owner = signed_in(network)
    page = owner.get(Assistant(network).consent_path())
    owner.headers["sec-fetch-site"] = site
    assert owner.press(page, "Allow").status_code == 403
    assert network.query("Inbox", "SELECT * FROM assistants") == []


@pytest.mark.parametrize(
    ("other", "error"),
    [
        ({"code_verifier": "x" * 43}, "invalid_grant"),
        ({"code_verifier": ""}, "invalid_grant"),
        ({"redirect_uri": f"{REDIRECT}/more"}, "invalid_request"),
        ({"resource": "https://elsewhere.example.org/mcp/owner"}, "invalid_target"),
        ({"client_id": "https://elsewhere.example.org/client"}, "invalid_grant"),
        ({"code": "guessed"}, "invalid_grant"),
        (
            {"grant_type": ["authorization_code", "refresh_token"], "refresh_token": "x"},
            "invalid_request",
        ),
        ({"grant_type": "client_credentials"}, "unsupported_grant_type"),
    ],
    ids=str,
)
def test_a_code_is_only_for_the_request_that_it_answered(network, other, error):
    assistant = Assistant(network).be_allowed()
    assert refusal(assistant.redeem(**other)) == (400, error)
    assert assistant.redeem().is_success


def test_a_reused_code_is_refused_and_ends_what_it_gave(network):
    assistant = Assistant(network).connect()
    assert refusal(assistant.redeem()) == (400, "invalid_grant")
    assert not assistant.is_admitted


def test_a_code_expires(network):
    assistant = Assistant(network).be_allowed()
    network.pass_time(300)
    assert refusal(assistant.redeem()) == (400, "invalid_grant")


def test_tokens_are_short_and_rotate(network):
    assistant = Assistant(network).connect()
    before = copy.copy(assistant)
    network.pass_time(3600)
    assert 'error="invalid_token"' in assistant.post(rpc("ping")).headers["www-authenticate"]
    renewed = assistant.refresh(scope="inbox send")
    assert (renewed.json()["scope"], renewed.headers["cache-control"]) == ("inbox", "no-store")
    assert assistant.is_admitted and not before.is_admitted
    network.pass_time(30 * DAY)
    assert not assistant.refresh().is_success


def test_a_reused_refresh_token_is_refused_and_ends_the_assistant(network):
    assistant = Assistant(network).connect()
    thief = copy.copy(assistant)
    assistant.refresh().raise_for_status()
    assert refusal(thief.refresh()) == (400, "invalid_grant")
    assert assistant.is_admitted  # So soon, it may be another window of the same program.
    network.pass_time(10)
    assert refusal(thief.refresh()) == (400, "invalid_grant")
    assert not assistant.is_admitted and not assistant.refresh().is_success


def test_of_many_exchanges_at_once_one_is_answered(network):
    assistant = Assistant(network).be_allowed()
    assert sum(in_parallel(8, lambda _: assistant.redeem().is_success)) == 1


def test_a_token_opens_no_other_resource(network):
    assistant = Assistant(network).connect()
    token = bearer(assistant.tokens["access_token"])
    assert assistant.post(rpc("ping"), "http://ai.localhost:8787/mcp/owner").status_code == 401
    assert network.http.get("/admin/conversations", headers=token).status_code == 401
    assert "list_conversations" not in assistant.post(rpc("tools/list"), "/mcp").text


def test_nothing_but_an_access_token_or_owner_token_is_admitted(network):
    assistant = Assistant(network).connect()
    others = assistant.code, assistant.tokens["refresh_token"], network.mint("search")["token"]
    statuses = [
        network.http.post("/mcp/owner", json=rpc("ping"), headers=headers).status_code
        for headers in (OWNER, DEPLOYER, *map(bearer, others))
    ]
    assert statuses == [200, 401, 401, 401, 401]


def test_the_command_and_the_console_end_an_assistant_at_once(network, run):
    first = Assistant(network, client_name="First").connect()
    second = Assistant(network, client_name="Second").connect("inbox", "send")
    newest, oldest = run("assistant", "list").out.splitlines()
    assert newest.split()[1:4] == ["Second", "assistant.example.org", "inbox,send"]
    run("assistant", "revoke", oldest[:9])
    assert (first.is_admitted, second.is_admitted) == (False, True)
    owner = signed_in(network)
    owner.press(owner.get("/console/assistants"), "Revoke")
    assert not second.is_admitted and refusal(second.refresh()) == (400, "invalid_grant")


def test_a_code_that_a_lost_phone_kept_can_be_revoked(network, run):
    assistant = Assistant(network).be_allowed("send")
    [session] = network.owner("GET", "/admin/sessions")["sessions"]
    assert "the assistant Aide" in run("session", "revoke", session["id"]).out
    run("session", "revoke", "--all", session["id"])
    assert refusal(assistant.redeem()) == (400, "invalid_grant")


def test_a_new_owner_token_ends_them_all_for_good(network):
    assistant, old = Assistant(network).connect(), network.settings["OWNER_TOKEN"]
    for token in "n" * 64, old:
        network.settings["OWNER_TOKEN"] = token
        network.restart()
        assert not assistant.is_admitted and not assistant.refresh().is_success


def test_only_hashes_are_stored_and_no_export_has_them(network, run, tmp_path):
    assistant = Assistant(network).connect()
    family, _, rest = assistant.tokens["refresh_token"].partition(".")
    stored = all_rows(network)
    for secret in assistant.code, assistant.tokens["access_token"], family, rest:
        assert secret.lower() not in stored
    run("export", tmp_path / "all.jsonl")
    [(hashed,)] = network.query("Inbox", "SELECT access FROM assistants")
    assert hashed not in (tmp_path / "all.jsonl").read_text()

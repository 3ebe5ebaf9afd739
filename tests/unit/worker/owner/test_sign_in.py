import pytest

from datspace_ai.web.cookies import SESSION_COOKIE
from datspace_contract.owner.console import LINK_SECONDS, SESSION_SECONDS
from support.console import Browser, code_of, sign_in_link, signed_in, texts
from support.network import SECRETS, bearer

TOKEN = SECRETS["OWNER_TOKEN"]


def test_a_screen_asks_for_the_token_and_then_opens(memory):
    browser = Browser(memory)
    asked = browser.get("/console/health?a=1")
    assert asked.status_code == 401
    assert 'autocomplete="current-password"' in asked.text
    opened = browser.post("/console/sign-in", token=f" {TOKEN}\n", next="/console/health?a=1")
    assert (opened.url.raw_path, texts(opened, "h1")) == (b"/console/health?a=1", ["Health"])
    assert texts(opened, "nav [aria-current]") == ["Health"]
    assert opened.headers["cache-control"] == "no-store"


def test_the_cookie_is_private_and_only_its_hash_is_stored(memory):
    reply = memory.http.post("/console/sign-in", data={"token": TOKEN})
    pair, *attributes = reply.headers["set-cookie"].split("; ")
    assert {"HttpOnly", "Secure", "SameSite=Strict", "Path=/"} < set(attributes)
    stored = "\n".join(memory.sql("Inbox").iterdump())
    assert "ses_" in stored
    assert pair.removeprefix(f"{SESSION_COOKIE}=") not in stored
    assert TOKEN not in stored


@pytest.mark.parametrize("token", ["", "wrong", SECRETS["DEPLOY_TOKEN"], "é\x00"])
def test_no_other_text_signs_in(memory, token):
    browser = Browser(memory)
    refused = browser.post("/console/sign-in", token=token)
    assert (refused.status_code, browser.cookies) == (401, {})
    assert "not this network's OWNER_TOKEN" in texts(refused, "[role=alert]")[0]


def test_guesses_at_the_form_are_limited(memory):
    browser = Browser(memory)
    statuses = [browser.post("/console/sign-in", token=str(n)).status_code for n in range(121)]
    assert statuses == [401] * 120 + [429]
    assert browser.post("/console/sign-in", token=TOKEN).status_code == 429


def test_without_an_owners_token_the_console_says_so_and_stays_shut(memory):
    browser = signed_in(memory)
    del memory.settings["OWNER_TOKEN"]
    assert "has no OWNER_TOKEN" in texts(browser.get("/console"), ".lede")[0]
    assert browser.post("/console/sign-in", token="").status_code == 401


def test_signing_in_needs_no_database(memory):
    memory.ports.database.is_bound = False
    assert signed_in(memory).get("/console/health").status_code == 200


def test_a_link_survives_a_preview_and_works_once(memory):
    link, first, second = sign_in_link(memory), Browser(memory), Browser(memory)
    assert code_of(link) in first.get(link).text
    assert not first.is_signed_in
    first.post("/console/sign-in", code=code_of(link))
    refused = second.post("/console/sign-in", code=code_of(link))
    assert (first.is_signed_in, second.is_signed_in) == (True, False)
    assert "This link was used" in texts(refused, "[role=alert]")[0]


def test_a_link_expires_and_is_no_cookie(memory):
    code, browser = code_of(sign_in_link(memory)), Browser(memory)
    browser.cookies[SESSION_COOKIE] = code
    assert not browser.is_signed_in
    memory.pass_time(LINK_SECONDS)
    assert browser.post("/console/sign-in", code=code).status_code == 401


def test_a_session_expires_however_much_it_is_used(memory):
    browser = signed_in(memory)
    memory.pass_time(SESSION_SECONDS - 1)
    assert browser.is_signed_in
    memory.pass_time(1)
    assert not browser.is_signed_in


def test_a_new_owners_token_ends_every_session_and_link_for_good(memory):
    browser, code = signed_in(memory), code_of(sign_in_link(memory))
    for token in ("another", TOKEN):
        memory.settings["OWNER_TOKEN"] = token
        assert not browser.is_signed_in
        assert Browser(memory).post("/console/sign-in", code=code).status_code == 401


def test_signing_out_ends_the_session_for_a_copy_of_its_cookie_too(memory):
    browser, copy = signed_in(memory), Browser(memory)
    copy.cookies = dict(browser.cookies)
    assert texts(browser.post("/console/sign-out"), "h1") == ["Sign in"]
    assert (browser.cookies, copy.is_signed_in) == ({}, False)


def test_a_session_holds_on_its_own_host_alone(memory):
    browser = signed_in(memory)
    assert browser.get("http://fm.localhost:8787/console").status_code == 401


@pytest.mark.parametrize(
    "next", ["//example.org", "/\\example.org", "https://example.org", "/\r\n"]
)
def test_a_sign_in_leads_to_no_other_host(memory, next):
    reply = memory.http.post("/console/sign-in", data={"token": TOKEN, "next": next})
    assert reply.headers["location"] == "/console"


def test_the_token_is_not_asked_for_over_plain_http(memory):
    for path in ("/console/sign-in", "/console/health"):
        reply = memory.http.get(f"http://example.org{path}")
        assert reply.headers["location"] == f"https://example.org{path}"


def test_a_link_from_another_site_offers_to_go_on(memory):
    browser = signed_in(memory)
    browser.headers["sec-fetch-site"] = "cross-site"
    reply = browser.get("/console/health")
    assert (reply.status_code, texts(reply, "a.button")) == (401, ["Go on, if you are signed in"])


def test_a_cookie_is_no_authority_at_a_tool_or_at_mcp(memory):
    browser = signed_in(memory)
    assert "x-datspace-receipt" not in browser.get("/api/graph").headers
    call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "get_graph"}}
    memory.http.post("/mcp", json=call, headers=browser.cookie).raise_for_status()
    assert memory.owner("GET", "/admin/invocations")["invocations"] == []
    as_bearer = bearer(browser.cookies[SESSION_COOKIE])
    assert memory.http.get("/admin/tokens", headers=as_bearer).status_code == 401


@pytest.mark.parametrize(
    ("body", "media_type", "status"),
    [
        (b"token=%FF", "application/x-www-form-urlencoded", 400),
        (b"a=1&" * 501, "application/x-www-form-urlencoded", 400),
        (b"a" * (256 * 1024 + 1), "application/x-www-form-urlencoded", 413),
        (b"{}", "application/json", 415),
    ],
    ids=["not UTF-8", "many fields", "large", "JSON"],
)
def test_a_form_that_cannot_be_read_is_refused_with_a_page(memory, body, media_type, status):
    reply = memory.http.post("/console/sign-in", content=body, headers={"content-type": media_type})
    assert (reply.status_code, texts(reply, "h1")) == (status, ["That was refused"])


def test_a_value_stays_text(memory):
    reply = Browser(memory).get('/console/sign-in?code="><b>%25slot:title%25')
    assert texts(reply, "b") == []
    assert "%slot:title%" in reply.text


def test_with_no_web_worker_a_screen_gives_the_error_envelope(memory):
    browser = signed_in(memory)
    memory.ports.pages.is_down = True
    reply = browser.get("/console/health")
    assert (reply.status_code, reply.json()["error"]["code"]) == (503, "internal")

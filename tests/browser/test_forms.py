"""Each form of the console and the contact page, as people mistreat it, in Chromium and workerd."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from support import example
from support.browser import PHONE, axe_violations, scrolls_sideways
from support.calls import in_parallel
from support.console import sign_in_link, signed_in, texts
from support.conversations import ADA, reply, send
from support.every_form import FORMS, conversation, lost_phone, new_address, work_done
from support.network import ROOT, SECRETS, Network, lend_tools, new_client

pytestmark = pytest.mark.slow
# What needs no session.
VISITORS = "contact", "follow_up", "check_for_a_reply", "senders_erasure"
SIGNED_OUT = *VISITORS, "sign_in_by_token", "sign_in_by_link"


@pytest.fixture(scope="module")
def network(tmp_path_factory):
    project = example.write_project(tmp_path_factory.mktemp("project"))
    settings = project.root / "content" / "site.toml"
    settings.write_text(f"unanswered = true\n{settings.read_text()}")
    running = Network(tmp_path_factory.mktemp("forms"), project=lend_tools(project.root))
    with running.stand_in("AI", ROOT / "tests/support/reviewer_stand_in.js"):
        running.deploy()
        yield running


@pytest.fixture
def phone(visit, network):
    def open(name="", has_script=True):
        visit.expect_error("status of 4")
        page = visit(
            viewport=PHONE, java_script_enabled=has_script, extra_http_headers=new_client()
        )
        page.has_script = has_script
        if name not in SIGNED_OUT:
            page.goto(sign_in_link(network))
            press(page, "Sign in")
        return page

    return open


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name).first.click()


def assert_done_once(form, page, network, before):
    expect(page.locator("body")).to_contain_text(form.gives)
    expect(page.locator(".refusal")).to_have_count(0)
    changes = [abs(now - then) for now, then in zip(work_done(network), before, strict=True)]
    assert sum(changes) == form.work


def test_the_table_has_every_form(phone, network):
    page, posted = phone(), set()
    for name, make in FORMS.items():
        page = phone(name) if name in SIGNED_OUT or name == "sign_out" else page
        button = make(network).fill_in(page, network)
        action = button.evaluate("b => b.getAttribute('formaction') ?? b.form.action")
        posted.add(network_route(urlsplit(action).path))
    routes = example.CONTENT.network.routes.routes
    # The studio's are posted by its script, and tested with it.
    forms = {r.path for r in routes if r.method == "POST" and r.is_page and "studio" not in r.path}
    assert posted == forms


def network_route(path):
    return example.CONTENT.network.routes.find("POST", path).path


@pytest.mark.parametrize("name", FORMS)
def test_with_no_javascript(phone, network, name):
    page, form = phone(name, has_script=False), FORMS[name](network)
    button, before = form.fill_in(page, network), work_done(network)
    with page.expect_navigation():
        button.click()
    assert_done_once(form, page, network, before)


@pytest.mark.parametrize("name", FORMS)
def test_sent_twice(phone, network, name):
    """As on a double tap: the first request arrives, and the browser never sees its answer."""
    page, form = phone(name), FORMS[name](network)
    button, before = form.fill_in(page, network), work_done(network)

    def send_and_drop(route):
        sent = route.request
        network.http.post(sent.url, content=sent.post_data_buffer, headers=sent.all_headers())
        network.http.cookies.clear()
        route.abort("aborted")

    page.route(re.compile("/(console|contact)"), send_and_drop, times=1)
    with page.expect_event("requestfailed"):
        button.evaluate("button => button.click()")
    with page.expect_navigation():
        button.click()
    assert_done_once(form, page, network, before)


@pytest.mark.parametrize("name", ["sign_in_by_link", "mint", "share", "erase", "contact"])
@pytest.mark.parametrize("gap_ms", [2, 10, 40])
def test_tapped_again_while_the_first_tap_is_at_work(phone, network, name, gap_ms):
    page, form = phone(name), FORMS[name](network)
    button, before = form.fill_in(page, network), work_done(network)
    button.evaluate("(b, gap) => { b.click(); setTimeout(() => b.click(), gap) }", gap_ms)
    assert_done_once(form, page, network, before)


@pytest.mark.parametrize("name", [name for name in FORMS if name not in (*SIGNED_OUT, "sign_out")])
def test_sent_after_its_session_ended(phone, network, name):
    page = phone(name)
    session = network.owner("GET", "/admin/sessions")["sessions"][0]["id"]
    form = FORMS[name](network)
    button, screen = form.fill_in(page, network), page.url
    network.owner("DELETE", f"/admin/sessions/{session}")
    before = work_done(network)
    with page.expect_navigation():
        button.click()
    assert work_done(network) == before
    page.get_by_label("Owner’s token").fill(SECRETS["OWNER_TOKEN"])
    press(page, "Sign in")
    expect(page).to_have_url(screen)
    expect(page.locator("body")).to_contain_text("You were signed out, so nothing was done.")
    for field, text in form.typed.items():
        expect(page.locator(f"[name={field}]:visible")).to_have_value(text)
    page.locator("details").evaluate_all("all => all.forEach(one => { one.open = true })")
    before = work_done(network)
    with page.expect_navigation():
        button.click()
    assert_done_once(form, page, network, before)


def test_of_many_taps_at_once_each_is_shown_the_one_token(network):
    owner = signed_in(network)
    page = owner.get("/console/tokens")
    pages = in_parallel(12, lambda _: owner.press(page, "Mint", label="At once"))
    minted = [each["label"] for each in network.owner("GET", "/admin/tokens")["tokens"]]
    assert len({texts(each, "code")[0] for each in pages}) == minted.count("At once") == 1


def test_signing_out_of_a_session_that_has_ended(phone, network):
    page = phone()
    button = FORMS["sign_out"](network).fill_in(page, network)
    session = network.owner("GET", "/admin/sessions")["sessions"][0]["id"]
    network.owner("DELETE", f"/admin/sessions/{session}")
    button.click()
    expect(page).to_have_url(f"{network.url}/console/sign-in")


def test_a_follow_up_after_a_reply_is_shown_as_waiting(phone, network):
    page, address = phone(), new_address()
    sent = send(network, name="Follows Up", reply_to=address)
    reply(network, sent, mail=False)
    tag = page.locator("li", has_text="Follows Up").locator(".tag")
    page.reload()
    expect(tag).to_have_text("Replied")
    send(network, key=sent["key"], reply_to=address, body="And then?")
    page.goto(f"{network.url}/console/inbox/{sent['id']}")
    page.goto(f"{network.url}/console/inbox")
    expect(tag).to_have_text("Waiting")


def look(page, path):
    page.screenshot(path=path, full_page=True)
    assert (axe_violations(page), scrolls_sideways(page)) == ([], False)


def test_ending_a_lost_phone_offers_to_revoke_what_it_made(phone, network, tmp_path):
    page, lost = phone(), lost_phone(network)
    token = network.owner("GET", "/admin/tokens")["tokens"][0]["id"]
    page.goto(f"{network.url}/console/sessions")
    press(page, f"Revoke {lost}")
    expect(page.locator(".rows .meta")).to_have_text([token])
    look(page, tmp_path / "made.png")
    press(page, "Revoke these")
    assert network.owner("GET", "/admin/tokens")["tokens"][0]["state"] == "revoked"


def test_a_ban_is_told_in_a_persons_words_and_can_be_lifted(phone, network, tmp_path):
    owner, visitor = phone(), phone("contact")
    owner.goto(network.url + conversation(network))
    address = owner.locator("h1 + .meta bdi").inner_text()
    owner.get_by_text("Ban…").click()
    press(owner, "Ban this address")
    form = FORMS["contact"](network)
    form.typed = {"reply_to": address, "body": ADA["name"]}
    form.fill_in(visitor, network).click()
    expect(visitor.locator(".refusal")).to_have_text(
        "No messages are taken from this email address. Do not send it again."
    )
    look(visitor, tmp_path / "refused.png")
    owner.get_by_role("link", name="Banned").click()
    look(owner, tmp_path / "bans.png")
    press(owner, f"Lift the ban on {address}")
    press(visitor, "Send")
    expect(visitor.get_by_role("status")).to_have_text("Sent.")


@pytest.mark.parametrize(
    "name", ["contact", "follow_up", "reply", "mint", "repair", "queue_a_review"]
)
def test_what_was_typed_is_there_after_a_link_and_back(phone, network, name):
    page, form = phone(name), FORMS[name](network)
    form.fill_in(page, network)
    with page.expect_navigation():
        page.locator("header a").first.click()
    page.go_back()
    for field, text in form.typed.items():
        expect(page.locator(f"[name={field}]:not([type=hidden])")).to_have_value(text)


def test_a_senders_draft_outlives_a_reload(phone, network):
    page = phone("follow_up")
    FORMS["follow_up"](network).fill_in(page, network)
    page.reload()
    expect(page.get_by_label("Write again")).to_have_value("And another thing")


def test_consent_from_another_sites_link_needs_no_second_sign_in(phone, network):
    page, form = phone(), FORMS["consent"](network)
    page.goto(f"http://127.0.0.1:{network.port}/about")
    page.evaluate("address => { location.href = address }", network.url + form.address)
    page.get_by_role("link", name="Go on").click()
    press(page, "Allow")
    page.wait_for_url(re.compile("/about.*code="))

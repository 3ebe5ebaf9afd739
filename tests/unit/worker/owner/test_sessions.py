"""`datspace console`, and listing and ending sessions."""

import re

import segno
from selectolax.lexbor import LexborHTMLParser

from support.console import Browser, code_of, signed_in, texts

IPHONE = {"user-agent": "Mozilla/5.0 (iPhone; CPU iPhone OS 18_0) Version/18.0 Safari/604.1"}
HALVES = {" ": (1, 1), "▀": (0, 1), "▄": (1, 0), "█": (0, 0)}


def test_the_command_prints_a_link_that_signs_in_and_its_qr_code(network, run):
    done, browser = run("console"), Browser(network)
    link = done.out.strip()
    browser.post("/console/sign-in", code=code_of(link))
    assert browser.is_signed_in
    drawn = re.findall("^[ ▀▄█]+$", done.err, re.MULTILINE)
    modules = [tuple(HALVES[cell][half] for cell in line) for line in drawn for half in (0, 1)]
    assert modules[:-1] == list(segno.make_qr(link).matrix_iter())


def test_a_session_is_listed_and_revoked_by_the_start_of_its_id(network, run):
    laptop, phone = signed_in(network), signed_in(network, **IPHONE)
    (id,) = re.findall(r"ses_(\w+) +Safari on iPhone", run("session", "list").out)
    run("session", "revoke", id[:3], code=2)
    assert run("session", "revoke", id[:8]).out == f"ses_{id} is signed out.\n"
    assert (laptop.is_signed_in, phone.is_signed_in) == (True, False)
    assert "There is no session" in run("session", "revoke", id, code=1).err


def test_one_browser_signs_another_out(network):
    laptop, phone = signed_in(network), signed_in(network, **IPHONE)
    screen = laptop.get("/console/sessions")
    assert sorted(texts(screen, ".rows h2")) == ["A browser this one", "Safari on iPhone"]
    action = LexborHTMLParser(screen.text).css_first("form[action$=revoke]").attributes["action"]
    assert texts(laptop.post(action), ".rows h2") == ["A browser this one"]
    assert not phone.is_signed_in


def test_the_command_has_the_findings_of_the_health_screen(network, run):
    findings = network.owner("GET", "/admin/health")["findings"]
    printed = run("health").out
    names = {finding["name"] for finding in findings}
    assert names >= {"Ledger", "Witnesses", "Messages", "Receipts", "Workers AI", "Rate limits"}
    for finding in findings:
        assert re.search(rf"^{finding['state']} +{re.escape(finding['name'])}:", printed, re.M)


def test_health_says_how_to_get_a_model_locally_too(run):
    assert "datspace dev --ai" in " ".join(run("health").out.split())

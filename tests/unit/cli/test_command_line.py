"""Exit codes, safe output and the rules for tokens, against servers that misbehave."""

import os
import pty
import socket
import subprocess
from importlib.metadata import version

import httpx
import pytest

from datspace_cli import Client, Failure
from datspace_cli.client import connection
from datspace_cli.options import own_address
from datspace_cli.project.project import Project
from datspace_cli.project.starter import write_starter
from support.command import COMMAND, NOWHERE, edit, refusal, stub

HOSTILE = "a\x1b]0;title\x07\x1b[2J\x9b31m\r\u202e\ud800z"
STATION = {"slug": "a", "title": "A", "frequency": 101, "domain": ".io", "status": "unlit"}
DIAL = {"stations": [STATION | {"summary": "Soon.", "newField": 1}]}
WITH_A_TOKEN = [["inbox"], ["inbox", "--delete", "1"], ["export"], ["ls", "--token", "t"]]


@pytest.mark.parametrize("words", [[], ["help"], ["-h"], ["--help"], ["help", "deploy"]])
def test_help(datspace, words):
    ran = datspace(*words)
    assert ran.code == 0 and "Usage" in ran.out and "deploy" in ran.out


def test_what_needs_no_network(datspace):
    assert datspace("-v").out == datspace("--version").out == f"{version('datspace')}\n"
    assert list(datspace("hewitt", "--json").json) == ["citation", "text"]
    assert "1973" in datspace("hewitt").out
    typing = {"COMP_WORDS": "datspace ledger --type de", "COMP_CWORD": "3"}
    assert datspace(_DATSPACE_COMPLETE="complete_bash", **typing).out.split() == ["deploy"]


@pytest.mark.parametrize(
    "words",
    [
        ["dance"],
        ["ls", "--loud"],
        ["show"],
        ["search", " "],
        ["transmit", "--body", "Hello"],
        ["transmit", "--reply-to", "a@example.com", "--body", ""],
        ["ls", "--api", "localhost:8787"],
        ["ls", "--api", "http://localhost:port"],
        ["deploy", "--commit", "main"],
        ["verify", "no-such-file"],
    ],
)
def test_a_wrong_command_line_exits_2(datspace, words):
    ran = datspace(*words)
    assert (ran.code, ran.out) == (2, "") and ran.err


@pytest.mark.parametrize(
    "reply",
    ["<html>", "[" * 100_000, [], {"stations": 7}, {"error": "x"}, (502, {}, {}), None],
    ids=lambda reply: str(reply)[:16],
)
def test_a_useless_reply_exits_1(datspace, reply):
    with stub(lambda asked: reply) as server:
        ran = datspace("ls", "--api", server.url)
    assert (ran.code, ran.out) == (1, "") and server.url in ran.err


def test_no_server_and_a_silent_one_exit_1(datspace):
    assert "Cannot reach" in datspace("ls", "--api", NOWHERE).err
    with socket.create_server(("127.0.0.1", 0)) as silent:
        api = f"http://127.0.0.1:{silent.getsockname()[1]}"
        ran = datspace("ls", "--api", api, DATSPACE_TIMEOUT="0.1")
    assert ran.code == 1 and "did not answer" in ran.err


def test_a_dropped_message_is_sent_again_under_the_same_key(datspace):
    replies = iter([None, {"id": "m1", "at": "now"}])
    with stub(lambda asked: next(replies)) as server:
        ran = datspace("transmit", "--reply-to=a@example.com", "--body=Hi", "--api", server.url)
    first, second = (asked.headers["idempotency-key"] for asked in server.asked)
    assert ran.out == "m1\n" and first == second


def test_nothing_from_a_server_drives_the_terminal(datspace):
    text = HOSTILE.removesuffix("\ud800z")
    event = {"seq": 1, "at": text, "type": text, "data": {text: text}}
    message = dict.fromkeys(["id", "at", "name", "reply_to", "surface"], text)
    mail = {"status": "failed", "attempts": 1, "error": text}
    reply = {
        "stations": [STATION | {"title": f"{text}\nforged row", "summary": text}],
        "hits": [{"slug": "a", "title": text, "snippet": text}],
        "events": [event | {"prevHash": "0" * 64, "hash": "0" * 64}],
        "messages": [message | {"body": f"{text}\nforged", "delivery": mail}],
        "other": HOSTILE,
    }
    error = {"error": {"code": "internal", "message": HOSTILE, "fix": HOSTILE}}
    receipt = {"x-datspace-receipt": "inv_1\x9b"}
    commands = [["ls"], ["search", "a"], ["ledger"], ["inbox"], ["graph"], ["profile"]]
    with stub(lambda a: (200, error if "profile" in a.path else reply, receipt)) as server:
        for words in commands:
            ran = datspace(*words, "--api", server.url, OWNER_TOKEN="t")
            shown = ran.out + ran.err
            assert "a\\u001b]0" in shown and "receipt inv_1" in ran.err
            assert shown.replace("\n", "").isprintable() and "\nforged" not in shown
        assert datspace("ls", "--json", "--api", server.url).json == reply


def test_an_unlit_station_is_marked_and_new_fields_are_passed_over(datspace):
    with stub(lambda asked: DIAL) as server:
        assert datspace("ls", "--api", server.url).out == "101.0  A  .io  (unlit) Soon.\n"


@pytest.mark.parametrize(("no_color", "is_bold"), [("", True), ("1", False)])
def test_bold_needs_a_terminal_without_no_color(no_color, is_bold):
    screen, terminal = pty.openpty()
    environment = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    subprocess.run([*COMMAND, "hewitt"], stdout=terminal, env=environment, check=True)
    assert (b"\x1b[1m" in os.read(screen, 4096)) == is_bold


@pytest.mark.parametrize("words", WITH_A_TOKEN)
def test_no_token_goes_to_the_default_address(datspace, monkeypatch, words):
    with stub(lambda asked: DIAL) as default:
        monkeypatch.setattr(connection, "DEFAULT_API", default.url)
        ran = datspace(*words, DATSPACE_API=None, OWNER_TOKEN="t")
        assert ran.code == 2 and "--api" in ran.err and default.asked == []
        with pytest.raises(Failure):
            Client(token="t")
        assert datspace("ls", DATSPACE_API=None, OWNER_TOKEN="t").code == 0
    assert "authorization" not in default.asked[0].headers


@pytest.mark.parametrize("words", WITH_A_TOKEN)
def test_a_token_follows_no_redirect(datspace, words):
    with (
        stub(lambda asked: DIAL) as elsewhere,
        stub(lambda asked: (307, "", {"location": elsewhere.url + asked.path})) as server,
    ):
        ran = datspace(*words, "--api", server.url, OWNER_TOKEN="t")
        assert ran.code == 1 and "redirects" in ran.err and elsewhere.asked == []
        assert server.asked[0].headers["authorization"] == "Bearer t"
        assert datspace("ls", "--api", server.url).code == 0


@pytest.mark.parametrize("host", ["example.test", "localhost.example.test", "127.0.0.1.test"])
def test_a_token_needs_https_or_loopback(host):
    with pytest.raises(Failure, match="HTTPS or loopback"):
        Client(f"http://{host}", token="t")
    Client(f"https://{host}", token="t").close()


def test_a_project_gives_its_address_and_keeps_its_local_secrets_local(datspace, tmp_path):
    write_starter(tmp_path, "example", "example.test", ["io"])
    (tmp_path / ".datspace/state").mkdir(parents=True)
    (tmp_path / ".datspace/state/secrets.env").write_text("OWNER_TOKEN=local\n")
    assert own_address(None) == "https://example.test"
    assert "Set OWNER_TOKEN" in datspace("export", DATSPACE_API=None).err
    with stub(lambda asked: {"messages": []}) as server:
        assert datspace("inbox", "--api", server.url).out == "No messages.\n"
    assert server.asked[0].headers["authorization"] == "Bearer local"


def test_a_local_network_is_given_the_token_of_the_data_that_it_serves(datspace, tmp_path):
    write_starter(tmp_path, "example", None, ["io"])
    with stub(lambda asked: {"messages": []}) as one, stub(lambda asked: {"messages": []}) as two:
        for server, name in ((one, "earlier"), (one, "a"), (two, "b")):
            (tmp_path / name).mkdir()
            (tmp_path / name / "secrets.env").write_text(f"OWNER_TOKEN={name}\n")
            Project(tmp_path).keep_state(server.server_port, tmp_path / name)
        for server, name in ((one, "a"), (two, "b")):
            assert datspace("inbox", "--api", server.url).code == 0
            assert server.asked[0].headers["authorization"] == f"Bearer {name}"


READERS = [["search", "tide"], ["verify"], ["watch"], ["cite", "cv"], ["rule", "verify"]]
READERS += [["transmit", "--reply-to=a@example.com", "--body=Hi"], ["reading-time"]]


@pytest.fixture
def asked(monkeypatch):
    """The hosts of the requests that were made. None is sent."""
    hosts = set()

    def refuse(self, request, **how):
        hosts.add(request.url.host)
        raise httpx.ConnectError("not sent")

    monkeypatch.setattr(httpx.Client, "send", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: pytest.fail("a name was sought"))
    monkeypatch.setattr(connection, "DEFAULT_API", "https://default.test")
    monkeypatch.delenv("DATSPACE_API")
    return hosts


@pytest.mark.parametrize("words", [*READERS, ["check"], ["ls", "--api="]], ids=" ".join)
def test_in_a_project_a_reader_asks_its_network(datspace, asked, tmp_path, monkeypatch, words):
    write_starter(tmp_path, "example", "example.test", ["io"])
    edit(tmp_path / "content/site.toml", "[domains]", '[params]\nmotto = "Mine"\n[domains]')
    monkeypatch.chdir(tmp_path / "content/stations")
    datspace(*words)
    assert asked == {"example.test"}


@pytest.mark.parametrize("words", READERS, ids=" ".join)
def test_a_project_with_no_known_address_asks_nobody(datspace, asked, tmp_path, words):
    write_starter(tmp_path, "example", None, ["io"])
    ran = datspace(*words)
    assert ran.code == 2 and "--api http://localhost:8787" in ran.err
    (tmp_path / "content/site.toml").write_text("<<<<<<< HEAD")
    assert "Cannot read content/site.toml" in datspace(*words).err and not asked


def test_an_error_goes_to_stderr_even_with_json(datspace):
    with stub(lambda asked: refusal(429, "rate_limited")) as server:
        ran = datspace("ls", "--json", "--api", server.url)
    assert (ran.code, ran.out, ran.err) == (1, "", "datspace: No.\nWait.\n")

"""The `datspace` command under test, and the folders and servers that it is pointed at."""

import json
import os
import pty
import subprocess
import sys
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from urllib.parse import parse_qsl, urlsplit

import httpx
import pytest

from datspace_cli.main import main
from datspace_cli.project.secrets_file import SECRETS
from datspace_cli.project.starter import write_starter
from datspace_contract.content.site import BANDS
from support.network import eventually, lend_tools, refuse_in_a_unit_test

COMMAND = [sys.executable, "-m", "datspace_cli"]
NOWHERE = "http://127.0.0.1:9"
_AMBIENT = (
    "CI",
    *SECRETS,
    "DATSPACE_TOKEN",
    "CLOUDFLARE_API_TOKEN",
    "CLOUDFLARE_ACCOUNT_ID",
    "NO_COLOR",
)


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def datspace(capsys, monkeypatch, tmp_path):
    """Runs the command in this process: in an empty folder, with no secrets and no memory.

    Keywords are environment variables for that one run; None unsets one.
    """
    for name in _AMBIENT:
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("DATSPACE_TRUST_DIR", str(tmp_path / "memory"))
    monkeypatch.setenv("CLOUDFLARE_API_BASE_URL", NOWHERE)
    monkeypatch.chdir(tmp_path)

    def run(*words, **environment):
        with monkeypatch.context() as patch:
            patch.setattr(sys, "argv", ["datspace", *map(str, words)])
            for name, value in environment.items():
                patch.delenv(name, raising=False) if value is None else patch.setenv(name, value)
            capsys.readouterr()
            with pytest.raises(SystemExit) as ended:
                main()
        return Outcome(ended.value.code, *capsys.readouterr())

    return run


def at_terminal(words, answers, env):
    """Runs a command in a pseudo-terminal, with a line typed for each answer."""
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen(words, env=os.environ | env, **streams) as process:
        os.close(theirs)
        # The last keys end the input, so that one question too many fails and does not hang.
        os.write(ours, "".join(f"{answer}\n" for answer in answers).encode() + b"\x04")
        shown = b""
        with suppress(OSError):  # Linux's way to say that the command has ended.
            while chunk := os.read(ours, 4096):
                shown += chunk
    os.close(ours)
    return process.returncode, shown.decode()


def starter(folder, *, domain=None, bands=BANDS):
    write_starter(folder, "example", domain, list(bands))
    return lend_tools(folder)


def adopted(project):
    """Makes the starter's examples a real owner's, as a deploy wants them."""
    for path in [*project.root.glob("content/**/*.*"), *project.root.glob("tests/*.yaml")]:
        text = path.read_text().replace("Robin Example", "Robin Heron")
        path.write_text(text.replace("robin@example.com", "heron@example.com") + "\n")
    return project


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def save_by_rename(path, text):
    """As many editors save."""
    draft = path.with_name(f".{path.name}.tmp")
    draft.write_text(text)
    draft.replace(path)


@contextmanager
def polling(url):
    """Asks every 50 ms, and lists the status of each answer, or the error in its place."""
    outcomes, is_done = [], Event()

    def poll():
        with httpx.Client(timeout=180, trust_env=False) as http:
            while not is_done.wait(0.05):
                try:
                    outcomes.append(http.get(url).status_code)
                except httpx.TransportError as error:
                    outcomes.append(repr(error))

    thread = Thread(target=poll)
    thread.start()
    try:
        yield outcomes
    finally:
        is_done.set()
        thread.join()


@contextmanager
def dev(folder, port, *flags, command=COMMAND, env=None):
    """A `datspace dev` process that is on the air. `.printed()` gives all of its output."""
    refuse_in_a_unit_test("workerd")
    log = folder.parent / f"dev-{port}.log"
    with log.open("w") as file:
        words = [*command, "dev", "--port", str(port), *map(str, flags)]
        process = subprocess.Popen(
            words, cwd=folder, stdout=file, stderr=file, env=env or os.environ
        )
    process.printed = log.read_text
    try:
        eventually(lambda: "Ctrl-C" in log.read_text() or process.poll() is not None, 400)
        assert process.poll() is None, log.read_text()
        yield process
    finally:
        process.terminate()
        process.wait(60)


@dataclass
class Asked:
    method: str
    path: str
    query: dict
    headers: dict
    body: bytes


@contextmanager
def stub(answer, port=0):
    """A server on loopback. `answer(asked)` gives a body, or (status, body, headers); None drops
    the connection. `.asked` lists the requests."""

    class Handler(BaseHTTPRequestHandler):
        def serve(self):
            url, headers = urlsplit(self.path), {k.lower(): v for k, v in self.headers.items()}
            sent = self.rfile.read(int(headers.get("content-length", 0)))
            server.asked.append(
                Asked(self.command, url.path, dict(parse_qsl(url.query)), headers, sent)
            )
            if (reply := answer(server.asked[-1])) is None:
                return
            status, body, extra = reply if isinstance(reply, tuple) else (200, reply, {})
            encoded = (body if isinstance(body, str) else json.dumps(body)).encode()
            self.send_response(status)
            for name, value in (extra | {"content-length": len(encoded)}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(encoded)

        do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = serve

        def log_message(self, *line):
            pass

    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def refusal(status, code, headers=None):
    return status, {"error": {"code": code, "message": "No.", "fix": "Wait."}}, headers or {}


def playing(forgery):
    """An `answer` that serves a Forgery's ledger."""

    def answer(asked):
        body = forgery.body(asked.path, {name: int(text) for name, text in asked.query.items()})
        return body or refusal(404, "not_found")

    return answer

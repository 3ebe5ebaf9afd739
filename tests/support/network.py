"""A real `wrangler dev`, with ways to seed, break and audit it."""

import atexit
import hmac
import itertools
import os
import shutil
import signal
import socket
import sqlite3
import tempfile
import time
from contextlib import closing
from functools import cache
from hashlib import sha256
from pathlib import Path

import httpx

from datspace_cli.dev.configs import Options, local_config
from datspace_cli.dev.server import Server
from datspace_cli.project.build import build
from datspace_cli.project.project import WORKERS, Project
from datspace_cli.project.toolchain import Toolchain
from support import example

# This checkout, with the default network in it.
ROOT = Path(__file__).parents[2]
PROJECT = Project(ROOT)
COMMIT = "c0ffee0123456789c0ffee0123456789c0ffee01"
TYPESCRIPT_CLIENT = "@modelcontextprotocol/client@2.6.0"
SECRETS = {
    "DEPLOY_TOKEN": "deploy-token-for-tests",
    "OWNER_TOKEN": "owner-token-for-tests",
    "SENDER_SALT": "salt-for-tests",
    "LEDGER_KEY": sha256(b"a key for tests").hexdigest(),
}
_addresses = itertools.count(1)


def bearer(token):
    return {"authorization": f"Bearer {token}"}


DEPLOYER, OWNER = bearer(SECRETS["DEPLOY_TOKEN"]), bearer(SECRETS["OWNER_TOKEN"])


def new_client():
    """Headers of a client that has used up no limit."""
    number = next(_addresses)
    return {"cf-connecting-ip": f"198.18.{number // 256}.{number % 256}"}


def refuse_in_a_unit_test(what):
    is_unit = os.environ.get("PYTEST_CURRENT_TEST", "").startswith("tests/unit/")
    assert not is_unit, f"tests/unit runs on CPython alone. Move this test, which needs {what}."


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(condition, seconds=30):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.05)
    return value


def lend_tools(folder):
    """Gives a project this checkout's installed tools, which take a minute to install."""
    tools, project = Toolchain(PROJECT), Project(folder)
    tools.python_modules()
    (folder / "node_modules").symlink_to(tools.node_modules())
    tools.packed_runtime()
    for name in ("node", "runtime"):
        if (PROJECT.private / name).exists():
            (project.private / name).symlink_to(PROJECT.private / name)
    for worker in WORKERS:
        shutil.copytree(*(p.folder(worker) / "python_modules" for p in (PROJECT, project)))
    return project


def _scratch_folder():
    folder = Path(tempfile.mkdtemp(prefix="datspace-tests-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


@cache
def example_project():
    """The made-up network, ready to serve. Tests share it, so edit a copy of your own."""
    return lend_tools(example.write_project(_scratch_folder()).root)


def built(project=None):
    """A project's build, made once in each test process."""
    return _built(project or example_project())


@cache
def _built(project):
    out = _scratch_folder()
    build(project, out)
    return out


class Served:
    """What tests ask of any network, through its `http`."""

    def deploy(self, commit=COMMIT):
        reply = self.http.post("/admin/deploy", json={"commit": commit}, headers=DEPLOYER)
        return reply.raise_for_status().json()

    def head(self):
        events = self.http.get("/ledger.json?limit=1").json()["events"]
        return events[0]["seq"] if events else 0

    def events(self, after=0):
        """Oldest first."""
        events, before = [], ""
        while page := self.http.get(f"/ledger.json?limit=1000&before={before}").json()["events"]:
            events += [event for event in page if event["seq"] > after]
            if (before := page[-1]["seq"]) <= after + 1:
                break
        return events[::-1]

    def settled_head(self):
        """The head once every earlier call is in the Ledger: calls are appended in order."""
        before = self.head()
        self.http.get("/api/graph", headers=new_client() | {"x-datspace-client": "cli/marker"})

        def marker():
            wanted = {"surface": "cli", "tool": "get_graph"}
            return next((e["seq"] for e in self.events(before)[-1:] if e["data"] == wanted), None)

        return eventually(marker)

    def owner(self, method, path, body=None):
        return self.http.request(method, path, json=body, headers=OWNER).raise_for_status().json()

    def mint(self, *scope, label="an agent", **more):
        return self.owner("POST", "/admin/tokens", {"label": label, "scope": scope, **more})


class Network(Served):
    """Use as `with Network(tmp_path) as network`. Before that, `seed` it or edit its `configs`.

    It serves `support.example`, or a `project` that has its tools (see `lend_tools`).
    A secret given as None is left unset.
    """

    def __init__(
        self, folder, *, project=None, rate_limits=False, vars=None, secrets=None, port=None
    ):
        refuse_in_a_unit_test("workerd")
        self.folder, self.port = folder, port or free_port()
        self.project = project or example_project()
        self.build = built(self.project)
        self.state = folder / "state"
        self.url = f"http://localhost:{self.port}"
        self.http = httpx.Client(base_url=self.url, timeout=60, trust_env=False)
        self.log = []
        self.secrets = {name: text for name, text in (SECRETS | (secrets or {})).items() if text}
        vars = {"COMMIT": COMMIT} | (vars or {})
        options = Options(self.port, self.state, rate_limits=rate_limits, vars=vars)
        self.configs = {
            w: local_config(self.project, w, self.build, options) for w in ("ai", "web")
        }
        self.server = Server(self.project, options, folder / "run")

    def __enter__(self):
        return self.start()

    def __exit__(self, *failure):
        self.stop()

    def start(self):
        self.server.start(self.configs, self.secrets, self.log.append)
        try:
            self.server.wait_until_ready()
        except BaseException:
            self.stop()
            print("\n".join(self.log))
            raise
        return self

    def stop(self):
        self.server.stop()

    def kill(self):
        self.server.stop(signal.SIGKILL)

    def band(self, band):
        return f"http://{band}.localhost:{self.port}"

    def stand_in(self, binding, script):
        """Puts a JavaScript Worker's default entrypoint behind a binding such as AI or MAIL."""
        name, config = f"stand-in-{binding.lower()}", self.configs["ai"]
        date = config["compatibility_date"]
        self.configs[name] = {"name": name, "main": str(script), "compatibility_date": date}
        config["services"].append({"binding": binding, "service": name})
        config["send_email"] = [b for b in config["send_email"] if b["name"] != binding]
        return self

    def with_main(self, script):
        """Runs the same packages under another main.py."""
        staged = shutil.copytree(self.build / "ai", self.folder / "ai")
        self.configs["ai"]["main"] = str(shutil.copy(script, staged / "main.py"))
        return self

    def database(self, class_name):
        """The file of a Durable Object, named as workerd names it."""
        namespace = f"{self.configs['ai']['name']}-{class_name}"
        key = sha256(namespace.encode()).digest()
        base = hmac.digest(key, class_name.lower().encode(), "sha256")[:16]
        id = base + hmac.digest(key, base, "sha256")[:16]
        return self.state / "v3" / "do" / namespace / f"{id.hex()}.sqlite"

    def seed(self, class_name, script):
        """Runs SQL on a Durable Object's file. The network must be stopped."""
        self.database(class_name).parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.database(class_name))) as db:
            db.executescript(script)
        return self

    def query(self, class_name, sql, *parameters):
        """Reads a Durable Object's tables as an outsider would."""
        uri = f"{self.database(class_name).as_uri()}?mode=ro"
        with closing(sqlite3.connect(uri, uri=True)) as db:
            return db.execute(sql, parameters).fetchall()

    def stored_bytes(self, pattern="*"):
        """All that the stores hold on disk, journals included."""
        files = [path for path in (self.state / "v3").glob(f"{pattern}/**/*") if path.is_file()]
        return b"".join(path.read_bytes() for path in files)

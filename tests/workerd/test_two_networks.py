"""Two projects under `datspace dev`, paired as their owners would pair them."""

import json
import shutil
import subprocess
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest

from datspace_cli.project.project import Project
from support.command import COMMAND, dev, edit, starter
from support.go import compiled, needs_go
from support.logs import checkpoint, key, stored, witness_key
from support.network import Network, Served, eventually, free_port, new_client
from support.old_ledger import seed_old_ledger

pytestmark = pytest.mark.slow
ARCHIVING = 'LEDGER_ARCHIVE_FROM = "500"\nLEDGER_KEPT = "256"\n'


@dataclass
class Friend(Served):
    folder: Path
    port: int = field(default_factory=free_port)

    def __post_init__(self):
        starter(self.folder, bands=["io", "ai"])
        self.url, self.state = f"http://localhost:{self.port}", self.folder.with_suffix(".state")
        self.http = httpx.Client(base_url=self.url, timeout=60, trust_env=False)

    def serving(self):
        return dev(self.folder, self.port, "--state", self.state)

    def call(self, path, times):
        head = self.head()
        for _ in range(times):
            self.http.get(path, headers=new_client()).raise_for_status()
        eventually(lambda: self.head() == head + times)

    def witnesses(self):
        return self.http.get("/ledger/cosignatures").json()["witnesses"]

    def is_cosigned(self):
        note = checkpoint(self)
        return note.split("\n")[1] == str(self.head()) and "/witness " in note


@pytest.fixture(scope="module")
def pair(tmp_path_factory):
    """Ada has 1,100 events from before, and an archive that starts early."""
    folder = tmp_path_factory.mktemp("pair")
    ada, bo = Friend(folder / "ada"), Friend(folder / "bo")
    edit(ada.folder / "wrangler.toml", "[vars]\n", f"[vars]\n{ARCHIVING}")
    stores = Network(folder / "stores", project=Project(ada.folder))
    seed_old_ledger(stores, 1100).state.rename(ada.state)
    with bo.serving(), ExitStack() as ada_runs:
        ada_runs.enter_context(ada.serving())
        for one, other in ((ada, bo), (bo, ada)):
            subprocess.run([*COMMAND, "witness", "add", other.url], cwd=one.folder, check=True)
        eventually(lambda: ada.witnesses() and bo.witnesses())
        for friend in (ada, bo):
            friend.call("/api/profile", 1)
        eventually(lambda: ada.is_cosigned() and bo.is_cosigned())
        yield SimpleNamespace(ada=ada, bo=bo, stop_ada=ada_runs.close)


def test_each_has_the_others_cosignature_and_ada_an_archive(pair, datspace):
    assert stored(pair.ada)["archived"] == 768
    for log, witness in ((pair.ada, pair.bo), (pair.bo, pair.ada)):
        demand = ("--full", "--witness", witness_key(witness))
        assert datspace("verify", "--json", "--api", log.url, *demand).json["events"] == log.head()


@needs_go
def test_go_rebuilds_the_root_proves_events_and_accepts_the_cosignature(pair, tmp_path):
    def check(witness):
        command = [checker, ada.url, key(ada), witness_key(witness), *map(str, indexes)]
        return subprocess.run(command, capture_output=True, text=True)

    ada, checker = pair.ada, compiled("check_tiles", tmp_path)
    indexes = [0, 255, 256, 767, 768, 1024, ada.head() - 1]
    root, *entries = check(pair.bo).stdout.splitlines()
    assert root == checkpoint(ada).split("\n")[2]
    assert [json.loads(entry)["seq"] - 1 for entry in entries] == indexes
    assert "not both signed" in check(ada).stderr


def test_an_older_state_that_grows_another_history_is_refused(pair, datspace):
    ada, older = pair.ada, pair.ada.state.with_suffix(".older")
    shutil.copytree(ada.state, older)
    ada.call("/api/profile", 3)
    eventually(ada.is_cosigned)
    seen = ada.head()
    pair.stop_ada()
    shutil.rmtree(ada.state)
    older.rename(ada.state)
    with ada.serving():
        ada.call("/api/graph", 5)
        eventually(lambda: "does not extend" in ada.witnesses()[0].get("problem", ""))
        assert datspace("verify", "--api", ada.url).code == 0
        ran = datspace("verify", "--quorum", 1, "--api", ada.url)
    assert ran.code == 1
    assert f"It has cosigned another history of {seen} events: this one is a fork." in ran.err

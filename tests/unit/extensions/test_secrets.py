"""An extension gets the secrets that it declares, and gives none away."""

import re
from pathlib import Path

import pytest

import datspace_ai
import datspace_objects
from datspace_cli.deploy.secrets import Secrets
from datspace_cli.dev.configs import local_secrets
from datspace_cli.project.build import render
from datspace_cli.project.secret_names import OURS
from datspace_site.loading.content import load
from datspace_site.loading.reading import ContentError
from support import example
from support.memory_app import MemoryNetwork

VALUE = 'tide\'s "key" / 1'
SOURCE = """
from urllib.parse import quote
from datspace import *

class Asked(Model):
    name: str
    how: str = "length"

class Told(Model):
    text: str

def tell(source, asked):
    value = source.secrets[asked.name]
    if asked.how == "refusal":
        raise Problem("not_found", f"No {value}.", "None.")
    return Told(text={"length": str(len(value)), "plain": value, "url": quote(value)}[asked.how])

def header(secrets: Secrets):
    return Reply("", headers={"x-key": secrets["TIDES_KEY"]})

tool = dict(description="Tells.", input=Asked, output=Told, run=tell, example={"name": "A"})
"""
OWN = """
from extensions._telling import *
extension = Extension(
    secrets=["TIDES_KEY"], tools=[Tool(name="own", **tool)], routes=[Route("GET", "/head", header)]
)
"""
OTHER = (
    "from extensions._telling import *\nextension = Extension(tools=[Tool(name='other', **tool)])"
)


def project_with(folder, **files):
    project = example.write_project(folder)
    (folder / "extensions").mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / "extensions" / f"{name}.py").write_text(text)
    return project


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    project = project_with(tmp_path_factory.mktemp("p"), _telling=SOURCE, own=OWN, other=OTHER)
    with MemoryNetwork(load(project.root).network, settings={"TIDES_KEY": VALUE}) as network:
        yield network


def test_a_tool_reads_its_own_secret_and_no_other(served):
    assert served.http.get("/api/own?name=TIDES_KEY").json()["text"] == str(len(VALUE))
    assert served.http.get("/api/own?name=OWNER_TOKEN").status_code == 500
    assert served.http.get("/api/other?name=TIDES_KEY").status_code == 500


@pytest.mark.parametrize(
    "path",
    ["/head", *(f"/api/own?name=TIDES_KEY&how={how}" for how in ("plain", "url", "refusal"))],
)
def test_an_answer_that_holds_the_value_is_withheld(served, path, caplog):
    reply = served.http.get(path)
    assert reply.status_code == 500 and "tide" not in f"{reply.text}{reply.headers}"
    assert "withheld" in caplog.text


@pytest.mark.parametrize(
    ("declared", "fault"),
    [
        (["OWNER_TOKEN"], "own; give the secret another name"),
        (["CLOUDFLARE_API_TOKEN"], "own; give the secret another name"),
        (["NOTES"], "a var or a binding"),
        (["sk-live-1234"], "names in capitals"),
        ("TIDES_KEY", "must be a list"),
    ],
)
def test_the_build_refuses_a_name_that_is_taken_or_is_none(tmp_path, declared, fault):
    text = f"from datspace import *\nextension = Extension(secrets={declared!r})"
    project = project_with(tmp_path, mine=text)
    with project.config_file("ai").open("a") as config:
        config.write('\n[[kv_namespaces]]\nbinding = "NOTES"\n')
    with pytest.raises(ContentError, match=f"extensions/mine.py:2: .*{fault}"):
        render(project, load(project.root))


def test_every_name_that_the_worker_reads_is_refused():
    files = [f for p in (datspace_ai, datspace_objects) for f in Path(p.__path__[0]).rglob("*.py")]
    read = r'(?:settings\.get|binding|is_bound)\("([A-Z_]+)"'
    names = {name for file in files for name in re.findall(read, file.read_text())}
    assert "LEDGER_KEY" in names and names <= OURS


def test_a_deploy_uploads_what_the_worker_lacks_and_names_the_rest(tmp_path, monkeypatch, capsys):
    project = example.write_project(tmp_path)
    project.deployed_secrets.set("FILED", "from-the-file")
    for name in ("EXPORTED", "HELD", "UNDECLARED"):
        monkeypatch.setenv(name, "from-the-shell")
    secrets = Secrets(project, restoring=False, trust_anew=False)
    secrets.held, before = {"HELD"}, secrets.to_upload()
    secrets.declare(["EXPORTED", "FILED", "HELD", "ABSENT"])
    assert secrets.to_upload() == before | {"EXPORTED": "from-the-shell", "FILED": "from-the-file"}
    said = capsys.readouterr().err
    assert "ABSENT is not set" in said and "from-the" not in said
    local = local_secrets(tmp_path / "state", ["EXPORTED"])
    assert local["EXPORTED"] == "from-the-shell" and "UNDECLARED" not in local

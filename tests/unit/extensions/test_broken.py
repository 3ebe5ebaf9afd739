"""What would fail in the Worker fails the build, by file and line."""

import shutil

import pytest

from datspace_cli.failure import Failure
from datspace_cli.project.build import build
from datspace_cli.project.project import Project
from datspace_cli.project.toolchain import Toolchain
from datspace_contract.tools import TOOLS
from datspace_site.loading.content import load
from support import example

# The line under test follows these, as line 5.
HEAD = """\
import os, random, secrets, uuid
from datspace import *; from pydantic import computed_field
class Empty(Model): pass
USUAL = dict(description="A tool.", input=Empty, output=Empty, run=lambda source, given: given)
"""


def tool(**changes):
    given = ", ".join(f"{name}={text}" for name, text in ({"name": "'mine'"} | changes).items())
    return f"extension = Extension(tools=[Tool(**USUAL | dict({given}))])"


def route(path, handler="lambda: {}"):
    return f"extension = Extension(routes=[Route('GET', '{path}', {handler})])"


def kind(given):
    return f"extension = Extension(kinds=[Kind({given})])"


BROKEN = [
    ("def (", "syntax"),
    ("1 / 0", "ZeroDivisionError"),
    ("raise SystemExit", "SystemExit"),
    ("from ._missing import x", "_missing"),
    ("import httpx", "no package httpx"),
    ("def later(): from yaml import load", "no package yaml"),
    ("import tkinter", "no package tkinter"),
    ("import datspace_site", "no package datspace_site"),
    ("ID = uuid.uuid4()", "at import"),
    ("KEY = secrets.token_hex()", "at import"),
    ("KEY = os.urandom(4)", "at import"),
    ("PICK = random.choice('abc')", "at import"),
    ("TEXT = open(os.path.dirname(__file__) + '/prices.json').read()", "only .py files"),
    ("extension = Extension(tools=[print])", "list of Tool"),
    (tool(name="'search'"), "tool name search is taken"),
    (tool(name="'My Tool'"), "lower-case"),
    (tool(name="None"), "NoneType"),
    (tool(command="'ls'"), "command ls is taken"),
    (tool(command="'deploy'"), "own command deploy"),
    (tool(path="'/api/graph'"), "GET /api/graph is taken"),
    (tool(input="dict"), "datspace.Model"),
    (tool(description="None"), "description"),
    (f"class Out(Model): error: str = ''\n{tool(output='Out')}", "named error"),
    ("class Out(Model): best: str | None", "give best the default None"),
    ("class Out(Model): twice = computed_field(property(len), return_type=int)", "plain field"),
    (tool(run="None"), "run must"),
    (tool(run="lambda given: given"), "run must"),
    (route("/llms.txt"), "GET /llms.txt is taken"),
    (route("/api/work/{name}"), "is taken"),
    (route("/api/work/mine"), "would hide a part of GET /api/work/{slug}"),
    (tool(path="'/api/work/mine'"), "would hide"),
    (route("/admin/mine"), "needs access"),
    (route("/s/mine"), "belongs to the pages"),
    (route("hello"), "must look like"),
    (route("/hello", "'hello'"), "must be a function"),
    (route("/hello", "lambda who: {}"), "parameter who"),
    (route("/hello/{who}", "lambda who, /: {}"), "parameter who"),
    (f"def hello(n: int): pass\n{route('/hello/{n}', 'hello')}", "parameter n"),
    (f"def hello(n: 'Unknown'): pass\n{route('/hello', 'hello')}", "Unknown"),
    (kind("name='work'"), "kind work is taken"),
    (kind("name='talk', folder='stations'"), "folder stations is taken"),
    (kind("name='talk', path='/s/{slug}'"), "is taken"),
    (kind("name='talk', path='/api/{slug}'"), "/api is a path"),
    (kind("name='talk', folder='media', path='/talks/{slug}'"), "content/media"),
]


@pytest.fixture
def root(tmp_path, monkeypatch):
    monkeypatch.setattr(Toolchain, "node_modules", lambda _: pytest.fail("the build went on"))
    shutil.copytree(example.ROOT, tmp_path, dirs_exist_ok=True)
    (tmp_path / "extensions").mkdir()
    return tmp_path


def failure(root, **files):
    for name, text in files.items():
        (root / f"extensions/{name}.py").write_text(text)
    with pytest.raises(Failure) as failed:
        build(Project(root), root / "out")
    return str(failed.value)


@pytest.mark.parametrize(("source", "cause"), BROKEN, ids=[cause for _, cause in BROKEN])
def test_a_fault_is_named_with_its_line(root, source, cause):
    (root / "extensions/prices.json").write_text("{}")
    said = failure(root, mine=HEAD + source)
    assert f"extensions/mine.py:{len((HEAD + source).splitlines())}: " in said
    assert cause in said


def test_a_clash_of_two_extensions_names_both(root):
    said = failure(root, one=HEAD + tool(), two=HEAD + tool())
    assert "extensions/two.py:5: the tool name mine is taken, at extensions/one.py:5" in said


def test_a_fault_in_a_shared_module_is_named_there(root):
    assert "extensions/_shared.py:2: " in failure(root, mine="from . import _shared", _shared="\nx")


def test_a_file_must_set_its_extension(root):
    assert "extensions/mine.py:1: it must set `extension" in failure(root, mine="")


def test_a_page_cannot_hide_behind_a_route(root):
    said = failure(root, mine=HEAD + route("/about"))
    assert "about.md" in said or "extensions/mine.py:5" in said


def test_a_file_from_windows_with_a_seeded_generator_loads_and_an_edit_is_seen(root):
    for name in ("mine", "ours"):
        source = f"{HEAD}random.Random(1).random()\n{tool(name=repr(name))}"
        (root / "extensions/mine.py").write_text(source, "utf-8-sig", newline="\r\n")
        assert list(load(root).network.tools) == [*TOOLS, name]

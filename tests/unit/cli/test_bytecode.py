import json
import subprocess
import sys

import pytest

from datspace_cli.project.bytecode import write_bytecode
from datspace_cli.project.toolchain import Toolchain
from datspace_contract.tools import TOOLS
from support.network import PROJECT, built

# What CPython 3.14 begins a .pyc with.
MAGIC_OF_3_14 = (3627).to_bytes(2, "little") + b"\r\n"


@pytest.fixture
def tools(tmp_path, monkeypatch):
    """With the real Pyodide, and a cache of its own."""
    tools, modules = Toolchain(PROJECT), tmp_path / "node_modules"
    modules.mkdir()
    (modules / "pyodide").symlink_to(tools.node_modules() / "pyodide")
    monkeypatch.setattr(tools, "node_modules", lambda: modules)
    return tools


def test_a_text_is_compiled_once_and_for_the_workers_python(tools, tmp_path, monkeypatch):
    (good := tmp_path / "good.py").write_text("type New = int\n")
    (bad := tmp_path / "bad.py").write_text("def (\n")
    write_bytecode(tools, [good, bad], tmp_path / "first")
    first = {file.name: file.read_bytes() for file in (tmp_path / "first").iterdir()}
    assert sorted(data[:4] for data in first.values()) == [b"", MAGIC_OF_3_14]

    monkeypatch.setattr(tools, "run", lambda command: pytest.fail("Pyodide was started"))
    write_bytecode(tools, [good.rename(tmp_path / "moved.py"), bad], tmp_path / "second")
    assert {file.name: file.read_bytes() for file in (tmp_path / "second").iterdir()} == first


def test_the_worker_s_copy_of_the_contract_derives_no_schema():
    program = """
import json, pydantic
pydantic.BaseModel.model_json_schema = None
from datspace_contract.tools import TOOLS
print(json.dumps([tool.listing() for tool in TOOLS.values()]))
"""
    listed = subprocess.check_output([sys.executable, "-B", "-c", program], cwd=built() / "ai")
    assert json.loads(listed) == [tool.listing() for tool in TOOLS.values()]

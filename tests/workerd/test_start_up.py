"""The build's bytecode in the real Worker."""

from hashlib import sha256

import pytest

from support.network import Network
from support.snapshots import alone

MAIN = """
import gc, sys, traceback
from importlib.machinery import SourceFileLoader
import datspace_ai

compiled, to_code = [], SourceFileLoader.source_to_code
def noting(loader, data, path, *more, **options):
    compiled.append(path)
    return to_code(loader, data, path, *more, **options)
SourceFileLoader.source_to_code = noting

from datspace_ai.cloudflare import entry
from datspace_contract.core import bounded, model
from datspace_objects.cloudflare.objects import Budget, Inbox, Ledger, OnAir, Watchers
from workers import Response

async def on_fetch(request):
    try:
        model._web_address("nowhere")
    except ValueError:
        trace = traceback.format_exc()
    # workerd has a module of its own, which is not among ours.
    ours = [p for p in compiled if p.startswith("/session/") and "/extensions/" not in p]
    names = [path.rpartition("/")[2] for path in ours]
    told = {"trace": trace, "compiled": names, "edited": bounded.EDITED, "gc": gc.isenabled()}
    return Response.from_json(told)
"""


@pytest.mark.slow
def test_only_what_has_no_fitting_bytecode_is_compiled(tmp_path):
    (main := tmp_path / "main.py").write_text(MAIN)
    network = alone(Network(tmp_path / "network").with_main(main), "ai")
    staged = network.folder / "ai"
    with (staged / "datspace_contract/core/bounded.py").open("a") as edited:
        edited.write("EDITED = True\n")
    name = sha256((staged / "datspace_contract/core/errors.py").read_bytes()).hexdigest()
    (staged / "bytecode" / f"{name}.bin").write_bytes(b"\xff\xff\r\nanother Python's")
    with network:
        told = network.http.get("/").raise_for_status().json()
    assert sorted(told["compiled"]) == ["bounded.py", "errors.py"]
    assert told["edited"] and told["gc"]
    lines = (staged / "datspace_contract/core/model.py").read_text().splitlines()
    number = next(n for n, line in enumerate(lines, 1) if "must be a whole address" in line)
    assert f'datspace_contract/core/model.py", line {number}, in _web_address' in told["trace"]
    assert lines[number - 1].strip() in told["trace"]

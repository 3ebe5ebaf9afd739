"""The owner's side of the Worker is imported when it is first used."""

import subprocess
import sys

import pytest

from datspace_ai.built_in import BUILT_IN
from datspace_contract.registry.extension import Deferred, Registry
from support.network import ROOT

DEFERRED = [each for each in BUILT_IN if isinstance(each, Deferred)]
VISIT = """
import sys
from datspace_ai.built_in import BUILT_IN
from datspace_contract.registry.extension import Registry
from datspace_contract.registry.network import Network
from support import example
from support.memory_app import MemoryNetwork

content = example.CONTENT
for name in [name for name in sys.modules if name.startswith("datspace_ai.features.")]:
    if name.split(".")[2] in ("backup", "reviews", "witness", "owner", "insights"):
        del sys.modules[name]
network = Network(content.bundle, Registry(BUILT_IN, lazily=True), lambda: content.database)
with MemoryNetwork(network) as served:
    for path in sys.argv[1:]:
        assert served.http.get(path).status_code in (200, 401), path
    sent = served.http.post("/api/transmit", json={"reply_to": "a@example.com", "body": "Hi"})
    assert sent.status_code == 201
print(*sys.modules)
"""
IMPORT = "import sys, datspace_ai.app, datspace_ai.built_in; print(*sys.modules)"
OWNERS = {"backup", "reviews", "witness", "owner", "insights"}


def features_after(program, *paths):
    command = [sys.executable, "-c", program, *paths]
    modules = subprocess.check_output(command, cwd=ROOT / "tests", text=True).split()
    return {name.split(".")[2] for name in modules if name.startswith("datspace_ai.features.")}


def test_a_visitor_s_calls_import_none_of_it():
    assert features_after(IMPORT) & {*OWNERS, "search", "assistants"} == set()
    paths = ["/api/search?q=tide", "/openapi.json", "/ledger.json", "/ledger/cosignatures"]
    assert features_after(VISIT, *paths) & OWNERS == set()


def test_the_owner_s_first_request_imports_it():
    assert features_after(VISIT, "/admin/health") >= OWNERS


@pytest.mark.parametrize("deferred", DEFERRED, ids=lambda each: each.module)
def test_each_deferred_route_is_found_by_the_first_request_for_it(deferred):
    extension = deferred.load()
    assert not extension.tools and not extension.kinds
    for route in extension.every_route():
        assert not route.summary, "OpenAPI is written without the deferred routes"
        path = route.path.replace("{", "").replace("}", "").replace("*", "any/thing/else")
        found = Registry(BUILT_IN, lazily=True).routes.find(route.method, path)
        assert str(found) == str(route)

import os

import pytest
from hypothesis import settings

from support.browser import browser
from support.command import datspace
from support.memory_app import MemoryNetwork
from support.network import ROOT, Network

__all__ = ["browser", "datspace"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One process takes a whole file. The short ones go last, so the processes end together."""
    items.sort(key=lambda item: item.nodeid.startswith("tests/unit/"))
    for item in items:
        item.add_marker(pytest.mark.xdist_group(item.nodeid.partition("::")[0]))


@pytest.fixture(scope="session", autouse=True)
def only_loopback():
    """A command that is given no address must not fall back on the real network."""
    os.environ["DATSPACE_API"] = "http://127.0.0.1:9"


@pytest.fixture(scope="session")
def network(tmp_path_factory):
    """One network for all tests that need no settings of their own. It has a deploy, no
    per-minute limits, and the Inbox's 30 messages a day to share."""
    with Network(tmp_path_factory.mktemp("network")) as running:
        running.deploy()
        yield running


@pytest.fixture
def memory():
    """A network for this test alone, on memory ports. It has the real limits, and no deploy."""
    with MemoryNetwork() as fresh:
        yield fresh


@pytest.fixture(scope="session")
def shared():
    """Outside test data: the original's dumps and public vectors."""
    folder = ROOT.parent / "shared"
    if not (folder / "fixtures").is_dir():
        pytest.skip("the outside fixtures are not beside this checkout")
    return folder

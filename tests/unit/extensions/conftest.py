import pytest

from datspace_site.loading.content import load
from support import extended
from support.command import datspace
from support.memory_app import MemoryNetwork

__all__ = ["datspace"]


@pytest.fixture(scope="session")
def content(tmp_path_factory):
    return load(extended.write_project(tmp_path_factory.mktemp("extended")).root)


@pytest.fixture
def network(content):
    with MemoryNetwork(content.network) as fresh, fresh.taking_every_request():
        yield fresh

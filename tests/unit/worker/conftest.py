import pytest

from support.memory_app import MemoryNetwork
from support.network import SECRETS


@pytest.fixture
def network():
    """As the workerd tests' own, with a deploy and no per-minute limits, but for one test alone."""
    with MemoryNetwork(rate_limits=False) as fresh, fresh.taking_every_request():
        fresh.deploy()
        yield fresh


@pytest.fixture
def run(network, datspace):
    """The datspace command, as the holder of a token or else as the owner."""

    def run(*words, token=None, code=0):
        bearing = {"DATSPACE_TOKEN": token} if token else {"OWNER_TOKEN": SECRETS["OWNER_TOKEN"]}
        done = datspace(*words, DATSPACE_API=network.url, **bearing)
        assert done.code == code, done.err
        return done

    return run

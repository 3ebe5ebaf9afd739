"""Tiles as a reader gets them."""

from base64 import b64decode
from hashlib import sha256

import pytest

from support.logs import checkpoint, grow
from support.memory_app import MemoryNetwork


@pytest.fixture
def network():
    with MemoryNetwork(rate_limits=False) as fresh, fresh.taking_every_request():
        fresh.deploy()
        grow(fresh, 1300 - fresh.head())
        yield fresh


def tile(network, name):
    return network.http.get(f"/ledger/tile/{name}")


def root_of(hashes):
    if len(hashes) == 32:
        return hashes
    middle = 32 << (len(hashes) // 32 - 1).bit_length() - 1
    return sha256(b"\1" + root_of(hashes[:middle]) + root_of(hashes[middle:])).digest()


def test_tiles_make_up_the_signed_root_and_add_no_event(network):
    leaves = [tile(network, f"0/00{n}").content for n in (0, 1, 2, 3, 4, "5.p/20")]
    assert root_of(b"".join(leaves)) == b64decode(checkpoint(network).split("\n")[2])
    assert tile(network, "1/000.p/5").content == b"".join(map(root_of, leaves[:5]))
    first = tile(network, "entries/000.p/1")
    assert sha256(b"\0" + first.content[2:]).digest() == leaves[0][:32]
    assert first.headers["content-type"] == "application/octet-stream"
    assert first.headers["content-encoding"] == "gzip"
    assert "immutable" in first.headers["cache-control"]
    network.pass_time(5)
    assert network.head() == 1300


@pytest.mark.parametrize(
    "name", ["0/005", "0/005.p/21", "1/000", "entries/006.p/1", "63/x999/x999/999", "0/5", ""]
)
def test_a_tile_that_is_not_there_yet_is_not_cached(network, name):
    reply = tile(network, name)
    assert reply.status_code == 404 and "immutable" not in reply.headers.get("cache-control", "")


def test_a_full_tile_is_read_from_the_ledger_once(network):
    first = tile(network, "entries/001").content
    network.objects.hosts["ledger"].is_down = True
    assert tile(network, "entries/001").content == first

"""Go's `sumdb` reads our checkpoints and proofs. test_two_networks.py has it read the tiles."""

import subprocess

import pytest

from support.calls import in_parallel
from support.go import compiled, needs_go

pytestmark = pytest.mark.slow


@needs_go
def test_sumdb_accepts_our_checkpoints_and_proofs(network, tmp_path):
    checker = compiled("check_proofs", tmp_path)

    def check(old, proof, consistency):
        key = network.http.get("/ledger/key").text.strip()
        command = [checker, key, old, proof, *consistency]
        return subprocess.run(command, capture_output=True, text=True)

    for more in (0, 1, 7, 30):
        old = network.http.get("/ledger/checkpoint").text
        in_parallel(more, lambda _: network.http.get("/api/profile"))
        head = network.settled_head()
        sizes = {"from": old.split("\n")[1], "to": head}
        hashes = network.http.get("/ledger/consistency", params=sizes).json()["proof"]
        for seq in (1, head // 2, head):
            proof = network.http.get(f"/ledger/proof/{seq}").text
            assert check(old, proof, hashes).stdout == f"event {seq} of {head}\n"
    assert check(old, proof, hashes[::-1]).returncode
    assert check(old, proof.replace(f"index {head - 1}", "index 0"), hashes).returncode

"""Go's own transparency code, as an independent check. It runs only where `go` is on PATH."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

from support.calls import in_parallel

PROGRAM = Path(__file__).parents[1] / "support" / "check_proofs.go"
GO_MOD = (
    "module check\ngo 1.24\nrequire golang.org/x/mod v0.0.0\nreplace golang.org/x/mod => ./mod\n"
)

pytestmark = pytest.mark.skipif(not shutil.which("go"), reason="needs Go (conda-forge: go-nocgo)")


def test_sumdb_accepts_our_checkpoints_and_proofs(network, tmp_path):
    # Go's toolchain vendors the two packages, so nothing is downloaded.
    goroot = subprocess.check_output(["go", "env", "GOROOT"], text=True).strip()
    shutil.copytree(Path(goroot, "src/cmd/vendor/golang.org/x/mod"), tmp_path / "mod")
    (tmp_path / "mod" / "go.mod").write_text("module golang.org/x/mod\ngo 1.24\n")
    (tmp_path / "go.mod").write_text(GO_MOD)
    shutil.copy(PROGRAM, tmp_path)
    offline = os.environ | {"GOPROXY": "off", "GOTOOLCHAIN": "local", "CGO_ENABLED": "0"}
    subprocess.run(["go", "build", "-o", "check"], cwd=tmp_path, env=offline, check=True)

    def check(old, proof, consistency):
        key = network.http.get("/ledger/key").text.strip()
        command = [tmp_path / "check", key, old, proof, *consistency]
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

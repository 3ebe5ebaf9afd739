import asyncio
import json
import re
import struct
import subprocess
import sys
from base64 import b64decode
from hashlib import sha256

import pytest
from hypothesis import given
from hypothesis import strategies as st

from datspace_contract.verifier import Broken, merkle
from datspace_contract.verifier.canonical import canonical
from datspace_contract.verifier.chain import Chain
from datspace_contract.verifier.note import VerifierKey
from support.calls import check_signature


@pytest.fixture
def vectors(shared):
    return shared / "fixtures" / "vectors"


def test_rfc8785_vectors(vectors):
    inputs = sorted((vectors / "rfc8785/input").iterdir())
    assert len(inputs) == 6
    for path in inputs:
        # A key that is an array index would go first, as in JavaScript, so none is left one.
        given, expected = (
            re.sub(rb'"(\d+)"(?=\s*:)', rb'"\1!"', each.read_bytes())
            for each in (path, vectors / "rfc8785/expected" / path.name)
        )
        assert canonical(json.loads(given)).encode() == expected
    for line in (vectors / "rfc8785/numbers.csv").read_text().split():
        bits, text = line.split(",")
        assert canonical(struct.unpack(">d", bytes.fromhex(bits.zfill(16)))[0]) == text


def hashes(case):
    return [b64decode(item) for item in case["proof"] or []]


def test_rfc6962_vectors(vectors):
    def read(name):
        return json.loads((vectors / f"rfc6962/{name}.json").read_text())

    tree, roots = merkle.Frontier(), read("roots")
    assert tree.root() == b64decode(roots["roots"][0])
    for entry, root in zip(roots["leaves"], roots["roots"][1:], strict=True):
        tree.append(b64decode(entry))
        assert tree.root() == b64decode(root)
    for case in read("inclusion"):
        leaf, root = b64decode(case["leafHash"]), b64decode(case["root"])
        holds = merkle.is_included(leaf, case["leafIdx"], case["treeSize"], root, hashes(case))
        assert holds is not case["wantErr"], case["name"]
    for case in read("consistency"):
        old, new = b64decode(case["root1"]), b64decode(case["root2"])
        holds = merkle.is_consistent(case["size1"], old, case["size2"], new, hashes(case))
        assert holds is not case["wantErr"], case["name"]


def test_signed_note_vector(vectors):
    key = VerifierKey.parse((vectors / "signed-note/example.vkey").read_text())
    note = (vectors / "signed-note/example.note").read_text()
    assert asyncio.run(key.open(note, check_signature)) == "This is an example message.\n"
    with pytest.raises(Broken, match="signature is wrong"):
        asyncio.run(key.open(note.replace("an example", "another"), check_signature))


def plain_root(entries):
    """RFC 6962's recursive definition."""
    if len(entries) == 1:
        return sha256(b"\0" + entries[0]).digest()
    half = 1 << (len(entries) - 1).bit_length() - 1
    return sha256(b"\1" + plain_root(entries[:half]) + plain_root(entries[half:])).digest()


@given(st.lists(st.binary(max_size=4), min_size=1, max_size=70), st.data())
def test_proofs_hold_read_few_rows_and_fail_when_altered(entries, data):
    tree, size, reads = merkle.Frontier(), len(entries), []
    stored = [tree.append(entry) for entry in entries]

    def subtrees(level, end):
        reads.append(end)
        return stored[end - 1][level]

    root, index = plain_root(entries), data.draw(st.integers(0, size - 1))
    assert tree.root() == merkle.Frontier.load(subtrees, size).root() == root
    included = merkle.inclusion_proof(subtrees, index, size)
    assert len(reads) <= 3 * size.bit_length()
    leaf, old_root = merkle.leaf(entries[index]), plain_root(entries[: index + 1])
    extends = merkle.consistency_proof(subtrees, index + 1, size)
    assert merkle.is_included(leaf, index, size, root, included)
    assert merkle.is_consistent(index + 1, old_root, size, root, extends)
    other = sha256(b"other").digest()
    assert not merkle.is_included(other, index, size, root, included)
    assert not merkle.is_included(leaf, index, size, root, [*included, other])
    assert not merkle.is_consistent(index + 1, other, size, root, extends)
    assert not merkle.is_consistent(index + 1, old_root, size, other, extends)


def test_the_originals_events_verify_and_an_edit_is_named(shared):
    events = json.loads((shared / "fixtures/original/ledger.json").read_text())["events"][::-1]
    chain = Chain()
    for event in events[:-1]:
        chain.follow(event)
    with pytest.raises(Broken) as caught:
        chain.follow(events[-1] | {"data": {"surface": "mcp", "tool": "get_work"}})
    assert (caught.value.kind, caught.value.seq) == ("wrong hash", 30)


def test_the_verifier_imports_without_pydantic():
    script = "import sys, datspace_contract.verifier.audit; sys.exit('pydantic' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0

"""The names of tiles, and policies, as C2SP's specifications write them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from datspace_contract.verifier import Broken
from datspace_contract.verifier.policy import Policy
from datspace_contract.verifier.tiles import ENTRIES, Tile, bundle_of, entries_in
from datspace_contract.verifier.witness import WitnessKey

A, B, C, D = (WitnessKey(name, name.encode() * 32) for name in "abcd")
WITNESSES = "".join(f"witness {key.name} {key}\n" for key in (A, B, C, D))


@pytest.mark.parametrize(
    ("tile", "path"),
    [
        (Tile(0, 0), "tile/0/000"),
        (Tile(3, 1234067), "tile/3/x001/x234/067"),
        (Tile(1, 1000, 1), "tile/1/x001/000.p/1"),
        (Tile(ENTRIES, 999, 255), "tile/entries/999.p/255"),
    ],
)
def test_a_tile_has_the_name_of_the_specification(tile, path):
    assert (tile.path, Tile.parse(path)) == (path, tile)


@pytest.mark.parametrize(
    "name",
    [
        *("0/0", "0/0000", "00/000", "64/000", "-1/000", "0/x000/001", "0/001/000", "0/x001"),
        *("0/000.p/0", "0/000.p/256", "0/000.p/01", "0/000.p/", "0/000/", "0/000\n"),
        "0/\u0660\u0660\u0660",
    ],
)
def test_no_tile_has_a_second_name(name):
    assert Tile.parse(f"tile/{name}") is None


@given(st.lists(st.binary(max_size=300), min_size=1, max_size=8))
def test_a_bundle_is_read_whole_or_not_at_all(entries):
    tile, bundle = Tile(ENTRIES, 0, len(entries)), bundle_of(entries)
    assert bundle.startswith(len(entries[0]).to_bytes(2, "big") + entries[0])
    assert entries_in(bundle, tile) == entries
    for damaged in (bundle[:-1], bundle + b"\0", bundle + b"\0\0"):
        with pytest.raises(Broken):
            entries_in(damaged, tile)


@pytest.mark.parametrize(
    ("cosigners", "is_met"),
    [([A, B, D], True), ([B, C, D], True), ([A, B, C], False), ([A, A, D], False), ([], False)],
)
def test_groups_nest(cosigners, is_met):
    text = f"# Friends\n\n{WITNESSES}\tgroup near 2 a  b c\ngroup both all near d\nquorum both\n"
    assert Policy.parse(text).is_met(cosigners) is is_met
    assert Policy.parse("quorum none").is_met(cosigners)


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("", "no quorum line"),
        ("quorum e", "line 5: e is not defined"),
        ("group g 3 a b", "3 is not any, all"),
        ("group g 2 a a", "a is in a group already"),
        ("group none any a", "the name none is taken"),
        ("quorum a\nquorum b", "line 6: there is a quorum"),
        (f"witness e {WitnessKey('e', A.public_key)}", "listed already"),
        (f"log {A}", "line 5"),
        ("witnesses a", "no log, witness"),
    ],
)
def test_a_faulty_policy_names_its_line(lines, cause):
    with pytest.raises(ValueError, match=cause):
        Policy.parse(WITNESSES + lines)

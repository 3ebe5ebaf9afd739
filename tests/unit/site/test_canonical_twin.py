"""Canonical JSON, against Node itself."""

import json
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from datspace_cli.project.toolchain import Toolchain
from datspace_contract.verifier.canonical import canonical
from support.network import PROJECT

KEYS = st.text(max_size=4) | st.integers(0, 2**33).map(str)


JSON_VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(st.characters(exclude_categories=["Cs"]) | st.just("\ud800")),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=12,
)


# The definition of the chain's form: sorted keys, put back into an object and stringified.
SORTED_STRINGIFY = """
const sorted = (v) => Array.isArray(v) ? v.map(sorted) : v && typeof v === "object"
  ? Object.fromEntries(Object.keys(v).sort().map((k) => [k, sorted(v[k])])) : v;
require("readline").createInterface({ input: process.stdin })
  .on("line", (line) => console.log(JSON.stringify(sorted(JSON.parse(line)))));
"""


@pytest.fixture(scope="module")
def javascript():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    environment = Toolchain(PROJECT).environment
    with subprocess.Popen(["node", "-e", SORTED_STRINGIFY], env=environment, **pipes) as node:

        def stringify(value):
            node.stdin.write(json.dumps(value).encode() + b"\n")
            node.stdin.flush()
            return node.stdout.readline().decode().removesuffix("\n")

        yield stringify


@settings(max_examples=300)
@given(value=JSON_VALUES)
def test_canonical_json_is_javascripts(javascript, value):
    assert canonical(value) == javascript(value)

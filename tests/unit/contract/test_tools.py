import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from datspace_contract.core.errors import Problem
from datspace_contract.core.validation import validated
from datspace_contract.tools import TOOLS

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=300),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=5,
)
GOOD = st.sampled_from(["bellows", "a@example.com", "deploy", 3, "3", " x "])
NAMES = st.sampled_from(sorted({n for tool in TOOLS.values() for n in tool.input.model_fields}))


def refusal(name, arguments):
    with pytest.raises(Problem) as caught:
        validated(TOOLS[name].input, arguments, name)
    return caught.value


@pytest.mark.parametrize("tool", TOOLS.values(), ids=TOOLS)
@settings(max_examples=50)
@given(arguments=st.dictionaries(NAMES | st.text(), GOOD | VALUES, max_size=3) | VALUES)
def test_any_input_meets_the_schema_or_gets_a_short_refusal(tool, arguments):
    try:
        accepted = validated(tool.input, arguments, tool.name).plain()
    except Problem as problem:
        assert problem.code == "invalid_input"
        assert tool.name in problem.message
        assert (problem.message + problem.fix).isprintable()
        assert 0 < len(problem.fix) < 600
    else:
        Draft202012Validator(tool.listing()["inputSchema"]).validate(accepted)


@pytest.mark.parametrize(
    ("name", "arguments", "fix"),
    [
        ("search", {"q": "x"}, 'Rename "q" to query'),
        ("search", {"query": "x", "limit": 21}, "from 1 to 20"),
        ("search", {"query": "x", "limit": True}, "from 1 to 20"),
        ("search", {"query": " \ufeff"}, "1 to 200 characters"),
        ("get_ledger", {"type": "call"}, "one of deploy, publish"),
        ("get_work", {"slug": "bellows\n"}, "lower-case letters"),
        ("list_stations", {"all": True}, "takes no parameters"),
        ("transmit", {"replyTo": "a@example.com", "body": "x"}, "to reply_to"),
        ("transmit", {"reply_to": "a@example", "body": "x"}, "one email address"),
        ("transmit", {"reply_to": "a@example.com", "body": "x", "name": "a\u202eb"}, "U+202E"),
        ("transmit", {"reply_to": "a@example.com", "body": "x", "name": "a\r\nBcc: b"}, "U+000D"),
    ],
)
def test_the_fix_is_specific(name, arguments, fix):
    assert fix in refusal(name, arguments).fix


def test_a_refusal_echoes_only_a_short_piece():
    problem = refusal("search", {"query": "x", "y" * 5000: 1})
    assert "y" * 41 not in problem.message + problem.fix


def meaning(schema):
    if not isinstance(schema, dict):
        return schema
    return {key: meaning(value) for key, value in schema.items() if key != "description"}


def test_input_schemas_mean_what_the_originals_do(shared):
    listed = json.loads((shared / "fixtures/original/tools-list.json").read_text())
    originals = listed["result"]["tools"]
    assert [tool["name"] for tool in originals] == list(TOOLS)[: len(originals)]
    for original in originals:
        ours = TOOLS[original["name"]].listing()
        schema = meaning(ours["inputSchema"])
        # We may add a field, if it is optional.
        theirs = original["inputSchema"]["properties"]
        schema["properties"] = {name: schema["properties"][name] for name in theirs}
        if original["name"] == "transmit":  # Its reply_to takes more; see test_mailbox.py.
            schema["properties"]["reply_to"] = meaning(theirs["reply_to"])
        assert schema == meaning(original["inputSchema"])
        assert ours["title"] == original["title"]
        assert original["annotations"].items() <= ours["annotations"].items()


def test_schemas_are_flat():
    listing = json.dumps([tool.listing() for tool in TOOLS.values()])
    assert "$ref" not in listing
    assert "anyOf" not in listing

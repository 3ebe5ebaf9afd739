"""Refusals of bad input, for models of every kind that an owner's tool or content may have."""

import json
import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from typing import Annotated, Any, Literal, get_args
from uuid import UUID

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator
from pydantic import (
    AfterValidator,
    AliasChoices,
    AwareDatetime,
    BaseModel,
    Field,
    HttpUrl,
    JsonValue,
    PastDate,
    ValidationError,
    create_model,
    model_validator,
)
from pydantic_core import PydanticCustomError, PydanticKnownError, core_schema
from pydantic_core._pydantic_core import list_all_errors

from datspace_contract.core.errors import Problem
from datspace_contract.core.model import Email, Model, Slug, Text
from datspace_contract.core.schema import schema_of
from datspace_contract.core.validation import validated
from datspace_site.loading.reading import Reader


class Colour(Enum):
    RED = "red"
    BLUE = "blue"


class Cat(Model):
    kind: Literal["cat"]
    lives: Annotated[int, Field(le=9)]


class Dog(Model):
    kind: Literal["dog"]


class Tree(Model):
    size: int
    branches: list["Tree"] = []


def raising(error_for):
    def check(value):
        raise error_for(value)

    return AfterValidator(check)


def bounded(kind, **bounds):
    return Annotated[kind, Field(**bounds)]


PET = bounded(Cat | Dog, discriminator="kind")
# A type, a value that it refuses, and the whole fix.
CASES = [
    (bounded(int, ge=1), 0, "Set field to a whole number that is at least 1."),
    (bounded(int, le=5), 6, "Set field to a whole number that is at most 5."),
    (bounded(int, multiple_of=2), 1, "Set field to a whole number that is a multiple of 2."),
    (bounded(float, gt=0, lt=1), 1, "Set field to a number that is over 0 and under 1."),
    (
        bounded(float, allow_inf_nan=False),
        "inf",
        "Set field to a number; it must be a finite number.",
    ),
    (bool, "maybe", "Set field to true or false."),
    (Colour, "green", "Set field to one of red, blue."),
    (Literal[1, True, None], 2, "Set field to one of 1, true, null."),
    (bounded(Text, max_length=3), "four", "Set field to text of 1 to 3 characters."),
    (
        bounded(str, pattern="^a", max_length=2),
        "abc",
        "Set field to text that matches ^a, of 0 to 2 characters.",
    ),
    (Email, "a", "Set field to an email address, such as name@example.com."),
    (date, "soon", "Set field to a date, such as 2026-01-31."),
    (time, "noon", "Set field to a time, such as 09:30:00."),
    (timedelta, "long", "Set field to a duration, such as PT90S."),
    (PastDate, "9999-01-01", "Set field to a date, such as 2026-01-31; it must be in the past."),
    (UUID, "a", "Set field to a UUID."),
    (list[int], 1, "Set field to a list of items, each a whole number."),
    (bounded(list, min_length=2), [], "Set field to a list of at least 2 items."),
    (set[int], ["a"], "Set field.0 to a whole number."),
    (tuple[int, bool], [1], "Set field.1 to true or false."),
    (tuple[int, bool], 1, "Set field to a list of 2 items: a whole number, then true or false."),
    (dict[str, int], [], "Set field to an object in which each value is a whole number."),
    (dict[Slug, bool], {"a": 7}, "Set field.a to true or false."),
    (dict[str, int], {"a\n": "b"}, 'Set field."a\\n" to a whole number.'),
    (dict[Colour, int], {"x": 1}, "Change the key \"x\" of field; it must be 'red' or 'blue'."),
    (int | list[bool], "a", "Set field to a whole number, or a list of items, each true or false."),
    (PET, {"kind": "cat", "lives": 10}, "Set field.lives to a whole number that is at most 9."),
    (Dog, {"kind": "dog", "kinds": 1}, 'Remove "kinds". The fields are kind.'),
    (Tree, {"size": 1, "branch": []}, 'Rename "branch" to branches.'),
    (Tree, {"size": 1, "branches": [{}]}, "Set field.branches.0.size to a whole number."),
    (
        Annotated[int, raising(lambda n: ValueError("must be odd"))],
        2,
        "Set field to a whole number; it must be odd.",
    ),
    (Annotated[str, raising(AssertionError)], "No.", "Set field to text; it was refused: No."),
]
KINDS = [kind for kind, _, _ in CASES] + [
    *(datetime, AwareDatetime, HttpUrl, bytes, JsonValue, Cat | Tree, dict[str, Any]),
    bounded(date, gt=date(2026, 1, 1)),
    bounded(Decimal, max_digits=2),
    Annotated[Any, raising(ValueError)],
    Annotated[Any, raising(lambda value: PydanticCustomError("too_long", "{v}", {"v": value}))],
]
WORDS = st.sampled_from(["kind", "cat", "lives", "size", "branches", "[key]", "2025-01-31", "7"])
TEXTS = WORDS | st.text(max_size=4) | st.sampled_from(["\x1b[2J\n", "\ud800", "z" * 5000])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | TEXTS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXTS, inner, max_size=3),
    max_leaves=4,
)


def holding(kind):
    return create_model("Holder", __base__=Model, field=(kind, ...))


MODELS = [holding(kind) for kind in KINDS]


def refusal(model, data):
    with pytest.raises(Problem) as caught:
        validated(model, data, "a tool")
    return caught.value


def file_problems(model, data, folder):
    reader = Reader(folder)
    reader.check(folder / "file.md", model, data)
    return [problem.removeprefix("file.md: ") for problem in reader.problems]


def assert_fit_to_show(text):
    assert text.isprintable() and "z" * 201 not in text and len(text) < 3000
    assert not re.search(r"after validation|instance of (Cat|Dog|Tree)|function-|\$ref", text)


@pytest.mark.parametrize(("kind", "value", "fix"), CASES, ids=[fix[:50] for _, _, fix in CASES])
def test_the_fix_says_what_the_field_takes(kind, value, fix):
    assert refusal(holding(kind), {"field": value}).fix == fix


@settings(max_examples=60)
@given(value=VALUES)
def test_any_refusal_names_the_field_and_is_short_and_true(tmp_path_factory, value):
    for model in MODELS:
        data = {"field": value}
        try:
            model.model_validate(data)
        except ValidationError:
            problem = refusal(model, data)
            problems = file_problems(model, data, tmp_path_factory.getbasetemp())
        else:
            continue
        assert "field" in problem.message
        assert problems and all(line.startswith("field") for line in problems)
        for text in (problem.message, problem.fix, *problems):
            assert_fit_to_show(text)
        # A fix that only describes the schema must not describe what was sent.
        schema = schema_of(model)
        if "field is not " in problem.message and "format" not in json.dumps(schema):
            is_blank = isinstance(value, str) and not value.strip()
            assert is_blank or not Draft202012Validator(schema).is_valid(data), problem.message


def test_every_error_that_pydantic_has_is_worded(tmp_path):
    known = list_all_errors()
    assert {error["type"] for error in known} == set(get_args(core_schema.ErrorType))
    for error in known:
        failure = PydanticKnownError(error["type"], error["example_context"])
        model = holding(Annotated[Any, raising(lambda value, failure=failure: failure)])
        problem = refusal(model, {"field": 1})
        [line] = file_problems(model, {"field": 1}, tmp_path)
        assert "field" in problem.message and "field" in problem.fix, error["type"]
        assert_fit_to_show(problem.message + problem.fix + line)


def test_a_field_is_named_as_the_caller_wrote_it():
    class Range(BaseModel):
        start: int = Field(alias="from")
        end: int = Field(0, validation_alias=AliasChoices("to", "until"))
        last: int = Field(default_factory=lambda fields: fields["end"])

        @model_validator(mode="after")
        def in_order(self):
            if self.start > self.end:
                raise ValueError("from is after to")
            return self

    assert refusal(Range, {}).message == "Invalid input for a tool: from is missing."
    assert "until must be a valid integer" in refusal(Range, {"from": 0, "until": "x"}).message
    assert refusal(Range, {"from": 1}).message == "Invalid input for a tool: from is after to."


def test_a_deep_fault_gets_a_short_path():
    tree = {"size": "x"}
    for _ in range(30):
        tree = {"size": 1, "branches": [tree]}
    assert refusal(Tree, tree).fix == "Set branches...0.size to a whole number."


def test_every_schema_is_flat_and_valid_and_takes_a_deep_tree():
    for model in [*MODELS, Tree]:
        Draft202012Validator.check_schema(schema_of(model))
        assert "$defs" not in json.dumps(schema_of(model))
    tree = {"size": 1, "branches": [{"size": 2, "branches": [{"size": 3}]}]}
    assert Draft202012Validator(schema_of(Tree)).is_valid(tree)
    assert not Draft202012Validator(schema_of(Tree)).is_valid({"size": 1, "branches": [{}]})


@pytest.mark.parametrize(
    ("kind", "value", "problem"),
    [
        (bounded(Text, max_length=90), "x" * 91, "field: must have at most 90 characters"),
        (bounded(list, min_length=1), [], "field: must have at least 1 item"),
        (list[Dog], ["dog"], "field.0: must be an object of named fields"),
        (PET, {"kind": "cat"}, "field.lives: is missing or empty"),
        (PET, {"kind": "cow"}, "field: must have 'kind' set to one of 'cat', 'dog'"),
        (int | str, [], "field: must be a valid integer, or must be a valid string"),
    ],
)
def test_a_content_file_gets_the_rule_that_it_broke(tmp_path, kind, value, problem):
    assert file_problems(holding(kind), {"field": value}, tmp_path) == [problem]

"""Today's Workers answer as the released ones did. The requests are in release_requests.py."""

import httpx
import pytest

from support.release_comparison import differences, surprises
from support.release_requests import REQUESTS


def test_every_reply_keeps_what_the_released_one_had(released_replies, after):
    report = []
    for ask, old, new in zip(REQUESTS, released_replies, after.replies, strict=True):
        if found := surprises(ask, old, new):
            report += [str(ask), *(f"    {line}" for line in found[:40])]
    if report:
        pytest.fail("\n".join(report), pytrace=False)


def test_the_requests_reach_every_kind_of_reply(released_replies):
    statuses = {reply.status_code for reply in released_replies}
    assert statuses >= {200, 201, 202, 204, 304, 400, 401, 403, 404, 405, 409, 413, 414, 415, 429}


def reply(body, status=200, **headers):
    return httpx.Response(status, json=body, headers=headers)


@pytest.mark.parametrize(
    ("old", "new", "is_allowed"),
    [
        (reply({"a": 1}), reply({"a": 1, "b": 2}), True),
        (reply({"message": "No."}), reply({"message": "Not that."}), True),
        (reply({"tools": [{"name": "a"}]}), reply({"tools": [{"name": "b"}, {"name": "a"}]}), True),
        (reply({"text": "a\nb"}), reply({"text": "a\nnew\nb"}), True),
        (reply({"a": 1}), reply({"b": 1}), False),
        (reply({"a": 1}), reply({"a": True}), False),
        (reply({"hits": [1]}), reply({"hits": [1, 2]}), False),
        (reply({"tools": ["a"]}), reply({"tools": ["b", "c"]}), False),
        (reply({"text": "a\nb"}), reply({"text": "b\na"}), False),
        (reply({"text": '{"code": "a"}'}), reply({"text": '{"code": "b"}'}), False),
        (reply({}), reply({}, 201), False),
        (reply({}, allow="GET"), reply({}, allow="POST"), False),
        (reply({}, etag="a"), reply({}), False),
    ],
)
def test_the_comparison_allows_additions_only(old, new, is_allowed):
    assert (differences(old, new) == []) == is_allowed

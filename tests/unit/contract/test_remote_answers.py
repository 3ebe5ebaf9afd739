"""A call to an object that runs other code than the Worker, as it may during a deploy."""

import pytest

from datspace_contract.budget import BudgetApi, Spent
from datspace_contract.core.errors import Problem
from datspace_contract.core.remote import Remote

pytestmark = pytest.mark.anyio


def answering(answer, sent=None):
    async def transport(*call):
        if sent is not None:
            sent.append(call)
        return answer

    return Remote(transport)


async def test_a_field_that_a_later_release_adds_is_passed_over():
    later = answering({"ok": True, "used": 1, "left": 9})
    assert await later.call(BudgetApi.spend, "model", 10) == Spent(used=1)


async def test_an_answer_that_cannot_be_read_is_a_503_and_is_not_logged(caplog):
    with pytest.raises(Problem) as raised:
        await answering([{"body": "private words"}]).call(BudgetApi.spend, "model", 10)
    assert raised.value.status == 503
    assert "BudgetApi.spend" in caplog.text
    assert "private" not in caplog.text


async def test_a_deadline_and_keywords_reach_the_transport():
    sent = []
    await answering({"ok": True, "used": 1}, sent).within(2).call(BudgetApi.spend, "model", limit=3)
    assert sent == [("spend", ["model", 3], 2)]

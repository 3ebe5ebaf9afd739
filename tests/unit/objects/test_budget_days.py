import pytest

from datspace_contract.budget import BudgetApi, Spent
from datspace_contract.core.remote import Refused

pytestmark = pytest.mark.anyio


async def test_a_budget_stops_at_its_limit_until_midnight(objects):
    async def spend(name="model"):
        return await objects.budget.call(BudgetApi.spend, name, 2)

    assert [await spend(), await spend()] == [Spent(used=1), Spent(used=2)]
    objects.clock.advance(12 * 3600 - 0.001)
    assert await spend() == Refused("over_budget", used=2)
    assert await spend("review") == Spent(used=1)
    objects.clock.advance(0.001)
    assert await spend() == Spent(used=1)


async def test_days_are_kept_for_a_week(objects):
    for _ in range(10):
        await objects.budget.call(BudgetApi.spend, "model", 1)
        objects.clock.advance(86_400)
    days = objects.hosts["budget"].sql.rows("SELECT min(day) first, max(day) last FROM spend")
    assert days == [{"first": "2026-11-03", "last": "2026-11-10"}]

"""Unanswered: the search words and skills that found nothing."""

from datspace_ai.unanswered import Unanswered
from datspace_ai.web.http import Json, Reply
from datspace_ai.web.views import View, see_other
from datspace_ai.withdrawals import Withdrawals
from datspace_contract.admin import WordsQuery
from datspace_contract.extension import Extension
from datspace_contract.objects.budget import BudgetApi
from datspace_contract.objects.remote import plain
from datspace_contract.routes import Route
from datspace_contract.unanswered import KEPT_DAYS

_SCREEN = "/console/unanswered"


async def words(query: WordsQuery, unanswered: Unanswered) -> Json:
    """The words that found nothing in the last 30 days, the most asked first."""
    found = []
    if unanswered.tools:
        await unanswered.flush()
        found = await unanswered.budget.call(BudgetApi.words, query.limit + 1)
    shown, more = plain(found[: query.limit]), len(found) > query.limit
    return {"on": bool(unanswered.tools), "words": shown, "more": more}


async def forget(unanswered: Unanswered, withdrawals: Withdrawals) -> Json:
    """Deletes every counted word."""
    await unanswered.flush()
    await unanswered.budget.call(BudgetApi.forget_words, 0)
    await withdrawals.record_change("words")
    return {"words": []}


async def words_screen(query: WordsQuery, unanswered: Unanswered) -> View:
    """The Unanswered screen."""
    values = await words(query, unanswered) | {"kept_days": KEPT_DAYS, "limit": query.limit}
    return View("unanswered.html", "Unanswered", values)


async def forget_by_form(unanswered: Unanswered, withdrawals: Withdrawals) -> Reply:
    """Deletes every counted word."""
    await forget(unanswered, withdrawals)
    return see_other(_SCREEN, "The words are deleted.")


extension = Extension(
    routes=[
        Route("GET", "/admin/unanswered", words, WordsQuery, access="owner"),
        Route("DELETE", "/admin/unanswered", forget, access="owner", action="forget words"),
        Route("GET", _SCREEN, words_screen, WordsQuery, access="session", menu="Unanswered"),
        Route("POST", f"{_SCREEN}/forget", forget_by_form, access="session", action="forget words"),
    ]
)

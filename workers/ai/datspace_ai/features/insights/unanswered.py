"""Unanswered: the search words and skills that found nothing."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from datspace_ai.calls.unanswered import Unanswered
from datspace_ai.storage.withdrawals import Withdrawals
from datspace_ai.web.views import View, back_to
from datspace_contract.budget import BudgetApi, WordCount
from datspace_contract.content.catalog import Catalog
from datspace_contract.content.edit_links import SETTINGS, SKILLS, EditLinks
from datspace_contract.core.model import Model, Whole
from datspace_contract.core.remote import plain
from datspace_contract.cv.profile import CV
from datspace_contract.insights.unanswered import JOB, KEPT_DAYS
from datspace_contract.owner.untrusted import NOTICE
from datspace_contract.registry.action import Action, Command, InConsole
from datspace_contract.registry.as_tool import AsTool
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.lines import Line, Note, Table

_SCREEN = "/console/unanswered"


class WordsQuery(Model):
    limit: Annotated[int, Field(ge=1, le=1000, strict=True), Whole] = Field(
        default=50, description="The most words to list."
    )


@dataclass(frozen=True)
class Words:
    on: bool
    words: list[WordCount]
    more: bool


async def words(wanted: WordsQuery, unanswered: Unanswered) -> Words:
    """List the search words and skills that found nothing in the last 30 days."""
    found = []
    if unanswered.tools:
        await unanswered.flush()
        found = await unanswered.budget.call(BudgetApi.words, wanted.limit + 1)
    return Words(bool(unanswered.tools), found[: wanted.limit], len(found) > wanted.limit)


async def forget(unanswered: Unanswered, withdrawals: Withdrawals) -> Words:
    """Delete every counted word."""
    await unanswered.flush()
    await unanswered.budget.call(BudgetApi.forget_words, 0)
    await withdrawals.record_change("words")
    return Words(bool(unanswered.tools), [], False)


def _screen(result: Words, wanted: WordsQuery, catalog: Catalog) -> View:
    link = EditLinks(catalog).link
    # Where another name for a word goes, by tool. Those in site.toml serve for skills too.
    aliases = {"search": link(SETTINGS), "check_skills": link(SKILLS) or link(SETTINGS)}
    values = vars(result) | {"kept_days": KEPT_DAYS, "limit": wanted.limit}
    values |= {"edit_cv": link(CV.name), "edit_aliases": aliases}
    return View("insights/unanswered.html", "Unanswered", values)


def _marked(found: Words) -> dict[str, Any]:
    return {"notice": NOTICE, "on": found.on, "untrusted": plain(found.words), "more": found.more}


def _lines(found: Words) -> Iterator[Line]:
    if not found.on:
        yield Note("This is off. Set unanswered = true in content/site.toml, and deploy.")
    elif not found.words:
        yield Note("None.")
    else:
        rows = [(row.word, row.count, row.tool, row.last) for row in found.words]
        yield Table([("word", "times", "tool", "last"), *rows])
    if found.more:
        yield Note("There are more: raise --limit.")


extension = Extension(
    actions=[
        Action(
            "GET",
            "/admin/unanswered",
            words,
            commands=[Command("unanswered", _lines)],
            console=InConsole(_SCREEN, _screen, menu="Unanswered"),
            tool=AsTool("list_unanswered", "insights", fixed={"limit": 50}, shows=_marked),
        ),
        Action(
            "DELETE",
            "/admin/unanswered",
            forget,
            trail="forget words",
            commands=[Command("unanswered --forget", lambda _: ["The words are deleted."])],
            console=InConsole(f"{_SCREEN}/forget", back_to(_SCREEN, "The words are deleted.")),
        ),
    ],
    jobs={JOB: Unanswered},
)

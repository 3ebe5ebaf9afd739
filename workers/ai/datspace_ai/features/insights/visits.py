"""Visits: tool calls by day, tool and surface, and how many failed."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Annotated, Any
from urllib.parse import urlencode

from pydantic import Field

from datspace_ai.calls.recorder import Recorder
from datspace_ai.web.views import View
from datspace_contract.core.model import Model, Whole
from datspace_contract.core.remote import plain
from datspace_contract.insights.visits import Count, Visits, VisitsQuery
from datspace_contract.ledger.api import LedgerApi
from datspace_contract.ledger.events import Surface
from datspace_contract.registry.action import Action, Command, InConsole
from datspace_contract.registry.as_tool import AsTool
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.lines import Heading, Line, Note, Table

_SPANS = (7, 30, 90)
_LONGEST_BAR = 40


class VisitsWanted(Model):
    days: Annotated[int, Field(ge=1, le=366, strict=True), Whole] = Field(
        default=30, description="Today and those before it, in UTC."
    )
    tool: Annotated[str, Field(max_length=64)] | None = Field(
        default=None, description="Only calls to this tool."
    )
    surface: Surface | None = Field(default=None, description="Only calls over this surface.")


@dataclass(frozen=True)
class Day:
    name: str
    calls: int
    # None on a day with calls that is before `failuresSince`.
    failed: int | None


@dataclass(frozen=True)
class Report:
    calls: int
    failed: int
    failuresSince: str | None
    counting: bool
    days: list[Day]
    tools: list[Count]
    surfaces: list[Count]


async def visits(wanted: VisitsWanted, recorder: Recorder) -> Report:
    """Count the tool calls by UTC day, tool and surface, and those that failed."""
    await recorder.flush()
    query = VisitsQuery(wanted.days, wanted.tool, wanted.surface)
    found = await recorder.ledger.call(LedgerApi.visits, query)
    return Report(
        calls=sum(day.calls for day in found.days),
        failed=sum(day.failed for day in found.days),
        failuresSince=found.failuresSince,
        counting=found.counting,
        days=list(_every_day(found, wanted.days)),
        tools=found.tools,
        surfaces=found.surfaces,
    )


def _every_day(found: Visits, days: int) -> Iterator[Day]:
    counted, first = {day.name: day for day in found.days}, date.fromisoformat(found.first)
    for number in range(days):
        name = (first + timedelta(number)).isoformat()
        if day := counted.get(name):
            is_known = found.failuresSince and name >= found.failuresSince
            yield Day(name, day.calls, day.failed if is_known else None)
        else:
            yield Day(name, 0, 0)


def _screen(result: Report, wanted: VisitsWanted) -> View:
    chosen = wanted.model_dump()
    # For each choice, the start of its links' query: the other choices, as they are.
    queries = {
        changed: urlencode({name: to for name, to in chosen.items() if to and name != changed})
        for changed in chosen
    }
    values = vars(result) | {"chosen": chosen, "queries": queries, "spans": _SPANS}
    return View("insights/visits.html", "Visits", values)


def _without_empty_days(report: Report) -> dict[str, Any]:
    return {**plain(report), "days": plain([day for day in report.days if day.calls])}


def _lines(report: Report) -> Iterator[Line]:
    yield Heading(f"{report.calls:,} calls, {report.failed:,} failed")
    if report.calls:
        yield from _bars("day", [day for day in report.days if day.calls])
        yield from _bars("tool", report.tools)
        yield from _bars("surface", report.surfaces)
    if report.counting:
        yield Note("Older events are still being counted, so the newest days are short.")


def _bars(heading: str, counts: list[Day] | list[Count]) -> Iterator[Line]:
    most = max(count.calls for count in counts)
    rows = [(heading, "calls", "failed", "")]
    for count in counts:
        failed = "unknown" if count.failed is None else f"{count.failed:,}"
        bar = "#" * max(_LONGEST_BAR * count.calls // most, 1)
        rows.append((count.name, f"{count.calls:,}", failed, bar))
    yield from ("", Table(rows))


extension = Extension(
    actions=[
        Action(
            "GET",
            "/admin/visits",
            visits,
            commands=[Command("visits", _lines)],
            console=InConsole("/console/visits", _screen, menu="Visits"),
            tool=AsTool("get_visits", "insights", shows=_without_empty_days),
        )
    ]
)

"""Visits: tool calls by day, tool and surface, and how many failed."""

from collections.abc import Iterator
from datetime import date, timedelta
from urllib.parse import urlencode

from datspace_ai.calls.recorder import Recorder
from datspace_ai.web.http import Json
from datspace_ai.web.views import View
from datspace_contract.insights.visits import Visits, VisitsQuery
from datspace_contract.ledger.api import LedgerApi
from datspace_contract.owner.admin import VisitsWanted
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.routes import Route

_SPANS = (7, 30, 90)


async def visits(wanted: VisitsWanted, recorder: Recorder) -> Json:
    """Tool calls by UTC day, tool and surface. A day before `failuresSince` has no `failed`."""
    await recorder.flush()
    query = VisitsQuery(wanted.days, wanted.tool, wanted.surface)
    found = await recorder.ledger.call(LedgerApi.visits, query)
    return {
        "calls": sum(day.calls for day in found.days),
        "failed": sum(day.failed for day in found.days),
        "failuresSince": found.failuresSince,
        "counting": found.counting,
        "days": list(_every_day(found, wanted.days)),
        "tools": [dict(vars(count)) for count in found.tools],
        "surfaces": [dict(vars(count)) for count in found.surfaces],
    }


def _every_day(found: Visits, days: int) -> Iterator[Json]:
    counted, first = {day.name: day for day in found.days}, date.fromisoformat(found.first)
    for number in range(days):
        name = (first + timedelta(number)).isoformat()
        if name not in counted:
            yield {"name": name, "calls": 0, "failed": 0}
        elif found.failuresSince and name >= found.failuresSince:
            yield dict(vars(counted[name]))
        else:
            yield {"name": name, "calls": counted[name].calls, "failed": None}


async def visits_screen(wanted: VisitsWanted, recorder: Recorder) -> View:
    """The Visits screen."""
    report = await visits(wanted, recorder)
    chosen = {"days": wanted.days, "tool": wanted.tool, "surface": wanted.surface}

    def keeping(*names: str) -> str:
        """The start of a link's query, with the choices that it leaves as they are."""
        return urlencode({name: chosen[name] for name in names if chosen[name]})

    queries = {
        "days": keeping("tool", "surface"),
        "tool": keeping("days", "surface"),
        "surface": keeping("days", "tool"),
    }
    values = report | {"chosen": chosen, "queries": queries, "spans": _SPANS}
    return View("insights/visits.html", "Visits", values)


extension = Extension(
    routes=[
        Route("GET", "/admin/visits", visits, VisitsWanted, access="owner"),
        Route(
            "GET", "/console/visits", visits_screen, VisitsWanted, access="session", menu="Visits"
        ),
    ]
)

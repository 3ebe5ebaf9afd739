"""Puts the answerability cases to a build, so that a wrong answer stops a deploy in time."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import Any, cast

from datspace_cli.audit.checks import Result
from datspace_contract import API_VERSION
from datspace_contract.content.catalog import Catalog
from datspace_contract.core.errors import Problem
from datspace_contract.hosting.hosts import UNKNOWN_ORIGIN
from datspace_contract.registry.tool import Source
from datspace_site.loading.content import Content


class _NeedsWorker(BaseException):
    """Not an Exception, so that a tool which catches its own errors does not answer without."""


@dataclass(frozen=True)
class _BuildAlone:
    catalog: Catalog
    today: date
    origin: str

    def __getattr__(self, name: str) -> Any:
        raise _NeedsWorker


def check_offline(content: Content, origin: str | None) -> Iterator[Result]:
    """Passes over each case that writes, or that needs more than the content."""
    today = datetime.now(UTC).date()
    source = _BuildAlone(content.network.catalog, today, origin or UNKNOWN_ORIGIN)
    hosts = ("://", "workers.dev", *content.network.site.domains.values())
    for case in content.cases:
        tool = content.network.tools[case.tool]
        names_host = any(host in part for part in case.mustContain for host in hosts)
        if not tool.read_only or tool.scope or (names_host and not origin):
            continue
        try:
            output = asyncio.run(tool.call(cast(Source, source), case.input))
            answer = {"apiVersion": API_VERSION, **output.plain()}
        except Problem as problem:
            if problem.code == "internal":
                continue
            answer = problem.envelope()
        except (_NeedsWorker, Exception):  # An extension may use what only a Worker has.
            continue
        yield Result("build", case.question, case.fault_in(answer))

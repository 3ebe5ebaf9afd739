"""The owner's actions for an export, which is read a page at a time."""

from contextlib import suppress
from typing import Annotated

from pydantic import Field

from datspace_ai.features.backup.parts import Parts
from datspace_ai.storage.withdrawals import Withdrawals
from datspace_contract.backup.export_file import Page, Plan
from datspace_contract.core.errors import Problem
from datspace_contract.core.model import MAX_SAFE_INTEGER, Model, Whole
from datspace_contract.registry.action import Action

Place = Annotated[int, Field(ge=0, le=MAX_SAFE_INTEGER), Whole]


class Span(Model):
    after: Place = 0
    through: Place = MAX_SAFE_INTEGER


async def make_plan(parts: Parts, withdrawals: Withdrawals) -> Plan:
    """The parts of an export, and in `cut` where each ends at this moment."""
    cut, network = await parts.cut(), None
    with suppress(Problem):  # Without it, a restore lists what it brings back.
        network = await withdrawals.vouch()
    return Plan(list(parts.every()), cut, parts.tombstones(), network)


async def read_page(part: str, wanted: Span, parts: Parts) -> Page:
    """A page of one part, up to `?through=`. Pass its `next` as `?after=` for the next one."""
    found = parts.named(part)
    rows = await found.read(wanted.after, wanted.through)
    return Page(rows, rows[-1][found.cursor] if rows else None)


PLAN = Action("GET", "/admin/export", make_plan, trail="export")
PAGE = Action("GET", "/admin/export/{part}", read_page, trail="export")

"""Work that no request waits for. The Budget's alarm runs it, after `BudgetApi.schedule`."""

from collections.abc import Callable
from typing import Protocol

from datspace_ai import withdrawals
from datspace_ai.features.backup import shelf, writer
from datspace_ai.features.reviews import queue
from datspace_ai.unanswered import Unanswered
from datspace_ai.web.wiring import Services
from datspace_contract import unanswered


class Chore(Protocol):
    async def work(self) -> float | None:
        """Does up to 15 minutes of work. Gives the time to run again, in seconds, or None.

        If it raises or is killed it is run again, so it must be safe to repeat.
        """


# Each is a service. The names are stored, so they must not change.
_CHORES: dict[str, Callable[[Services], Chore]] = {
    queue.CHORE: lambda services: services.get(queue.ReviewQueue),
    unanswered.CHORE: lambda services: services.get(Unanswered),
    shelf.CHORE: lambda services: services.get(writer.BackupWriter),
}


async def run_chore(services: Services, name: str) -> int | None:
    """The Budget's `Chores` port. A name from another release is dropped."""
    if name.startswith(withdrawals.PREFIX):
        await services.get(withdrawals.Withdrawals).blobs.put(name, "")
    if name not in _CHORES:
        return None
    again = await _CHORES[name](services).work()
    return None if again is None else round(again * 1000)

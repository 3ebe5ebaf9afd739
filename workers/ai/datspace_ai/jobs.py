"""Work that no request waits for. The Budget's alarm runs it, after `BudgetApi.schedule`."""

from typing import Protocol

from datspace_ai.web.services import Services
from datspace_contract.registry.network import Network


class Job(Protocol):
    """A service that an extension names in its `jobs`."""

    async def work(self, *subject: str) -> float | None:
        """Does up to 15 minutes of work. Gives the time to run again, in seconds, or None.

        If it raises or is killed it is run again, so it must be safe to repeat. One that was
        scheduled as `name/subject` is given the subject.
        """


async def run_job(services: Services, name: str) -> int | None:
    """The Budget's `RunJob` port. A name that no extension has is dropped."""
    name, *subject = name.split("/", 1)
    jobs = services.get(Network).registry.jobs()
    if name not in jobs:
        return None
    job: Job = services.get(jobs[name])
    again = await job.work(*subject)
    return None if again is None else round(again * 1000)

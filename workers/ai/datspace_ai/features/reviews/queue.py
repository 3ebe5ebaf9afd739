"""Reviews that run themselves, an entry at a time.

The queue is in D1, and the Budget's alarm works through it: a request's own tasks end after 30
seconds. An entry leaves only once it is scored, so a run that is killed is made again.
"""

from dataclasses import dataclass

from pydantic_core import to_json

from datspace_ai.features.reviews.kept import KeptReviews
from datspace_ai.features.reviews.reviewer import DAY_SECONDS, Reviewer, Run
from datspace_ai.ports import Clock
from datspace_ai.storage.store import REVIEW_QUEUE, Store
from datspace_contract.budget import BudgetApi
from datspace_contract.content.catalog import Catalog
from datspace_contract.content.entry import Listing
from datspace_contract.core.errors import Problem, unavailable
from datspace_contract.core.remote import Remote
from datspace_contract.ledger.events import timestamp
from datspace_objects.storage.tables import Row, Statement

JOB = "reviews"
# The rest of the day's calls are left for the reviews that the owner runs.
QUEUED_CALLS = 80
MAX_TRIES = 3
_RETRY_SECONDS = 600
_MOST_LISTED = 100
_IN_TURN = """
SELECT entry, hash, at, tries, error FROM review_queue ORDER BY tries, at DESC, rowid LIMIT ?
"""


@dataclass(frozen=True)
class Waiting:
    entry: str
    hash: str
    at: str
    tries: int
    error: str | None
    gaveUp: bool


@dataclass(frozen=True)
class QueueState:
    queued: list[Waiting]
    total: int


@dataclass
class ReviewQueue:
    catalog: Catalog
    reviewer: Reviewer
    kept: KeptReviews
    store: Store
    budget: Remote[BudgetApi]
    clock: Clock

    async def add(self, entry: Listing) -> None:
        await self.reviewer.require_ready()
        await self.store.batch(*self._changes([entry.id], [entry]))
        await self._wake()

    async def add_changed(self) -> int:
        """Queues each entry whose present text has no review, and gives how many wait."""
        await self.reviewer.require_ready()
        entries, reviewed = self.catalog.listings(), await self.kept.texts()
        present = {(entry.id, entry.hash) for entry in entries}
        rows = await self.store.rows("SELECT entry, hash FROM review_queue")
        queued = {(row["entry"], row["hash"]) for row in rows}
        known = reviewed | queued
        changed = [entry for entry in entries if (entry.id, entry.hash) not in known]
        outdated = [id for id, _ in queued - present]
        await self.store.batch(
            *self._changes([*outdated, *(entry.id for entry in changed)], changed),
            # A deploy may have mended what made them fail.
            ("UPDATE review_queue SET tries = 0, error = NULL WHERE tries", ()),
        )
        if waiting := len(changed) + len(queued & present):
            await self._wake()
        return waiting

    async def state(self) -> QueueState:
        rows, [count] = await self.store.batch(
            (_IN_TURN, [_MOST_LISTED]), ("SELECT count(*) AS total FROM review_queue", ())
        )
        queued = [Waiting(**row, gaveUp=row["tries"] >= MAX_TRIES) for row in rows]
        return QueueState(queued, count["total"])

    async def work(self) -> float | None:
        """Reviews the next entry, and gives the time to go on at."""
        waiting = await self.store.rows(_IN_TURN, 1)
        if not waiting or waiting[0]["tries"] >= MAX_TRIES:
            return None
        [queued] = waiting
        # By its time too: a deploy may queue the entry anew while the models read.
        this, key = "entry = ? AND at = ?", [queued["entry"], queued["at"]]
        try:
            await self._review(queued)
        except Problem as problem:
            now = self.clock.now()
            if problem.code == "rate_limited":
                return now - now % DAY_SECONDS + DAY_SECONDS
            failed = f"UPDATE review_queue SET tries = tries + 1, error = ? WHERE {this}"
            await self.store.rows(failed, problem.message, *key)
            return now + _RETRY_SECONDS
        await self.store.rows(f"DELETE FROM review_queue WHERE {this}", *key)
        return self.clock.now()

    async def _review(self, queued: Row) -> None:
        """Raises unless every model has scored the entry since it was queued."""
        await self.reviewer.require_ready()
        entry = self.catalog.entry(queued["entry"])
        # For some minutes after a deploy, the Budget can still run the last one's content.
        if entry.hash != queued["hash"]:
            raise unavailable("Its text is not the one that was queued.", "Queue it again.")
        latest = await self.kept.latest(entry)
        done = {review.model for review in latest if review.at >= queued["at"]}
        run = Run(entry, QUEUED_CALLS)
        await self.reviewer.review(run, [m for m in self.reviewer.named_models if m not in done])
        scored = {review.model for review in run.reviews}
        for model, problem in run.stops.items():
            if model not in scored:
                raise Problem(problem.code, f"{model}: {problem.message}", problem.fix)

    def _changes(self, removed: list[str], added: list[Listing]) -> list[Statement]:
        at = timestamp(self.clock.now())
        rows = [(entry.id, entry.hash, at, 0) for entry in added]
        named = "SELECT value FROM json_each(?)"
        return [
            (f"DELETE FROM review_queue WHERE entry IN ({named})", [to_json(removed).decode()]),
            REVIEW_QUEUE.insert_many(("entry", "hash", "at", "tries"), rows),
        ]

    async def _wake(self) -> None:
        await self.budget.call(BudgetApi.schedule, JOB, round(self.clock.now() * 1000))

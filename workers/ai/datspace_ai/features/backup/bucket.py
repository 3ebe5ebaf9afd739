"""The backups in R2. The bucket's own list is the record, so it outlives every other store."""

import math
import uuid
from contextlib import suppress
from dataclasses import dataclass

from datspace_ai.features.backup.progress import (
    PREFIX,
    SUFFIX,
    FailedTry,
    Keys,
    Progress,
    key_of,
    name_in,
    seconds_of,
)
from datspace_ai.ports import Blobs, Clock
from datspace_ai.web.http import Reply
from datspace_contract.budget import BudgetApi
from datspace_contract.core.errors import Problem, echo, unavailable
from datspace_contract.core.remote import Remote
from datspace_contract.ledger.api import LedgerApi
from datspace_contract.ledger.events import timestamp
from datspace_contract.registry.lines import minute
from datspace_contract.registry.network import Network

JOB = "backup"
DAY_SECONDS = 86_400


@dataclass(frozen=True)
class Backup:
    # For another network's, its whole name.
    id: str
    at: str
    # None while it is being written.
    bytes: int | None = None
    # About when it goes. None if it stays until the owner deletes it.
    until: str | None = None
    # Whether another network made it.
    other: bool = False

    def row(self) -> list[str]:
        """As a command prints it."""
        size = "being written" if self.bytes is None else f"{self.bytes:,} bytes"
        kept = f"until about {minute(self.until)}" if self.until else "until it is deleted"
        return [self.id, size, kept + "; by another network or an earlier release" * self.other]


@dataclass(frozen=True)
class BackupList:
    keep: int
    running: bool
    # This network's first, newest first.
    backups: list[Backup]
    nextAt: str | None = None
    failure: FailedTry | None = None

    @property
    def finished(self) -> list[Backup]:
        return [backup for backup in self.backups if backup.bytes is not None]


@dataclass
class Backups:
    network: Network
    blobs: Blobs
    budget: Remote[BudgetApi]
    ledger: Remote[LedgerApi]
    clock: Clock

    @property
    def keep(self) -> int:
        """For how many days. With 0, none is made or deleted unless the owner asks."""
        return self.network.site.keep_backups

    async def keys(self) -> Keys:
        return Keys.of(await self.ledger.call(LedgerApi.network_id))

    async def sizes(self) -> dict[str, int]:
        """Of every network's backups, by name, newest first."""
        self._require_bucket()
        stored = await self.blobs.sizes(PREFIX)
        return {name: size for key, size in reversed(stored.items()) if (name := name_in(key))}

    async def status(self) -> BackupList:
        self._require_bucket()
        try:
            keys = await self.keys()
        except Problem as problem:  # A backup is most wanted when the Ledger is lost.
            listed = [Backup(name, _at(name), size) for name, size in (await self.sizes()).items()]
            failure = self.failure(problem.message, problem.fix)
            return BackupList(self.keep, False, listed, failure=failure)
        # In this order, a backup that begins or ends meanwhile is not missed.
        asked = await self.blobs.get(keys.asked)
        progress = await Progress.load(self.blobs, keys)
        sizes = await self.sizes()
        own: dict[str, int | None] = {progress.run.id: None} if progress.run else {}
        own |= {id: sizes.pop(f"{id}.{keys.network}") for id in own_ids(sizes, keys)}
        due = self.due_after(next(iter(own))) if self.keep and own else None
        listed = [Backup(id, _at(id), size, self._until(id, due)) for id, size in own.items()]
        listed += [Backup(name, _at(name), size, other=True) for name, size in sizes.items()]
        running = bool(progress.run) or asked not in (None, progress.answered)
        next_at = timestamp(due) if due else None
        return BackupList(self.keep, running, listed, next_at, progress.failure)

    def failure(self, message: str, fix: str) -> FailedTry:
        return FailedTry(timestamp(self.clock.now()), message, fix)

    async def holding(self, since: str) -> list[Backup] | None:
        """Those that may hold what was stored at that time, newest first. None if R2 is down."""
        if not self.blobs.is_bound:
            return []
        try:
            listed = (await self.status()).backups
        except Problem:
            return None
        # An id has whole seconds.
        held = [backup for backup in listed if backup.at[:19] >= since[:19]]
        return sorted(held, key=lambda backup: backup.at, reverse=True)

    async def start_daily(self) -> None:
        """Has the job run within a day. From then on it sets its own times."""
        if self.keep and self.blobs.is_bound:
            with suppress(Problem):  # The next deploy or list tries again.
                await self._run_job_in(DAY_SECONDS)

    async def ask(self) -> None:
        """For one whose cut is after now. Those who ask before it begins share it."""
        self._require_bucket()
        before = await self.blobs.get(key := (await self.keys()).asked)
        try:
            await self.blobs.put(key, uuid.uuid4().hex)
        except Problem:  # If others kept the key busy, their asking serves as well.
            if await self.blobs.get(key) == before:
                raise
        await self._run_job_in(0)

    async def download(self, id: str) -> Reply:
        if not (found := await self.blobs.stream(await self._key(id))):
            raise no_backup(id)
        headers = {
            "content-type": "application/jsonl",
            "content-length": str(found.size),
            "content-disposition": f'attachment; filename="datspace-backup-{id}{SUFFIX}"',
            "cache-control": "no-store",
            "x-content-type-options": "nosniff",
        }
        return Reply(found.body, 200, headers)

    async def delete(self, id: str) -> None:
        await self.blobs.delete(await self._key(id))
        with suppress(Problem):  # The next is due sooner, if this was the newest.
            await self._run_job_in(0)

    def due_after(self, newest: str) -> float:
        return max(seconds_of(newest) + DAY_SECONDS, self.clock.now())

    def _until(self, id: str, next_due: float | None) -> str | None:
        """A backup goes with the first daily one after it has reached its age."""
        if next_due is None:
            return None
        days_left = math.ceil((seconds_of(id) - next_due) / DAY_SECONDS) + self.keep
        return timestamp(next_due + max(days_left, 0) * DAY_SECONDS)

    async def _run_job_in(self, seconds: float) -> None:
        due_ms = round((self.clock.now() + seconds) * 1000)
        await self.budget.call(BudgetApi.schedule, JOB, due_ms)

    async def _key(self, id: str) -> str:
        sizes = await self.sizes()
        name = id if id in sizes else f"{id}.{(await self.keys()).network}"
        if name not in sizes:
            raise no_backup(id)
        return key_of(name)

    def _require_bucket(self) -> None:
        if not self.blobs.is_bound:
            fix = "Add an R2 binding named PAYLOADS to wrangler.toml, or use datspace export."
            raise unavailable("This network has no R2 bucket for backups.", fix)


def own_ids(sizes: dict[str, int], keys: Keys) -> list[str]:
    return [name.partition(".")[0] for name in sizes if name.endswith(f".{keys.network}")]


def _at(name: str) -> str:
    return timestamp(seconds_of(name))


def no_backup(id: str) -> Problem:
    fix = "datspace backup list, or GET /admin/backups, gives each one's id."
    return Problem("not_found", f"There is no finished backup {echo(id)}.", fix)

"""The backups in R2. The bucket's own list is the record, so it outlives every other store."""

import math
import uuid
from contextlib import suppress
from dataclasses import dataclass

from datspace_ai.features.backup.progress import (
    PREFIX,
    SUFFIX,
    Keys,
    Progress,
    key_of,
    name_in,
    seconds_of,
)
from datspace_ai.ports import Blobs, Clock
from datspace_ai.web.http import Json, Reply
from datspace_contract.budget import BudgetApi
from datspace_contract.core.errors import Problem, echo, unavailable
from datspace_contract.core.remote import Remote
from datspace_contract.ledger.api import LedgerApi
from datspace_contract.ledger.events import timestamp
from datspace_contract.registry.network import Network

JOB = "backup"
DAY_SECONDS = 86_400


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

    async def status(self) -> Json:
        """This network's backups come first. The others' have their whole names as ids."""
        self._require_bucket()
        try:
            keys = await self.keys()
        except Problem as problem:  # A backup is most wanted when the Ledger is lost.
            listed = [_entry(name, size) for name, size in (await self.sizes()).items()]
            failure = self.failure(problem.message, problem.fix)
            return {"keep": self.keep, "running": False, "backups": listed, "failure": failure}
        # In this order, a backup that begins or ends meanwhile is not missed.
        asked = await self.blobs.get(keys.asked)
        progress = await Progress.load(self.blobs, keys)
        sizes = await self.sizes()
        own: dict[str, int | None] = {progress.run.id: None} if progress.run else {}
        own |= {id: sizes.pop(f"{id}.{keys.network}") for id in own_ids(sizes, keys)}
        listed = [_entry(id, size) for id, size in own.items()]
        status: Json = {
            "keep": self.keep,
            "running": bool(progress.run) or asked not in (None, progress.answered),
            "backups": listed + [_entry(*other) | {"other": True} for other in sizes.items()],
        }
        if self.keep and own:
            status["nextAt"] = timestamp(due := self.due_after(listed[0]["id"]))
            for entry in listed:
                days_left = math.ceil((seconds_of(entry["id"]) - due) / DAY_SECONDS) + self.keep
                entry["until"] = timestamp(due + max(days_left, 0) * DAY_SECONDS)
        if progress.failure:
            status["failure"] = progress.failure
        return status

    def failure(self, message: str, fix: str) -> dict[str, str]:
        return {"at": timestamp(self.clock.now()), "message": message, "fix": fix}

    async def holding(self, since: str) -> list[Json] | None:
        """Those that may hold what was stored at that time, newest first. None if R2 is down."""
        if not self.blobs.is_bound:
            return []
        try:
            listed = (await self.status())["backups"]
        except Problem:
            return None
        # An id has whole seconds.
        held = [backup for backup in listed if backup["at"][:19] >= since[:19]]
        return sorted(held, key=lambda backup: backup["at"], reverse=True)

    async def start_daily(self) -> None:
        """Has the chore run within a day. From then on it sets its own times."""
        if self.keep and self.blobs.is_bound:
            with suppress(Problem):  # The next deploy or list tries again.
                await self._run_chore_in(DAY_SECONDS)

    async def ask(self) -> None:
        """For one whose cut is after now. Those who ask before it begins share it."""
        self._require_bucket()
        await self.blobs.put((await self.keys()).asked, uuid.uuid4().hex)
        await self._run_chore_in(0)

    async def download(self, id: str) -> Reply:
        if not (found := await self.blobs.stream(await self._key(id))):
            raise _no_backup(id)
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
            await self._run_chore_in(0)

    def due_after(self, newest: str) -> float:
        return max(seconds_of(newest) + DAY_SECONDS, self.clock.now())

    async def _run_chore_in(self, seconds: float) -> None:
        due_ms = round((self.clock.now() + seconds) * 1000)
        await self.budget.call(BudgetApi.schedule, JOB, due_ms)

    async def _key(self, id: str) -> str:
        sizes = await self.sizes()
        name = id if id in sizes else f"{id}.{(await self.keys()).network}"
        if name not in sizes:
            raise _no_backup(id)
        return key_of(name)

    def _require_bucket(self) -> None:
        if not self.blobs.is_bound:
            fix = "Add an R2 binding named PAYLOADS to wrangler.toml, or use datspace export."
            raise unavailable("This network has no R2 bucket for backups.", fix)


def own_ids(sizes: dict[str, int], keys: Keys) -> list[str]:
    return [name.partition(".")[0] for name in sizes if name.endswith(f".{keys.network}")]


def _entry(id: str, size: int | None) -> Json:
    """One that is still being written has no `bytes`."""
    entry: Json = {"id": id, "at": timestamp(seconds_of(id))}
    return entry if size is None else entry | {"bytes": size}


def _no_backup(id: str) -> Problem:
    fix = "datspace backup list, or GET /admin/backups, gives each one's id."
    return Problem("not_found", f"There is no finished backup {echo(id)}.", fix)

"""The backups: their page under Health, and what Health says of the last one."""

from dataclasses import dataclass
from datetime import datetime

from pydantic import TypeAdapter

from datspace_ai.features.backup.bucket import DAY_SECONDS, JOB, Backup, BackupList, Backups
from datspace_ai.features.backup.writer import BackupWriter
from datspace_ai.ports import Clock
from datspace_ai.storage import withdrawals
from datspace_ai.web.http import Reply
from datspace_ai.web.template_filters import byte_size, relative, utc
from datspace_ai.web.views import View, see_other
from datspace_contract.owner.console import Finding
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.routes import Route

PATH = "/console/health/backups"
_LINK = ("See the backups", PATH)
_OVERDUE_SECONDS = 2 * DAY_SECONDS


@dataclass
class BackupsCheck:
    backups: Backups
    clock: Clock

    async def findings(self) -> list[Finding]:
        if not self.backups.blobs.is_bound:
            fix = "Bind an R2 bucket as PAYLOADS in wrangler.toml, or run datspace export yourself."
            return [Finding("Backups", "off", "There is no bucket to keep them in.", fix)]
        status = await self.backups.status()
        return [self._own(status), *_others(status)]

    def _own(self, status: BackupList) -> Finding:
        detail, age = "None has been made yet.", 0.0
        if last := next((one for one in status.finished if not one.other), None):
            age = self.clock.now() - datetime.fromisoformat(last.at).timestamp()
            detail = f"The last was made {relative(-age)}, and is {byte_size(last.bytes or 0)}."
        if failure := status.failure:
            detail = f"The last try failed. {failure.message}"
            return Finding("Backups", "failing", detail, failure.fix, link=_LINK)
        if not status.keep:
            fix = "For a daily one, raise keep_backups in site.toml."
            return Finding("Backups", "off", detail, fix, link=_LINK)
        if not last or age > _OVERDUE_SECONDS:
            return Finding("Backups", "warning", detail, "datspace backup now", link=_LINK)
        return Finding("Backups", "ok", detail, link=_LINK)


def _others(status: BackupList) -> list[Finding]:
    if not (count := sum(backup.other for backup in status.backups)):
        return []
    detail = f"The bucket has {count} by another network or an earlier release, which never expire."
    fix = "They keep text that was erased since. Delete those that you no longer need."
    return [Finding("Other backups", "warning", detail, fix, link=_LINK)]


def still_held(backups: list[Backup] | None) -> str:
    """What an erasure's notice says of its `backups`, which come newest first."""
    backups = TypeAdapter(list[Backup] | None).validate_python(backups)
    if backups is None:
        return "Backups may still hold the text, but could not be listed. See Health."
    if not backups:
        return ""
    newest, oldest = backups[0], backups[-1]
    which = f"The backup of {utc(newest.at)} still holds"
    if len(backups) > 1:
        which = f"The {len(backups)} backups made since {utc(oldest.at)} still hold"
    if not newest.until or not all(backup.until for backup in backups):
        return f"{which} the text. Backups are deleted under Health."
    return f"{which} the text, until about {utc(newest.until)}. To delete sooner, see Health."


async def backups_screen(backups: Backups) -> View:
    """The backups' page."""
    return View("backup/backups.html", "Backups", vars(await backups.status()))


async def make(backups: Backups) -> Reply:
    """Starts a backup."""
    await backups.ask()
    return see_other(PATH, "A backup was started.")


async def download(id: str, backups: Backups) -> Reply:
    """One backup's file."""
    return await backups.download(id)


async def delete(id: str, backups: Backups) -> Reply:
    """Deletes one backup."""
    await backups.delete(id)
    return see_other(PATH, "The backup was deleted.")


extension = Extension(
    jobs={JOB: BackupWriter, withdrawals.JOB: withdrawals.Withdrawals},
    checks={"Backups": BackupsCheck},
    routes=[
        Route("GET", PATH, backups_screen, access="session"),
        Route("POST", PATH, make, access="session", action="backup"),
        Route("GET", f"{PATH}/{{id}}", download, access="session", action="export"),
        Route("POST", f"{PATH}/{{id}}/delete", delete, access="session", action="delete-backup"),
    ],
)

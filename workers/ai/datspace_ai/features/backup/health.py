"""What Health says of the backups."""

from datetime import datetime

from datspace_ai.features.backup.actions import SCREEN
from datspace_ai.features.backup.bucket import DAY_SECONDS, BackupList, Backups
from datspace_ai.ports import Clock
from datspace_ai.web.template_filters import byte_size, relative
from datspace_contract.owner.console import Finding

_LINK = ("See the backups", SCREEN)
_OVERDUE_SECONDS = 2 * DAY_SECONDS


async def check_backups(backups: Backups, clock: Clock) -> list[Finding]:
    if not backups.blobs.is_bound:
        fix = "Bind an R2 bucket as PAYLOADS in wrangler.toml, or run datspace export your"
        return [Finding("Backups", "off", "There is no bucket to keep them in.", fix)]
    status = await backups.status()
    return [_own(status, clock), *_others(status)]


def _own(status: BackupList, clock: Clock) -> Finding:
    detail, age = "None has been made yet.", 0.0
    if last := next((one for one in status.finished if not one.other), None):
        age = clock.now() - datetime.fromisoformat(last.at).timestamp()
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

"""The owner's actions on the backups in R2."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

from datspace_ai.features.backup.bucket import Backup, BackupList, Backups, no_backup
from datspace_ai.web.http import Reply
from datspace_ai.web.ids import MOST_MATCHES, Ids
from datspace_ai.web.template_filters import utc
from datspace_ai.web.views import back_to, screen
from datspace_contract.core.errors import Problem, echo
from datspace_contract.registry.action import Action, Argument, Command, InConsole
from datspace_contract.registry.lines import Failed, Line, Note, Table, minute
from datspace_contract.registry.routes import Route

SCREEN = "/console/health/backups"


@dataclass
class BackupIds(Ids):
    """A backup's id is a time, so a start of any length will do."""

    backups: Backups

    async def starting(self, start: str) -> list[str]:
        return [b.id for b in (await self.backups.status()).finished if b.id.startswith(start)]

    async def whole(self, typed: str) -> str:
        start = typed.strip()
        found = await self.starting(start) if start else []
        if not found or start in found:
            return start
        if len(found) > 1:
            message = f"Several backups start with {echo(start)}, such as "
            message += f"{', '.join(found[:MOST_MATCHES])}."
            raise Problem("invalid_input", message, "Give more of the id.", status=409)
        return found[0]


@dataclass(frozen=True)
class Deleted:
    deleted: str


@dataclass(frozen=True)
class AllDeleted:
    deleted: list[str]


async def list_backups(backups: Backups) -> BackupList:
    """The backups, newest first, and whether one is being made or has failed."""
    await backups.start_daily()
    return await backups.status()


async def make_backup(backups: Backups) -> BackupList:
    """Starts a backup. It is done when `running` is false."""
    await backups.ask()
    return await backups.status()


async def find_backup(id: Annotated[str, BackupIds], backups: Backups) -> Backup:
    """One backup's entry in the list."""
    for backup in (await backups.status()).finished:
        if backup.id == id:
            return backup
    raise no_backup(id)


async def download_backup(id: Annotated[str, BackupIds], backups: Backups) -> Reply:
    """One backup's file."""
    return await backups.download(id)


async def delete_backup(id: Annotated[str, BackupIds], backups: Backups) -> Deleted:
    """Delete a backup now, such as one that holds an erased message."""
    await backups.delete(id)
    return Deleted(id)


def still_held(backups: list[Backup] | None) -> str:
    """What an erasure's notice says of its `backups`, which come newest first."""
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


def _list_lines(listed: BackupList) -> Iterator[Line]:
    yield Table(backup.row() for backup in listed.backups) if listed.backups else "No backups."
    if listed.failure:
        yield Failed(str(listed.failure))
    elif not listed.keep:
        yield Note("Daily backups are off: keep_backups is 0 in content/site.toml.")
    elif not listed.running:
        when = f"at {minute(listed.nextAt)}" if listed.nextAt else "within a day"
        days = f"{listed.keep} day{'s' * (listed.keep != 1)}"
        yield Note(f"Each is kept for {days}. The next is due {when}.")


LIST = Action(
    "GET",
    "/admin/backups",
    list_backups,
    commands=[
        Command(
            "backup list", _list_lines, help="List the backups. Exits 1 if the last try failed."
        )
    ],
    console=InConsole(SCREEN, screen("backup/backups.html", "Backups")),
)
MAKE = Action(
    "POST",
    "/admin/backups",
    make_backup,
    console=InConsole(SCREEN, back_to(SCREEN, "A backup was started.")),
    status=202,
    trail="backup",
)
FIND = Action("GET", "/admin/backups/{id}/entry", find_backup)
DELETE = Action(
    "DELETE",
    "/admin/backups/{id}",
    delete_backup,
    commands=[
        Command(
            "backup delete",
            lambda done: [f"Deleted {id}" for id in done.deleted],
            combine=lambda each: AllDeleted([one.deleted for one in each]),
            find=FIND,
            shown_as={"id": Argument("id", "A backup's id, or its start, such as 2026-11-01.")},
        )
    ],
    console=InConsole(SCREEN + "/{id}/delete", back_to(SCREEN, "The backup was deleted.")),
    trail="delete-backup",
)
DOWNLOAD = Route("GET", "/admin/backups/{id}", download_backup, access="owner", action="export")
CONSOLE_DOWNLOAD = Route(
    "GET", SCREEN + "/{id}", download_backup, access="session", action="export"
)

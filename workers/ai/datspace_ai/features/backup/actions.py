"""The owner's routes for the backups in R2."""

from datspace_ai.features.backup.bucket import BackupList, Backups
from datspace_ai.web.http import Json, Reply
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.routes import Route


async def list_backups(backups: Backups) -> BackupList:
    """The backups, newest first, and whether one is being made or has failed."""
    await backups.start_daily()
    return await backups.status()


async def make_backup(backups: Backups) -> BackupList:
    """Starts a backup. It is done when `running` is false."""
    await backups.ask()
    return await backups.status()


async def download_backup(id: str, backups: Backups) -> Reply:
    """One backup's file."""
    return await backups.download(id)


async def delete_backup(id: str, backups: Backups) -> Json:
    """Deletes one backup."""
    await backups.delete(id)
    return {"deleted": id}


extension = Extension(
    routes=[
        Route("GET", "/admin/backups", list_backups, access="owner"),
        Route("POST", "/admin/backups", make_backup, access="owner", status=202, action="backup"),
        Route("GET", "/admin/backups/{id}", download_backup, access="owner", action="export"),
        Route(
            "DELETE", "/admin/backups/{id}", delete_backup, access="owner", action="delete-backup"
        ),
    ]
)

"""Export, restore and the backups. The Worker imports this when it is first used."""

from datspace_ai.features.backup import actions, bucket, export, restore
from datspace_ai.features.backup.health import check_backups
from datspace_ai.features.backup.writer import BackupWriter
from datspace_ai.storage import withdrawals
from datspace_contract.registry.extension import Extension

extension = Extension(
    actions=[
        *(export.PLAN, export.PAGE),
        *(restore.STATE, restore.LOAD, restore.FINISH),
        *(actions.LIST, actions.MAKE, actions.FIND, actions.DELETE),
    ],
    routes=[actions.DOWNLOAD, actions.CONSOLE_DOWNLOAD],
    jobs={bucket.JOB: BackupWriter, withdrawals.JOB: withdrawals.Withdrawals},
    checks={"Backups": check_backups},
)

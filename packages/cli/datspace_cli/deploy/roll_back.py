"""How to put back the code that ran before a deploy.

A bare `wrangler rollback` takes the version before the live one. After an upload that never went
live, that would undo the last good deploy. So each command names its version.
"""

import os
import shlex

from datspace_cli.deploy.account import Account, Versions
from datspace_cli.failure import Failure
from datspace_cli.project.project import Project, Worker
from datspace_cli.terminal import note


class RollBack:
    def __init__(self, project: Project, account: Account) -> None:
        self._project, self._account = project, account
        self._earlier: dict[Worker, Versions] = {}

    def before_upload(self, worker: Worker) -> None:
        """wrangler can fail at the domains with the new code already live."""
        if worker not in self._earlier:
            self._earlier[worker] = versions = self._account.live_versions(worker)
            if versions:
                note(f"  {self._project.name(worker)} now runs version {' and '.join(versions)}.")

    def advice(self) -> list[str]:
        changed = [worker for worker in reversed(self._earlier) if self._may_have_changed(worker)]
        if not changed:
            return ["Nothing was uploaded, so there is nothing to roll back."]
        commands = [f"  {self._command(worker)}" for worker in changed if self._earlier[worker]]
        if not commands:
            return ["Run it again. What was uploaded has no earlier version to roll back to."]
        return [
            "Run it again. After an upgrade that is the only way: a store refuses code older than "
            "its data. Within one release of datspace, these put the earlier code back:",
            *commands,
        ]

    def _may_have_changed(self, worker: Worker) -> bool:
        try:
            return self._account.live_versions(worker) != self._earlier[worker]
        except Failure:  # If it has not, its command does no harm.
            return True

    def _command(self, worker: Worker) -> str:
        """With this project's own wrangler, and its own Node if it needed one."""
        node = self._project.private / "node" / "bin"
        path = f'PATH={shlex.quote(os.path.relpath(node))}:"$PATH" ' if node.is_dir() else ""
        versions = self._earlier[worker]
        if len(versions) == 1:
            words = ["rollback", *versions]
        else:
            words = ["versions", "deploy", *(f"{id}@{share:g}%" for id, share in versions.items())]
        return path + shlex.join(["npx", "wrangler", *words, "--name", self._project.name(worker)])

"""A Cloudflare account that needs no sign-up, and is deleted in an hour unless it is claimed.

wrangler makes it, and keeps its token and claim link in its settings folder. It is given one inside
the project, so that the account is this project's alone and the user's own sign-in is left be.
"""

import os
import shutil
import site
import tomllib
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import typer

from datspace_cli.failure import Failure
from datspace_cli.project.project import Project
from datspace_cli.project.toolchain import Toolchain
from datspace_cli.terminal import is_attended, note

_TERMS = (
    "Cloudflare's Terms of Service (https://www.cloudflare.com/terms/) "
    "and Privacy Policy (https://www.cloudflare.com/privacypolicy/)"
)
_IF_CLAIMED = (
    "If you have claimed it, run npx wrangler login. "
    "To start afresh in another account, set CLOUDFLARE_ACCOUNT_ID."
)
# Should the account end during a deploy, wrangler would make another unasked.
_DEPLOY_MINUTES = 5
_CREDENTIALS = ("CLOUDFLARE_API_TOKEN", "CLOUDFLARE_API_KEY", "CLOUDFLARE_ACCOUNT_ID")
_OLDER_CREDENTIALS = ("CF_API_TOKEN", "CF_API_KEY", "CF_ACCOUNT_ID")


class Temporary:
    def __init__(self, project: Project) -> None:
        self._project, self._home = project, project.root / ".datspace" / "temporary"
        self._file = self._home / ".wrangler" / "wrangler-temporary-account.toml"

    @property
    def environment(self) -> dict[str, str]:
        """For wrangler, which refuses --temporary if it finds any credentials."""
        variables = dict.fromkeys((*_CREDENTIALS, *_OLDER_CREDENTIALS), "")
        variables |= {"XDG_CONFIG_HOME": str(self._home), "WRANGLER_WRITE_LOGS": "false"}
        # This older folder would win. Python's user folder, which may hold datspace, must not move.
        if (Path.home() / ".wrangler").is_dir():
            variables |= {"HOME": str(self._home), "PYTHONUSERBASE": site.getuserbase()}
        return variables

    @property
    def account_id(self) -> str:
        """Empty if there is none."""
        return str(self._kept()["account"]["id"]) if self._file.exists() else ""

    @property
    def minutes_left(self) -> int:
        """Rounded up, and 0 once it is over."""
        if not self._file.exists():
            return 0
        kept = self._kept()
        end = min(datetime.fromisoformat(kept[part]["expiresAt"]) for part in ("account", "claim"))
        return max(0, int((end - datetime.now(UTC)).total_seconds() // 60) + 1)

    def open(self, *, accept_terms: bool) -> tuple[str, str]:
        """The id and token of the account that is still good, or of a new one."""
        if not (minutes := self.minutes_left):
            if self._file.exists():
                note("  The last temporary account's hour is over, and its data is gone with it.")
                note("  If you claimed it, it is not: stop here, and deploy without --temporary.")
            if not accept_terms:
                _ask_to_accept()
            self._make()
        elif minutes <= _DEPLOY_MINUTES:
            raise Failure("Too little of the hour is left for a deploy. Claim the site first.")
        return self.account_id, self._kept()["account"]["apiToken"]

    def claim(self) -> str:
        """How to keep the site. Whoever has the link can take it, so only a terminal shows it."""
        link = f"the url under [claim] in {os.path.relpath(self._file)}"
        if is_attended():
            link = self._kept()["claim"]["url"]
        return (
            f"Cloudflare deletes the site in {self.minutes_left} minutes, unless you claim it. "
            f"Open this, and show it to nobody:\n  {link}\n"
            "After that, datspace deploy carries on with the same data."
        )

    def ask_to_leave(self) -> None:
        """For a sign-in that does not reach this account. Only its user knows if it was claimed."""
        lack = "This sign-in does not reach the temporary account."
        if self.minutes_left:
            raise Failure(f"{lack} {self.claim()}\n{_IF_CLAIMED}")
        note(f"  {lack} Unless you claimed it, it is gone.")
        if not (is_attended() and typer.confirm("  Start afresh in your own account?", err=True)):
            raise Failure(_IF_CLAIMED)

    def forget(self) -> None:
        shutil.rmtree(self._home, ignore_errors=True)

    def _make(self) -> None:
        """By a command that uploads nothing: the build needs the account's address first."""
        (self._project.private / self._home.name).mkdir(0o700, exist_ok=True)
        self._file.parent.mkdir(exist_ok=True)
        tools = Toolchain(self._project)
        command = [*tools.wrangler(), "d1", "list", "--temporary"]
        try:
            tools.run(command, self._home, more=self.environment)
        except Failure as failure:
            # Once there is an account, the output has its claim link.
            if not self.minutes_left:
                raise Failure(f"Cloudflare made no temporary account. {failure}") from None

    def _kept(self) -> dict[str, Any]:
        return tomllib.loads(self._file.read_text("utf-8"))


def _ask_to_accept() -> None:
    """wrangler, with its output piped, would take the terms as accepted."""
    if not is_attended():
        fix = "Run this in a terminal or, if you accept them, add --accept-terms."
        raise Failure(f"A temporary account needs you to accept {_TERMS}. {fix}")
    note(f"  A temporary account is under {_TERMS}.")
    if typer.prompt("  Type yes to accept them", "no", err=True).strip().lower() != "yes":
        raise Failure("The terms were not accepted, so no account was made.")

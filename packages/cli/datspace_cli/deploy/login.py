"""Who a deploy is to Cloudflare, and in which account: a token, or else `wrangler login`."""

import json
import os
import subprocess
import sys
from functools import cached_property
from itertools import count
from typing import Any

import typer

from datspace_cli.deploy.api import Answer, call
from datspace_cli.deploy.temporary import Temporary
from datspace_cli.failure import Failure
from datspace_cli.project.project import WORKERS, Project
from datspace_cli.project.toolchain import Toolchain
from datspace_cli.terminal import is_attended, note, one_line

PERMISSIONS = "Make one from the template Edit Cloudflare Workers, and add D1 (edit)."
_NO_TERMINAL = (
    "CLOUDFLARE_API_TOKEN is not set, and there is no terminal to sign in from. Run this in one, "
    f"or set it to an API token. {PERMISSIONS} With no account at all, add --temporary."
)
# wrangler's banner urges a newer version or another tool, and neither would fit the project.
NO_BANNER = {"WRANGLER_HIDE_BANNER": "true"}
_PAGE = 50


class Login:
    """Asks nothing until it is used."""

    def __init__(self, project: Project) -> None:
        self._project, self._tools = project, Toolchain(project)
        self._file = project.root / ".datspace" / "account"
        self._temporary = Temporary(project)
        self._earlier_temporary = self._temporary.account_id
        self._headers: dict[str, str] = {}
        self.is_temporary = False

    def use_temporary(self, *, accept_terms: bool) -> None:
        is_live = (self._project.address() or "").endswith(".workers.dev")
        if self._file.exists() or (is_live and not self._earlier_temporary):
            raise Failure(
                "This project has a Cloudflare account already, and a second site would sign "
                "another log with its key. Leave out --temporary."
            )
        self.account_id, token = self._temporary.open(accept_terms=accept_terms)
        self._headers, self.is_temporary = _bearing(token), True

    @cached_property
    def account_id(self) -> str:
        """As in wrangler, the config's account wins."""
        named = [self._project.config(worker).get("account_id") for worker in WORKERS]
        return next(filter(None, [*named, os.getenv("CLOUDFLARE_ACCOUNT_ID")]), "") or self._pick()

    @property
    def has_left_temporary(self) -> bool:
        return self._earlier_temporary not in ("", self.account_id)

    def remember(self) -> None:
        """Keeps the account's id for the next deploy."""
        if not self.is_temporary:
            (self._project.private / self._file.name).write_text(self.account_id, "utf-8")
            if self._temporary.account_id == self.account_id or not self._temporary.minutes_left:
                self._temporary.forget()

    def for_wrangler(self) -> tuple[list[str], dict[str, str]]:
        """The flags and variables that make wrangler act in this account."""
        if self.is_temporary:
            return ["--temporary"], self._temporary.environment
        return [], {"CLOUDFLARE_ACCOUNT_ID": self.account_id}

    def ask(self, method: str, path: str, body: Any = None) -> Answer:
        """`path` is within the account."""
        return self._call(method, f"accounts/{self.account_id}/{path}", body)

    def _call(self, method: str, path: str, body: Any = None) -> Answer:
        self._headers = used = self._headers or self._stored() or self._sign_in()
        answer = call(method, path, used, body)
        # A sign-in's token lasts an hour, and wrangler renews it only once it has run out.
        if answer.is_denied and not self.is_temporary and (new := self._stored()) not in ({}, used):
            self._headers = new
            return call(method, path, new, body)
        return answer

    def _stored(self) -> dict[str, str]:
        """The headers for the credentials that wrangler would use. Empty if it has none."""
        if token := os.getenv("CLOUDFLARE_API_TOKEN", "").strip():
            return _bearing(token)
        command = [*self._tools.wrangler(), "auth", "token", "--json"]
        try:
            # Its log file would keep what it prints.
            printed = self._tools.run(command, more={"WRANGLER_WRITE_LOGS": "false"})
        except Failure as failure:
            if "Not logged in" in str(failure):
                return {}
            raise
        found, _ = json.JSONDecoder().raw_decode(printed, printed.index("{"))
        if found["type"] == "api_key":
            return {"x-auth-key": found["key"], "x-auth-email": found["email"]}
        return _bearing(found["token"])

    def _sign_in(self) -> dict[str, str]:
        if not is_attended():
            raise Failure(_NO_TERMINAL)
        note("  Sign in to Cloudflare, or sign up, in the browser that opens.")
        subprocess.run(
            [*self._tools.wrangler(), "login"],
            cwd=self._project.root,
            env=self._tools.environment | NO_BANNER,
            stdin=subprocess.DEVNULL,
            stdout=sys.__stderr__,
        )
        if headers := self._stored():
            return headers
        raise Failure("The sign-in did not finish. With no browser: npx wrangler login --device")

    def _pick(self) -> str:
        accounts = self._accounts()
        if self._file.exists():
            if (kept := self._file.read_text("utf-8").strip()) in accounts:
                return kept
            raise Failure(
                f"This project was deployed to the account {kept}, which this sign-in does not "
                "reach. Run npx wrangler login, or set CLOUDFLARE_ACCOUNT_ID to move the site."
            )
        if (claimed := self._temporary.account_id) in accounts:
            note("  You have claimed the temporary account, so the site carries on there.")
            return claimed
        if claimed:
            self._temporary.ask_to_leave()
        ids = list(accounts)
        if len(ids) == 1:
            note(f"  The account is {accounts[ids[0]]}.")
            return ids[0]
        if not (ids and is_attended()):
            # Without their names, which a public log should not have.
            choice = f"one of {', '.join(ids)}" if ids else "the id of the Cloudflare account"
            raise Failure(f"CLOUDFLARE_ACCOUNT_ID is not set: set it to {choice}.")
        numbered = {str(number): id for number, id in enumerate(ids, 1)}
        for number, id in numbered.items():
            note(f"  {number}. {accounts[id]} ({id})")
        while (number := typer.prompt("  Which account? Its number", err=True)) not in numbered:
            note(f"  Type a number from 1 to {len(ids)}.")
        return numbered[number]

    def _accounts(self) -> dict[str, str]:
        """The name of each, by id."""
        accounts: dict[str, str] = {}
        for page in count(1):
            answer = self._call("GET", f"accounts?per_page={_PAGE}&page={page}")
            if answer.is_denied:
                raise Failure(
                    "Cloudflare will not list accounts for this token. Check that it is whole and "
                    "has not expired, and set CLOUDFLARE_ACCOUNT_ID."
                )
            if not isinstance(answer.result, list):
                raise answer.unusable()
            accounts |= {each["id"]: one_line(each["name"]) for each in answer.result}
            if len(answer.result) < _PAGE:
                break
        return accounts


def _bearing(token: str) -> dict[str, str]:
    return {"authorization": f"Bearer {token}"}

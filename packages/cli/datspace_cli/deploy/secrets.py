"""Which secrets a deploy has, which it makes, and which it uploads.

Cloudflare never shows a secret again, so one that the Worker holds is not replaced: a mistyped
token would lock the owner out, and a new salt or key would lose the bans or the readers' trust.
"""

import os
import re
from collections.abc import Iterator, Sequence, Set

from datspace_cli.project.project import Project
from datspace_cli.project.secrets_file import GENERATED_SECRETS, SECRETS, TOKENS
from datspace_cli.terminal import note
from datspace_contract.registry.outside import SHORTEST_SECRET
from datspace_contract.registry.routes import LONG_TOKEN_LENGTH

_SHORTEST_TOKEN = 16
_WITHOUT = {
    "OWNER_TOKEN": "nobody can export, restore or delete a message",
    "LEDGER_KEY": "the ledger is not signed",
    "INBOX_TO": "no mail is sent; read messages with datspace inbox",
}


class Secrets:
    def __init__(self, project: Project, *, restoring: bool, trust_anew: bool) -> None:
        self._file, self._restoring = project.deployed_secrets, restoring
        self._shown_path = os.path.relpath(self._file.path)
        self._exported = {name: text for name in SECRETS if (text := os.getenv(name, "").strip())}
        self._replaces_key = (restoring or trust_anew) and "LEDGER_KEY" in self._exported
        # The names of those that the ai Worker holds.
        self.held: Set[str] = frozenset()
        self._declared: dict[str, str] = {}

    @property
    def given(self) -> dict[str, str]:
        """From the environment, else from the project's file."""
        kept = self._file.read()
        return {name: kept[name] for name in SECRETS if kept.get(name)} | self._exported

    @property
    def token(self) -> str:
        """The least that will do."""
        given = self.given
        needs_owner = self._restoring or "DEPLOY_TOKEN" not in given
        return given["OWNER_TOKEN" if needs_owner else "DEPLOY_TOKEN"]

    def to_upload(self) -> dict[str, str]:
        kept = self.held & set(GENERATED_SECRETS)
        if self._replaces_key:
            kept -= {"LEDGER_KEY"}
        return {
            name: text for name, text in self.given.items() if name not in kept
        } | self._declared

    def declare(self, names: Sequence[str]) -> None:
        """Finds the extensions' secrets that the Worker lacks, and names those that nobody has."""
        kept = self._file.read()
        for name in names:
            value = os.getenv(name, "").strip() or kept.get(name, "")
            if name in self.held:
                if value:
                    note(f"  The Worker keeps its {name}. wrangler secret put replaces it.")
            elif len(value) >= SHORTEST_SECRET:
                self._declared[name] = value
                note(f"  {name} goes to the Worker, for an extension.")
            else:
                fault = f"has under {SHORTEST_SECRET} characters" if value else "is not set"
                fix = f"Put it in the environment or in {self._shown_path}, and deploy again."
                note(f"  {name} {fault}, so the extension that needs it refuses calls. {fix}")

    def make_missing(self) -> None:
        """Makes those that nobody has. Not in CI, where the only copy would go with the machine."""
        # A restored ledger has a key already, somewhere.
        present = {*self.given, *self.held, *["LEDGER_KEY"] * self._restoring}
        missing = [name for name in GENERATED_SECRETS if name not in present]
        if os.getenv("CI") or not missing:
            return
        self._file.generate(missing)
        note(f"  Made {', '.join(missing)}. They are in {self._shown_path}, outside git.")
        note("  Keep a copy in your password manager: Cloudflare will not show them again.")
        if "DEPLOY_TOKEN" in missing:
            note("  To deploy from CI, give it DEPLOY_TOKEN alone, and a Cloudflare API token:")
            note(f"    grep ^DEPLOY_TOKEN= {self._shown_path} | gh secret set --env-file -")

    def problems(self) -> Iterator[str]:
        given = self.given
        owner_can_deploy = "DEPLOY_TOKEN" in self.held and "OWNER_TOKEN" in given
        if "DEPLOY_TOKEN" not in given and not owner_can_deploy:
            yield self._missing("DEPLOY_TOKEN")
        if "SENDER_SALT" not in {*given, *self.held}:
            yield self._missing("SENDER_SALT")
        if self._restoring and "OWNER_TOKEN" not in given:
            yield f"{self._missing('OWNER_TOKEN')}. --restore needs it"
        if "OWNER_TOKEN" in given and given["OWNER_TOKEN"] == given.get("DEPLOY_TOKEN"):
            yield "OWNER_TOKEN equals DEPLOY_TOKEN, so CI could delete and export"
        if "LEDGER_KEY" in given and not re.fullmatch("[0-9a-fA-F]{64}", given["LEDGER_KEY"]):
            yield "LEDGER_KEY must be 64 hex digits"
        for name in TOKENS:
            if not re.fullmatch("[ -~]*", given.get(name, "")):
                yield f"{name} must be one line of ASCII"
            elif name not in self.held and 0 < len(given.get(name, "")) < _SHORTEST_TOKEN:
                yield f"{name} could be guessed: unset it, and a deploy makes a long one"

    def warnings(self) -> Iterator[str]:
        given = self.given
        for name, loss in _WITHOUT.items():
            if name not in {*given, *self.held}:
                yield f"{name} is not set, so {loss}."
        for name in TOKENS:
            if name in given and len(given[name]) < LONG_TOKEN_LENGTH:
                yield (
                    f"{name} has under {LONG_TOKEN_LENGTH} characters, so others' wrong guesses "
                    f"from your address can lock it out. Replace it: datspace rotate {name}"
                )

    def _missing(self, name: str) -> str:
        if name in self.held:
            fix = f"export the Worker's own, or copy {self._shown_path} from where it was made"
        else:
            fix = "deploy once from your own machine, which makes and keeps it"
        return f"{name} is not set: {fix}"

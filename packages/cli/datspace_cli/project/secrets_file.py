"""A network's secrets on this machine: one file for the deployed one, one in each data folder."""

import secrets
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from dotenv import dotenv_values, set_key

TOKENS = ("DEPLOY_TOKEN", "OWNER_TOKEN")
GENERATED_SECRETS = (*TOKENS, "SENDER_SALT", "LEDGER_KEY")
SECRETS = (*GENERATED_SECRETS, "INBOX_TO")


def new_secret() -> str:
    return secrets.token_hex(32)


@dataclass(frozen=True)
class SecretsFile:
    """`secrets.env` in a folder that git ignores. Only the user can read it."""

    folder: Path

    @property
    def path(self) -> Path:
        return self.folder / "secrets.env"

    def read(self) -> dict[str, str]:
        kept = dotenv_values(self.path, encoding="utf-8-sig", interpolate=False)
        return {name: (text or "").strip() for name, text in kept.items()}

    def set(self, name: str, value: str) -> None:
        with self._lock():
            self._write(name, value)

    def generate(self, names: Iterable[str]) -> None:
        """Makes each of these secrets that the file does not name."""
        with self._lock():
            kept = self.read()
            for name in names:
                if name not in kept:
                    self._write(name, new_secret())

    def _lock(self) -> AbstractContextManager[object]:
        from filelock import FileLock  # 50 ms, which a command that only reads need not wait for

        return FileLock(self.folder / "secrets.lock")

    def _write(self, name: str, value: str) -> None:
        self.path.touch(0o600)
        self.path.chmod(0o600)  # A copy from another machine may have come with wider rights.
        set_key(self.path, name, value, quote_mode="never", encoding="utf-8")

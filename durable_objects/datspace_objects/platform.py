"""The objects' one boundary with JavaScript: SQL, alarms, settings and mail."""

import asyncio
import json
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from js import JSON, Array, Reflect
from pyodide.ffi import JsException, jsnull

T = TypeVar("T")
Row = dict[str, Any]

_MAIL_SECONDS = 30


class MailError(Exception):
    pass


def _bound(value: str | float | None) -> Any:
    if isinstance(value, int):
        return float(value)  # Pyodide would make the largest safe integer a BigInt
    return jsnull if value is None else value


class Platform:
    def __init__(self, ctx: Any, env: Any, migrations: Sequence[str]) -> None:
        """Runs the migrations that this object lacks. Its schema version is how many have run."""
        # The SDK's wrappers convert every value, which costs more than the query does.
        self._storage, self._env = ctx._ctx.storage, env._env
        self._sql = self._storage.sql
        self.atomically(lambda: self._migrate(migrations))

    def run(self, query: str, *parameters: str | float | None) -> None:
        self._exec(query, parameters)

    def rows(self, query: str, *parameters: str | float | None) -> list[Row]:
        rows: list[Row] = json.loads(JSON.stringify(self._exec(query, parameters).toArray()))
        return rows

    def value(self, query: str, *parameters: str | float | None) -> Any:
        """The first column of the first row, or None."""
        rows = self._exec(query, parameters).raw().toArray()
        found = rows[0][0] if len(rows) else jsnull
        return None if found is jsnull else found

    def atomically(self, work: Callable[[], T]) -> T:
        """Runs `work`, and undoes its writes if it raises."""
        results: list[T] = []
        self._storage.transactionSync(lambda: results.append(work()))
        return results[0]

    def noted(self, name: str) -> str | None:
        note: str | None = self.value("SELECT value FROM meta WHERE name = ?", name)
        return note

    def note(self, name: str, value: str) -> None:
        self.run("INSERT OR REPLACE INTO meta VALUES (?, ?)", name, value)

    def wake_at(self, epoch_ms: float) -> None:
        """Sets the alarm. It is stored with the writes made since the last await."""
        self._storage.setAlarm(epoch_ms)

    def setting(self, name: str) -> str | None:
        return getattr(self._env, name, None) or None

    @property
    def has_mail(self) -> bool:
        return hasattr(self._env, "MAIL")

    async def mail(self, letter: dict[str, Any]) -> None:
        if not self.has_mail:
            raise MailError("there is no MAIL binding")
        # Looked up in JavaScript: Pyodide takes a local binding for a generator with its own send.
        send = Array.of("send").map(Reflect.get.bind(None, self._env.MAIL))[0]
        try:
            async with asyncio.timeout(_MAIL_SECONDS):
                await Reflect.apply(send, self._env.MAIL, JSON.parse(json.dumps([letter])))
        except TimeoutError:
            raise MailError(f"no answer within {_MAIL_SECONDS} s") from None
        except JsException as error:
            raise MailError(f"{getattr(error, 'code', '')} {error.message}".strip()) from None

    def _exec(self, query: str, parameters: Sequence[str | float | None]) -> Any:
        return self._sql.exec(query, *map(_bound, parameters))

    def _migrate(self, migrations: Sequence[str]) -> None:
        self.run("CREATE TABLE IF NOT EXISTS meta (name TEXT PRIMARY KEY, value TEXT NOT NULL)")
        # Migrations only add, so after a roll-back this code still opens a later version.
        for version in range(int(self.noted("schema_version") or 0), len(migrations)):
            self.run(migrations[version].strip())
            self.note("schema_version", str(version + 1))

"""The ports on workerd.

They take the JavaScript objects themselves: the SDK's wrappers convert every value, which costs
more than a query does.
"""

import asyncio
import json
import time
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any, TypeVar

from js import JSON, Array, Reflect
from pyodide.ffi import JsException, jsnull
from workers import env

from datspace_objects.cloudflare.values import binding, is_bound
from datspace_objects.ports import Letter, MailError
from datspace_objects.storage.tables import Row, Value

T = TypeVar("T")

_MAIL_SECONDS = 30


def _bound(value: Value) -> Any:
    if isinstance(value, int):
        return float(value)  # Pyodide would make the largest safe integer a BigInt
    return jsnull if value is None else value


class StorageSql:
    def __init__(self, storage: Any) -> None:
        self._storage, self._sql = storage, storage.sql

    def run(self, query: str, values: Sequence[Value] = ()) -> None:
        self._exec(query, values)

    def rows(self, query: str, values: Sequence[Value] = ()) -> list[Row]:
        rows: list[Row] = json.loads(JSON.stringify(self._exec(query, values).toArray()))
        return rows

    def value(self, query: str, values: Sequence[Value] = ()) -> Any:
        rows = self._exec(query, values).raw().toArray()
        found = rows[0][0] if len(rows) else jsnull
        return None if found is jsnull else found

    def size(self) -> int:
        return int(self._sql.databaseSize)

    def atomically(self, work: Callable[[], T]) -> T:
        results: list[T] = []
        self._storage.transactionSync(lambda: results.append(work()))
        return results[0]

    def _exec(self, query: str, values: Sequence[Value]) -> Any:
        return self._sql.exec(query, *map(_bound, values))


class StorageAlarm:
    def __init__(self, storage: Any) -> None:
        self._storage = storage

    def set(self, epoch_ms: int) -> None:
        self._storage.setAlarm(epoch_ms)


class SystemClock:
    def now_ms(self) -> int:
        return time.time_ns() // 1_000_000


class EnvSettings:
    def get(self, name: str) -> str | None:
        return getattr(env._env, name, None) or None


class BindingMailer:
    async def send(self, letter: Letter) -> None:
        if not is_bound("MAIL"):
            raise MailError("there is no MAIL binding")
        mail = binding("MAIL")
        message = {
            "from": asdict(letter.sender),
            "to": letter.to,
            "subject": letter.subject,
            "text": letter.text,
        }
        if letter.reply_to:
            message["replyTo"] = letter.reply_to
        # Looked up in JavaScript: Pyodide takes a local binding for a generator with its own send.
        send = Array.of("send").map(Reflect.get.bind(None, mail))[0]
        try:
            async with asyncio.timeout(_MAIL_SECONDS):
                await Reflect.apply(send, mail, JSON.parse(json.dumps([message])))
        except TimeoutError:
            raise MailError(f"no answer within {_MAIL_SECONDS} s") from None
        except JsException as error:
            raise MailError(f"{getattr(error, 'code', '')} {error.message}".strip()) from None

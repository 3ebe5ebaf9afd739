"""Who has sent what in the last 24 hours: the limits, and how a retry is told from a message."""

from datspace_contract.core.remote import Reason, Refused
from datspace_contract.inbox.api import Accepted, Transmission
from datspace_contract.inbox.periods import DAY_MS
from datspace_objects.inbox.tables import REPEATS, SENDS
from datspace_objects.ports import Clock, Sql
from datspace_objects.storage.tables import Row

_FROM_ADDRESS = "SELECT at, reply_key FROM sends WHERE sender_key IN (?, ?) ORDER BY at"
_REPEAT = "SELECT digest, id, at, seed FROM repeats WHERE key = ?"


class Quota:
    def __init__(self, sql: Sql, clock: Clock) -> None:
        self._sql, self._clock = sql, clock

    def earlier_answer(self, request: Transmission) -> Accepted | Refused | None:
        for repeat in request.repeats:
            for first in self._sql.rows(_REPEAT, [repeat.key]):
                if first["digest"] != repeat.digest:
                    return Refused("key_reused")
                return Accepted(id=first["id"], at=first["at"], repeated=True, seed=first["seed"])
        return None

    def refusal(self, request: Transmission) -> Refused | None:
        """Of the limits that are reached, the one that lasts longest, so that its wait is true."""
        now, quotas = self._clock.now_ms(), request.quotas
        reached = [
            Refused(reason, waitMs=sent[-most]["at"] + DAY_MS - now)
            for reason, most, sent in self._last_24_hours(request)
            if len(sent) >= most
        ]
        if quotas.perDay and self._today() >= quotas.perDay:
            reached.append(Refused("daily_limit", waitMs=self._next_midnight() - now))
        return max(reached, key=lambda refused: refused.waitMs or 0, default=None)

    def digest_time(self, request: Transmission) -> int | None:
        """When a message that was just counted is mailed, if it is past the day's letters."""
        most = request.quotas.mailedPerDay
        return self._next_midnight() if most is not None and self._today() > most else None

    def count(self, request: Transmission, accepted: Accepted) -> None:
        now, quotas = self._clock.now_ms(), request.quotas
        # Under today's keys alone, so that no row links a sender's two days.
        keys = {"reply_key": quotas.replyKeys[0], "range_key": next(iter(quotas.rangeKeys), None)}
        self._sql.run(*SENDS.insert(sender_key=request.senderKey, at=now, **keys))
        if request.repeats:
            repeat = request.repeats[0]
            statement = REPEATS.insert(
                key=repeat.key,
                digest=repeat.digest,
                id=accepted.id,
                at=accepted.at,
                seed=accepted.seed,
                expires=now + repeat.keepMs,
            )
            self._sql.run(*statement)

    def forget(self, message_id: str) -> None:
        self._sql.run("DELETE FROM repeats WHERE id = ?", [message_id])

    def prune(self) -> None:
        now = self._clock.now_ms()
        self._sql.run("DELETE FROM sends WHERE at <= ?", [now - DAY_MS])
        self._sql.run("DELETE FROM limits WHERE window_start <= ?", [now - DAY_MS])
        self._sql.run("DELETE FROM repeats WHERE expires <= ?", [now])

    def next_due(self) -> int | None:
        due: int | None = self._sql.value("SELECT min(at) + ? FROM sends", [DAY_MS])
        return due

    def _last_24_hours(self, request: Transmission) -> list[tuple[Reason, int, list[Row]]]:
        """Each limit, with the messages that count against it, oldest first."""
        quotas = request.quotas
        of_address = self._sql.rows(_FROM_ADDRESS, [request.senderKey, request.earlierKey])
        # A row with no reply_key, such as the original's, may have been this sender's.
        of_sender = [row for row in of_address if row["reply_key"] in (None, *quotas.replyKeys)]
        limits: list[tuple[Reason, int, list[Row]]] = [
            ("sender_limit", quotas.perSender, of_sender),
            ("address_limit", quotas.perAddress, of_address),
        ]
        if quotas.perRange and quotas.rangeKeys:
            marks = ", ".join("?" for _ in quotas.rangeKeys)
            query = f"SELECT at FROM sends WHERE range_key IN ({marks}) ORDER BY at"
            limits.append(("range_limit", quotas.perRange, self._sql.rows(query, quotas.rangeKeys)))
        return limits

    def _today(self) -> int:
        query = "SELECT count(*) FROM sends WHERE at >= ?"
        count: int = self._sql.value(query, [self._next_midnight() - DAY_MS])
        return count

    def _next_midnight(self) -> int:
        return (self._clock.now_ms() // DAY_MS + 1) * DAY_MS

"""The console's sessions, and the one-time links that start one. Only fingerprints are stored."""

from datspace_contract.ledger.events import timestamp
from datspace_contract.owner.api import Pass, Session, SessionsApi
from datspace_contract.owner.console import LINK_SECONDS, SESSION_SECONDS
from datspace_objects.inbox.tables import SESSIONS, SIGN_IN_LINKS
from datspace_objects.ports import Clock, Sql

MAX_SESSIONS = 50
# `seen_at` is written no more often, so that most screens only read.
_SEEN_SECONDS = 300
_SELECT = "SELECT id, browser, host, at, seen_at, expires_at FROM sessions"


class Sessions(SessionsApi):
    def __init__(self, sql: Sql, clock: Clock) -> None:
        self._sql, self._clock = sql, clock

    def start_session(self, cookie: Pass, browser: str, host: str) -> Session:
        self._forget_dead(cookie.secret)
        now, id = self._from_now(0), f"ses_{cookie.fingerprint[:12]}"
        session = Session(id, browser, host, now, now, self._from_now(SESSION_SECONDS))
        self._sql.run(*SESSIONS.insert(**vars(cookie), **vars(session)))
        self._sql.run(
            "DELETE FROM sessions WHERE id NOT IN "
            "(SELECT id FROM sessions ORDER BY seen_at DESC, rowid DESC LIMIT ?)",
            [MAX_SESSIONS],
        )
        return session

    def find_session(self, cookie: Pass) -> Session | None:
        now = self._from_now(0)
        query = f"{_SELECT} WHERE fingerprint = ? AND secret = ? AND expires_at > ?"
        rows = self._sql.rows(query, [cookie.fingerprint, cookie.secret, now])
        if not rows:
            self._forget_dead(cookie.secret)
            return None
        session = Session(**rows[0])
        if session.seen_at < self._from_now(-_SEEN_SECONDS):
            self._sql.run("UPDATE sessions SET seen_at = ? WHERE id = ?", [now, session.id])
        return session

    def sessions(self, secret: str) -> list[Session]:
        self._forget_dead(secret)
        return [Session(**row) for row in self._sql.rows(f"{_SELECT} ORDER BY rowid DESC")]

    def end_session(self, id: str) -> bool:
        return bool(self._sql.rows("DELETE FROM sessions WHERE id = ? RETURNING id", [id]))

    def add_sign_in_link(self, code: Pass) -> str:
        self._forget_dead(code.secret)
        expires_at = self._from_now(LINK_SECONDS)
        self._sql.run(*SIGN_IN_LINKS.insert(**vars(code), expires_at=expires_at))
        return expires_at

    def use_sign_in_link(self, code: Pass) -> bool:
        self._forget_dead(code.secret)
        query = "DELETE FROM sign_in_links WHERE fingerprint = ? RETURNING fingerprint"
        return bool(self._sql.rows(query, [code.fingerprint]))

    def _forget_dead(self, secret: str) -> None:
        """Deleted and not only passed over, so that a return to an old secret revives nothing."""
        for table in (SESSIONS, SIGN_IN_LINKS):
            query = f"DELETE FROM {table.name} WHERE secret != ? OR expires_at <= ?"
            self._sql.run(query, [secret, self._from_now(0)])

    def _from_now(self, seconds: int) -> str:
        return timestamp(self._clock.now_ms() / 1000 + seconds)

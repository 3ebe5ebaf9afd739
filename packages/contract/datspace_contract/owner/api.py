"""What the Inbox keeps of the owner: the console's sessions, and the trail of actions.

A `secret` here is the id of an OWNER_TOKEN or a DEPLOY_TOKEN, and never the token itself.
"""

from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Pass:
    """A session's cookie or a sign-in link's code, as it is stored. It dies with its secret."""

    fingerprint: str
    secret: str


@dataclass(frozen=True)
class Session:
    id: str
    # Such as "Safari on iPhone".
    browser: str
    host: str
    at: str
    seen_at: str
    expires_at: str


@dataclass(frozen=True)
class TrailAction:
    name: str
    # OWNER_TOKEN, DEPLOY_TOKEN, or a session's id.
    by: str
    secret: str
    # The id of what was acted on. The trail cannot be erased, so it holds nothing of a sender's.
    subject: str | None = None


@dataclass(frozen=True)
class TrailEntry:
    seq: int
    at: str
    action: str
    by: str
    secret: str
    hash: str
    subject: str | None = None


@dataclass(frozen=True, kw_only=True)
class ChainVerdict:
    ok: bool
    brokenAt: int | None = None
    entries: int
    head: str


class SessionsApi(Protocol):
    def start_session(self, cookie: Pass, browser: str, host: str) -> Session: ...

    def find_session(self, cookie: Pass) -> Session | None: ...

    def sessions(self, secret: str) -> list[Session]:
        """Those that live, newest first."""

    def end_session(self, id: str) -> bool: ...

    def add_sign_in_link(self, code: Pass) -> str:
        """Returns when it expires."""

    def use_sign_in_link(self, code: Pass) -> bool:
        """True once, however many ask at the same time."""


class TrailApi(Protocol):
    def enter_action(self, action: TrailAction, is_held: bool = False) -> None:
        """One that is held enters the trail with the next that is not."""

    def trail(
        self, limit: int, before: int | None = None, secret: str | None = None
    ) -> list[TrailEntry]:
        """Newest first."""

    def verify_trail(self) -> ChainVerdict: ...

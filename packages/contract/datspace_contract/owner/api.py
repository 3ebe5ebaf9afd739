"""What the Inbox keeps of the owner: the console's sessions, and the trail of actions.

A `secret` here is the id of an OWNER_TOKEN or a DEPLOY_TOKEN, and never the token itself.
"""

from dataclasses import dataclass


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


SessionList = list[Session]
TrailPage = list[TrailEntry]

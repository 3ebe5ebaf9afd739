"""What the Inbox keeps of the owner: sessions, assistants, sent forms and the trail.

A `secret` here is the id of an OWNER_TOKEN or a DEPLOY_TOKEN, and never the token itself.
"""

from dataclasses import dataclass
from typing import Any, Literal, Protocol


@dataclass(frozen=True)
class Pass:
    """A cookie, a code or an assistant's token, as it is stored. It dies with its secret."""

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
class Assistant:
    """An MCP client, and what the owner allowed it."""

    id: str
    # As it calls itself.
    name: str
    client_id: str
    redirect_uri: str
    # The one address at which its tokens work.
    resource: str
    # Names, with spaces between.
    scope: str
    # PKCE's, which is itself a hash.
    challenge: str
    at: str
    # When it last got tokens.
    renewed_at: str
    expires_at: str


@dataclass(frozen=True)
class TrailAction:
    name: str
    # OWNER_TOKEN, DEPLOY_TOKEN, or the id of a session or an assistant.
    by: str
    secret: str
    # The id of what was acted on. The trail cannot be erased, so it holds nothing of a sender's.
    subject: str | None = None
    # The name of the MCP client that did it.
    client: str | None = None
    # Whether the same again within minutes adds no entry.
    repeats: bool = False


@dataclass(frozen=True)
class TrailEntry:
    seq: int
    at: str
    action: str
    by: str
    secret: str
    hash: str
    subject: str | None = None
    client: str | None = None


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


class AssistantsApi(Protocol):
    def add_assistant(self, code: Pass, assistant: Assistant) -> None:
        """It has no tokens until it is renewed."""

    def find_assistant(self, key: Pass) -> Assistant | None:
        """By its code, the start that its refresh tokens share, or its newest access token."""

    def renew_assistant(self, id: str, spent: str | None, keys: list[str], until: str) -> bool:
        """Stores the fingerprints of new tokens: that start, the refresh token, the access token.

        `spent` is that of the refresh token, or None for the code. If that was spent before, two
        parties hold it, so the assistant is ended (OAuth 2.1, 4.3.1), unless it has just refreshed.
        """

    def assistants(self, secret: str) -> list[Assistant]:
        """Newest first, with those whose code still waits."""

    def end_assistant(self, id: str) -> bool: ...


class FormsApi(Protocol):
    """A `key` stands for one showing of a form, and all that was filled in."""

    def claim_form(self, key: str) -> Literal["new", "running", "done"] | dict[str, Any]:
        """`new` for one caller. For some seconds after it is done, gives the reply that it got."""

    def finish_form(self, key: str, reply: dict[str, Any] | None) -> None:
        """With no reply it was refused, and may be sent again."""


class TrailApi(Protocol):
    def enter_action(self, action: TrailAction, is_held: bool = False) -> None:
        """One that is held enters the trail with the next that is not."""

    def trail(
        self, limit: int, before: int | None = None, secret: str | None = None
    ) -> list[TrailEntry]:
        """Newest first."""

    def verify_trail(self) -> ChainVerdict: ...

"""All that the Worker can touch outside itself. Each docstring is the promise.

A part that fails raises a Problem with status 503, unless its docstring says otherwise.
`cloudflare/bindings.py` has the real adapters.
"""

from collections.abc import Coroutine, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from datspace_ai.web.http import Reply, Request
from datspace_contract.backup.api import TablesApi
from datspace_contract.budget import BudgetApi
from datspace_contract.core.remote import Remote
from datspace_contract.core.sockets import Guest, Room
from datspace_contract.inbox.api import MessagesApi, RulesApi
from datspace_contract.inbox.conversations import ConversationsApi
from datspace_contract.ledger.api import LedgerApi
from datspace_contract.owner.api import AssistantsApi, FormsApi, SessionsApi, TrailApi
from datspace_contract.registry.outside import Fetch
from datspace_contract.studio.api import OnAirApi
from datspace_contract.witness.api import WitnessApi
from datspace_objects.ports import Blobs as Blobs
from datspace_objects.ports import Settings as Settings
from datspace_objects.ports import Signer as Signer
from datspace_objects.storage.tables import Row, Statement

# The export of each object that has one: "ledger", "inbox", "budget" and "onair".
ObjectTables = Mapping[str, Remote[TablesApi]]


class Clock(Protocol):
    def now(self) -> float:
        """Seconds since 1970. On Cloudflare it moves only after I/O."""

    async def sleep(self, seconds: float) -> None: ...


class Tasks(Protocol):
    def later(self, work: Coroutine[Any, Any, None]) -> None:
        """Runs `work` beside the reply, for up to 30 seconds after it. It may be killed."""


class Limiter(Protocol):
    async def allows(self, limit: str, key: str) -> bool:
        """Takes one from a per-minute limit. A limiter that is missing or fails refuses nobody."""

    def has(self, limit: str) -> bool:
        """Whether this limit is bound."""


class Pages(Protocol):
    async def fetch(self, request: Request, path: str | None = None) -> Reply:
        """The built file for this request or another path. The web Worker answers a miss."""

    async def text(self, url: str) -> Reply:
        """A built file, with its body as a str."""

    async def file_after(self, preface: str, url: str) -> Reply:
        """A built file with a text before it, as a stream that Python never holds."""


class Cache(Protocol):
    """Local to one data centre, and free to forget."""

    async def get(self, url: str) -> str | None: ...

    async def put(self, url: str, text: str, seconds: int) -> None: ...


class Sockets(Protocol):
    async def join(self, room: Room, guest: Guest) -> Reply:
        """The object's answer to a WebSocket's handshake: 101, or a refusal."""


class MayBeAbsent(Protocol):
    @property
    def is_bound(self) -> bool:
        """False on a network that does without this part."""


class Models(MayBeAbsent, Protocol):
    async def run(self, name: str, input: dict[str, Any], seconds: float) -> Any:
        """A Workers AI model's reply, whatever its shape. Too late an answer is a failure."""


class Database(MayBeAbsent, Protocol):
    async def batch(self, *statements: Statement) -> list[list[Row]]:
        """Runs the statements as one transaction, and returns each one's rows."""


@dataclass(frozen=True, kw_only=True)
class Ports:
    """A handler or a service gets one of these by naming its type."""

    ledger: Remote[LedgerApi]
    # The Inbox serves these eight.
    messages: Remote[MessagesApi]
    conversations: Remote[ConversationsApi]
    rules: Remote[RulesApi]
    sessions: Remote[SessionsApi]
    assistants: Remote[AssistantsApi]
    forms: Remote[FormsApi]
    trail: Remote[TrailApi]
    witness: Remote[WitnessApi]
    budget: Remote[BudgetApi]
    on_air: Remote[OnAirApi]
    tables: ObjectTables
    sockets: Sockets
    settings: Settings
    clock: Clock
    tasks: Tasks
    limiter: Limiter
    pages: Pages
    cache: Cache
    signer: Signer
    models: Models
    database: Database
    blobs: Blobs
    fetch: Fetch

"""All that an object may touch. Each docstring is a promise that every adapter keeps."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from datspace_contract.content.site import Site
from datspace_contract.core.remote import Remote
from datspace_contract.inbox.conversations import MailSender
from datspace_contract.ledger.api import LedgerApi
from datspace_contract.ledger.watchers import WatchersApi
from datspace_objects.storage.tables import Row, Value

T = TypeVar("T")
# Runs one of the Worker's jobs by name, and gives the time to run it again, if there is one.
RunJob = Callable[[str], Awaitable[int | None]]


class Sql(Protocol):
    """The object's own SQLite database, one statement to a call.

    No other call runs between two awaits, and no answer or mail leaves before the writes that
    came before it are on disk.
    """

    def run(self, query: str, values: Sequence[Value] = ()) -> None: ...

    def rows(self, query: str, values: Sequence[Value] = ()) -> list[Row]:
        """Each row by column name. A BLOB must be selected as hex."""

    def value(self, query: str, values: Sequence[Value] = ()) -> Any:
        """The first column of the first row, or None."""

    def size(self) -> int:
        """The database's bytes."""

    def atomically(self, work: Callable[[], T]) -> T:
        """Runs `work`, and undoes its writes if it raises."""


class Alarm(Protocol):
    def set(self, epoch_ms: int) -> None:
        """Has `on_alarm` run at least once, at that time or later, even after a restart.

        There is one alarm, so this replaces the last. It is stored with the writes around it.
        """


class Clock(Protocol):
    def now_ms(self) -> int:
        """Milliseconds since the epoch. It may stand still between two awaits."""


class Settings(Protocol):
    def get(self, name: str, /) -> str | None:
        """A var or a secret; None when it is unset or empty. It may change between requests."""


class Signer(Protocol):
    async def sign(self, seed: bytes, message: bytes) -> tuple[bytes, bytes]:
        """The Ed25519 public key of `seed`, and its signature of `message`."""

    async def check(self, public_key: bytes, signature: bytes, message: bytes) -> bool: ...


class Http(Protocol):
    async def post(self, url: str, text: str, seconds: float) -> tuple[int, str]:
        """The status and the start of the body. It follows no redirect. Raises OSError."""


class Sockets(Protocol):
    """The object's WebSockets. They stay open while it hibernates, and a restart closes them.

    They only listen: the runtime answers `ping`, and any other message closes its socket.
    """

    def count(self, tag: str | None = None) -> int: ...

    def send(self, text: str) -> None:
        """To each. It leaves only once the writes that came before it are on disk."""


@dataclass(frozen=True)
class Letter:
    sender: MailSender
    to: str
    reply_to: str | None
    subject: str
    text: str


class MailError(Exception):
    """Its text is the mail server's, and may quote an address."""


class Mailer(Protocol):
    async def send(self, letter: Letter) -> None:
        """Returns once the letter is accepted, or raises MailError within a minute.

        A letter that failed for lack of an answer may still arrive.
        """


@dataclass(frozen=True)
class Stream:
    # For a reply's body. Python never holds its bytes.
    body: Any
    size: int


class Blobs(Protocol):
    """The R2 bucket, which the Worker shares. Each user keeps to a prefix of its own.

    A write is whole or absent. Once it has returned it is durable, and seen by every read and
    list. A failure raises a Problem with status 503, and a write that failed may still land.
    R2 takes one write a second to a key, so a `put` or `delete` that comes sooner waits.
    """

    @property
    def is_bound(self) -> bool:
        """False on a network that does without it."""

    async def get(self, key: str) -> str | None: ...

    async def get_bytes(self, key: str) -> bytes | None: ...

    async def stream(self, key: str) -> Stream | None: ...

    async def put(self, key: str, value: str | bytes) -> None: ...

    async def delete(self, key: str) -> None:
        """A key that is not there is no failure."""

    async def sizes(self, prefix: str) -> dict[str, int]:
        """The bytes under each key that starts so, in the keys' order."""

    async def begin_upload(self, key: str) -> str:
        """Gives the id of an upload in pieces. R2 drops one that is not finished in seven days."""

    async def upload_piece(self, key: str, upload: str, number: int, piece: bytes) -> str:
        """Gives its tag. Pieces count from 1, and one sent again takes the earlier one's place.

        All but the last have one size, of 5 MiB or more, and the last is no larger.
        """

    async def finish_upload(self, key: str, upload: str, tags: Sequence[str]) -> None:
        """Only now does the key exist. It fails for an upload that is finished or aborted."""

    async def abort_upload(self, key: str, upload: str) -> None: ...


@dataclass(frozen=True, kw_only=True)
class Ports:
    """What each object is built on."""

    sql: Sql
    clock: Clock
    alarm: Alarm
    sockets: Sockets
    settings: Settings
    mailer: Mailer
    blobs: Blobs
    signer: Signer
    http: Http
    ledger: Remote[LedgerApi]
    watchers: Remote[WatchersApi]
    run_job: RunJob
    # Under `datspace dev` it changes while the object runs.
    site: Callable[[], Site]

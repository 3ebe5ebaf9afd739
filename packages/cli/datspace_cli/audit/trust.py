"""Runs the contract's verifier against a network, and remembers what it saw for the next time."""

import json
import os
from collections.abc import Awaitable, Iterable
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from platformdirs import user_state_path
from pydantic import TypeAdapter

from datspace_cli.client.connection import Connection
from datspace_cli.client.retry import send_with_retries
from datspace_cli.failure import ApiError, Failure, Unreachable
from datspace_contract.ledger.events import timestamp
from datspace_contract.verifier import Broken, Unreadable, audit
from datspace_contract.verifier.audit import Progress, Report, Trust
from datspace_contract.verifier.note import Checkpoint, Proof, VerifierKey
from datspace_contract.verifier.reading import extends
from datspace_contract.verifier.replay import Place
from datspace_contract.verifier.tile_audit import check_tiles
from datspace_contract.verifier.witness import Cosignature, WitnessKey, cosignatures
from datspace_site.atomic import replacing

T = TypeVar("T")


def _folder() -> Path:
    return Path(os.environ.get("DATSPACE_TRUST_DIR") or user_state_path("datspace") / "ledgers")


def recall(api: str) -> Trust | None:
    path = _file(api)
    if not path.exists():
        return None
    if trust := _read(path):
        return trust
    raise Failure(f"The checkpoint kept in {path} is damaged. Replace it with --trust-anew.")


def recall_all() -> list[Trust]:
    return [trust for path in sorted(_folder().glob("*.json")) if (trust := _read(path))]


def recall_place(api: str) -> Place | None:
    """Where the last audit ended. One that is damaged only costs a whole audit."""
    try:
        place = TypeAdapter(Place).validate_python(_extras(_file(api))["place"])
        peaks = list(map(bytes.fromhex, place.peaks))
    except (ValueError, KeyError):
        return None
    return place if len(peaks) == place.size.bit_count() else None


def recall_witnesses(api: str) -> list[WitnessKey]:
    """Those first seen at this address."""
    return _witnesses_in(_extras(_file(api)))


def witnesses_of(key: str) -> list[WitnessKey]:
    """Those first seen of the ledger with this key, at whatever address."""
    return [witness for kept in _kept_under(key) for witness in _witnesses_in(kept)]


def addresses_of(key: str) -> list[str]:
    """Where this machine was served the key."""
    return [str(kept.get("api")) for kept in _kept_under(key)]


def recall_fault(api: str) -> dict[str, Any] | None:
    """The `kind`, `message`, `seq` and `at` of a fault that stands. A damaged one still counts."""
    if not (path := _file(api, "fault")).exists():
        return None
    lost = {"kind": "unknown", "message": "its record is damaged", "seq": None, "at": "some time"}
    return lost | _extras(path)


def remember_fault(api: str, broken: Broken) -> None:
    """In a file of its own: a first visit keeps no checkpoint, and other commands replace that."""
    fault = {"kind": broken.kind, "message": str(broken), "seq": broken.seq, "at": timestamp()}
    _write(_file(api, "fault"), {"api": api, **fault})


def forget_fault(api: str, fault: dict[str, Any]) -> None:
    """Does nothing if another run has found one since."""
    if recall_fault(api) == fault:
        _file(api, "fault").unlink(missing_ok=True)


def remember(api: str, trust: Trust | None, **extras: Any) -> None:
    """The extras from before stay, for as long as the key does."""
    path = _file(api)
    if trust is None:
        path.unlink(missing_ok=True)
        return
    before = _extras(path)
    if before.get("key") != trust.key:
        before = {}
    _write(path, before | {"api": api, **asdict(trust), **extras})


def set_aside(api: str) -> Path | None:
    """Copies what is kept, before it is replaced: it may be the only evidence of a rewrite."""
    path = _file(api)
    if not path.exists():
        return None
    kept = path.read_bytes()
    former = path.with_suffix(f".{sha256(kept).hexdigest()[:8]}.former")
    former.write_bytes(kept)
    return former


def current_trust(network: Connection, kept: Trust | None) -> Trust | None:
    """The key and checkpoint being served. Raises Broken unless they extend `kept`."""
    try:
        return _run(audit.current_trust(_fetcher(network), _check_signature, kept))
    except Unreadable as error:
        raise Unreachable(f"The ledger cannot be read: {error}.") from None


def audit_ledger(
    network: Connection, kept: Trust | None, progress: Progress, place: Place | None = None
) -> Report:
    async def fetch(path: str) -> str | None:
        """One route that fails must not hide what the others prove."""
        try:
            return await _fetcher(network)(path)
        except (ApiError, Unreachable) as failure:
            raise Unreadable(str(failure)) from failure

    return _run(audit.audit(fetch, _check_signature, kept, progress, place))


def audit_tiles(network: Connection, signed: Checkpoint, progress: Progress) -> None:
    async def download(path: str) -> bytes:
        if (found := _get(network, path)) is None:
            raise not_served(path)
        return found

    _run(check_tiles(download, signed, progress))


def not_served(path: str) -> Unreachable:
    """For a route that every signed ledger has."""
    return Unreachable(f"{path} is not served. The Worker needs a deploy.")


def cosigners(note: str, keys: Iterable[WitnessKey]) -> list[Cosignature]:
    return _run(cosignatures(note, keys, _check_signature))


def is_extended(network: Connection, signed: Checkpoint, earlier: Checkpoint) -> bool:
    return _run(extends(_fetcher(network), signed, earlier.size, earlier.root))


def opened(trust: Trust) -> Checkpoint:
    return _run(trust.open(_check_signature))


def check_proof(proof: Proof, key: str) -> Checkpoint:
    return _run(proof.check(VerifierKey.parse(key), _check_signature))


def served_key(network: Connection, path: str = "/ledger/key") -> str | None:
    return (_get(network, path) or b"").decode(errors="replace").strip() or None


def key_of(seed: str, origin: str) -> str:
    """The verifier key that a Worker with this LEDGER_KEY signs under."""
    try:
        private = Ed25519PrivateKey.from_private_bytes(bytes.fromhex(seed.strip()))
    except ValueError:
        raise Failure("LEDGER_KEY must be 64 hex digits: openssl rand -hex 32") from None
    return str(VerifierKey(origin, private.public_key().public_bytes_raw()))


def _file(api: str, suffix: str = "json") -> Path:
    return _folder() / f"{sha256(api.encode()).hexdigest()[:32]}.{suffix}"


def _write(path: Path, fields: dict[str, Any]) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps(fields, indent=2))


def _kept_under(key: str) -> list[dict[str, Any]]:
    kept = map(_extras, sorted(_folder().glob("*.json")))
    return [each for each in kept if each.get("key") == key]


def _read(path: Path) -> Trust | None:
    try:
        kept = json.loads(path.read_bytes())
        trust = Trust(str(kept["key"]), str(kept["checkpoint"]))
        opened(trust)
    except (ValueError, LookupError, TypeError, Broken):
        return None
    return trust


def _extras(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _witnesses_in(kept: dict[str, Any]) -> list[WitnessKey]:
    try:
        return list(map(WitnessKey.parse, kept.get("witnesses", ())))
    except (Broken, TypeError, AttributeError):
        return []


def _get(network: Connection, path: str) -> bytes | None:
    reply = send_with_retries(network, "GET", path)
    if reply.status_code == 404:
        return None
    if not reply.is_success:
        network.read(reply)
    if reply.headers.get("content-type", "").startswith("text/html"):
        raise Unreachable(f"{network.api} gave a web page at {path}.")
    return reply.content


def _fetcher(network: Connection) -> audit.Fetch:
    async def fetch(path: str) -> str | None:
        found = _get(network, path)
        return None if found is None else found.decode(errors="replace")

    return fetch


async def _check_signature(public_key: bytes, signature: bytes, message: bytes) -> bool:
    try:
        Ed25519PublicKey.from_public_bytes(public_key).verify(signature, message)
    except InvalidSignature:
        return False
    return True


def _run(work: Awaitable[T]) -> T:
    """The verifier is async for the browser's sake. Here nothing suspends, so it needs no loop."""
    try:
        next(work.__await__())
    except StopIteration as done:
        result: T = done.value
        return result
    raise RuntimeError("the verifier waited for an event loop")

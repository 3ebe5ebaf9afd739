"""The Ledger as C2SP's tlog-tiles, who has cosigned it, and how full it is."""

from contextlib import suppress

from datspace_ai.features.ledger.routes import Notary, accepted
from datspace_ai.ports import Blobs, Cache, Tasks
from datspace_ai.web.http import Reply, Request
from datspace_ai.web.template_filters import byte_size
from datspace_contract.core.errors import Problem, echo
from datspace_contract.core.remote import Refused, Remote, plain
from datspace_contract.ledger.api import LedgerApi
from datspace_contract.ledger.proofs import Storage
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.routes import Route
from datspace_contract.verifier.note import decode
from datspace_contract.verifier.tiles import ENTRIES, WIDTH, Tile
from datspace_contract.witness.models import COSIGNATURES_PATH, Cosigners

OBJECT_BYTES = 10**10
_WARNED_FROM = OBJECT_BYTES // 2
_CACHED_SECONDS = 86_400
_HEADERS = {
    "content-type": "application/octet-stream",
    "cache-control": "public, max-age=31536000, immutable",
    "access-control-allow-origin": "*",
    "x-content-type-options": "nosniff",
}


async def _read(tile: Tile, origin: str, notary: Notary, cache: Cache, tasks: Tasks) -> str:
    """In base64. A full tile never changes, and is cached."""
    # By the key, since a ledger that is begun anew at this address must have a new one.
    mark = notary.log_key.mark if tile.width == WIDTH else None
    url = f"{origin}/ledger/cached/{mark}/{tile.path}"
    with suppress(Problem):
        if mark and (cached := await cache.get(url)):
            return cached
    found = await notary.ledger.call(LedgerApi.tile, tile.level, tile.index, tile.width)
    if isinstance(found, Refused) and found.reason == "unknown":
        message, fix = f"{tile.path} is past the end.", "/ledger/checkpoint has the size."
        raise Problem("not_found", message, fix)
    text = accepted(found)
    if mark:
        tasks.later(_keep(cache, url, text))
    return text


async def _keep(cache: Cache, url: str, text: str) -> None:
    with suppress(Problem):
        await cache.put(url, text, _CACHED_SECONDS)


async def tile(request: Request, notary: Notary, cache: Cache, tasks: Tasks) -> Reply:
    wanted = Tile.parse(request.path.removeprefix("/ledger/"))
    if not wanted:
        fix = "Write it as tile/0/x001/234, tile/1/000.p/17 or tile/entries/005."
        raise Problem("not_found", f"There is no tile {echo(request.path)}.", fix)
    reply = Reply(decode(await _read(wanted, request.origin, notary, cache, tasks)), 200, _HEADERS)
    if wanted.level != ENTRIES:
        return reply
    reply = reply.with_headers({"vary": "accept-encoding"})
    # The runtime compresses a body that has this header.
    takes_gzip = "gzip" in request.headers.get("accept-encoding", "")
    return reply.with_headers({"content-encoding": "gzip"}) if takes_gzip else reply


def room_used(size: int) -> str:
    return f"{byte_size(size)} of the {byte_size(OBJECT_BYTES)}"


async def storage(ledger: Remote[LedgerApi], blobs: Blobs) -> Storage:
    size = await ledger.call(LedgerApi.size)
    warning = None
    fix = "Bind an R2 bucket as PAYLOADS in wrangler.toml, and old events move there."
    if size.archived and not blobs.is_bound:
        warning = f"The first {size.archived:,} events are in a bucket that is no longer bound."
        fix = "Bind that R2 bucket as PAYLOADS in wrangler.toml again."
    elif size.fault:
        warning = f"Old events have stopped moving to R2: {size.fault}."
        fix = "It is tried again every five minutes. For damage, run datspace verify --full."
    elif size.bytes >= _WARNED_FROM:
        used = room_used(size.bytes)
        warning = f"The Ledger has {used} that it can hold. When full, it takes no more events."
        if blobs.is_bound:
            fix = "Lower the vars LEDGER_ARCHIVE_FROM and LEDGER_KEPT, if you have set them."
    counts = {"events": size.events, "bytes": size.bytes, "archived": size.archived}
    return Storage(**counts, warning=warning, fix=fix if warning else None)


async def cosignatures(ledger: Remote[LedgerApi]) -> Cosigners:
    return Cosigners(witnesses=plain(await ledger.call(LedgerApi.witnesses)))


extension = Extension(
    routes=[
        Route("GET", "/ledger/tile/*", tile),
        Route(
            "GET",
            COSIGNATURES_PATH,
            cosignatures,
            output=Cosigners,
            summary="This ledger's witnesses, each with the newest checkpoint that it cosigned.",
        ),
        Route("GET", "/ledger/storage", storage, None, Storage, "How full the Ledger is."),
    ]
)

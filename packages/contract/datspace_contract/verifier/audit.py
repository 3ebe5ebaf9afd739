"""Audits a ledger: first in itself, and then against what this reader kept last time.

The chain and the signed tree show an edited, dropped or repeated event, and can name it, so their
faults come first. The kept checkpoint shows a cut-off end or a whole rewrite.

Of a very long ledger, a returning reader reads the new events and a sample of the old. If those do
not hold, the whole chain is read, so that it is told what a new reader is.
"""

from contextlib import suppress
from dataclasses import dataclass, field

from datspace_contract.verifier import Broken, Unreadable
from datspace_contract.verifier.chain import missing
from datspace_contract.verifier.note import Checkpoint, CheckSignature, VerifierKey
from datspace_contract.verifier.reading import Fetch, Progress, events_between, extends
from datspace_contract.verifier.replay import Place, Replay
from datspace_contract.verifier.sample import check_sample

__all__ = ["Fetch", "Progress", "Report", "Trust", "audit", "current_trust"]

READ_WHOLE_UP_TO = 100_000


@dataclass(frozen=True)
class Trust:
    """What a reader keeps between audits: the verifier key and the last signed checkpoint."""

    key: str
    checkpoint: str

    async def open(self, check: CheckSignature) -> Checkpoint:
        return await Checkpoint.open(self.checkpoint, VerifierKey.parse(self.key), check)


@dataclass
class Report:
    """`trust` and `place` are to keep for next time. They and `signed` are None if unsigned."""

    events: int
    head: str
    trust: Trust | None
    signed: int | None
    types: dict[str, int] = field(default_factory=dict)
    place: Place | None = None
    # How many events were not read in their turn, and how many of those were read as a sample.
    known: int = 0
    sampled: int = 0


async def current_trust(fetch: Fetch, check: CheckSignature, kept: Trust | None) -> Trust | None:
    """The server's key and checkpoint, once they are shown to extend the kept ones."""
    trust, signed = await _served_trust(fetch, check)
    await _hold_to(kept, fetch, check, trust, signed.size if signed else 0)
    return trust


async def audit(
    fetch: Fetch,
    check: CheckSignature,
    kept: Trust | None = None,
    progress: Progress = lambda done, total: None,
    place: Place | None = None,
) -> Report:
    """Checks the events. Raises Broken, or Unreadable if no fault is proved.

    The caller has opened `kept`, so that damage to it is not blamed on the ledger. Without the
    `place` where its last audit ended, every event is read.
    """
    try:
        trust, signed = await _served_trust(fetch, check)
    except (Broken, Unreadable):
        with suppress(Unreadable):
            await Replay(fetch, None).run(progress)
        raise
    fault, known, sampled = None, 0, 0
    if place and signed and signed.size > READ_WHOLE_UP_TO and signed.size >= place.size:
        try:
            sampled = await check_sample(fetch, signed, place.size)
        except Broken as broken:
            fault = broken
        except Unreadable:
            pass
    # A fault from here on may be in the place, and not in the ledger.
    if place and sampled:
        with suppress(Broken, Unreadable):
            replay = Replay(fetch, signed, place)
            await replay.follow(progress)
            last = await events_between(fetch, place.size - 1, place.size)
            known = place.size if [event.get("hash") for event in last] == [place.head] else 0
    if not known:
        replay, sampled = Replay(fetch, signed), 0
        try:
            await replay.run(progress)
        except Unreadable:
            if fault:
                raise fault from None
            # Where nothing answers, a key that is not found does not show that there is none.
            if signed:
                with suppress(Unreadable):
                    await _hold_to(kept, fetch, check, trust, signed.size)
            raise
    head, types = replay.chain, dict(replay.types)
    try:
        await _hold_to(kept, fetch, check, trust, head.seq)
    except Broken as broken:
        broken.only_against_kept = True
        raise
    if not signed:
        return Report(head.seq, head.hash, None, None, types)
    return Report(head.seq, head.hash, trust, signed.size, types, replay.place, known, sampled)


async def _served_trust(
    fetch: Fetch, check: CheckSignature
) -> tuple[Trust, Checkpoint] | tuple[None, None]:
    if (key := await fetch("/ledger/key")) is None:
        return None, None
    trust = Trust(key.strip(), await fetch("/ledger/checkpoint") or "")
    try:
        return trust, await trust.open(check)
    except Broken as broken:
        # Such as a maintenance page.
        if broken.kind == "malformed":
            raise Unreadable(str(broken)) from None
        raise


async def _hold_to(
    kept: Trust | None, fetch: Fetch, check: CheckSignature, trust: Trust | None, events: int
) -> None:
    """Demands that a ledger of so many events, under `trust`, extends the kept one."""
    if kept is None:
        return
    if trust is None:
        raise Broken("unsigned", "the ledger was signed before and no longer is")
    if trust.key != kept.key:
        raise Broken("key changed", "the ledger is signed by another key than before")
    old, new = await kept.open(check), await trust.open(check)
    if events < old.size:
        counts = f"the ledger had {old.size} events and now has {events}"
        raise Broken("truncated", f"{counts}: {missing(events + 1, old.size)}", events + 1)
    if new.size < old.size:
        raise Broken("truncated", f"the signature covered {old.size} events and now {new.size}")
    if not await extends(fetch, new, old.size, old.root):
        raise Broken("rewritten", f"the first {old.size} events are not the ones seen before")

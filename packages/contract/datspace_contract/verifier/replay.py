"""Rehashes the served events, holds them to a checkpoint, and names the first that is bad."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace

from datspace_contract.verifier import Broken, Unreadable
from datspace_contract.verifier.chain import GENESIS, Chain, missing
from datspace_contract.verifier.merkle import Frontier
from datspace_contract.verifier.note import Checkpoint
from datspace_contract.verifier.reading import Fetch, Progress, events_between, extends, pages


@dataclass(frozen=True)
class Place:
    """All that a reader needs to go on after the events that it has checked. Hashes are in hex."""

    size: int = 0
    peaks: list[str] = field(default_factory=list)
    head: str = GENESIS
    types: dict[str, int] = field(default_factory=dict)


class Replay:
    def __init__(self, fetch: Fetch, signed: Checkpoint | None, start: Place | None = None) -> None:
        self._fetch, self._signed = fetch, signed
        # Of the events that are signed, as is the tree.
        self.place = start = start or Place()
        self.chain, self.types = Chain(start.size, start.head), Counter(start.types)
        self._tree = Frontier(start.size, list(map(bytes.fromhex, start.peaks)))
        # Where each page began, so that a search for a bad event reads only one page again.
        self._marks: list[tuple[Chain, Frontier]] = []

    async def run(self, progress: Progress) -> None:
        """As `follow`, from the first event, and names the first bad one."""
        try:
            await self.follow(progress)
        except Broken:
            # An event whose hash was redone breaks the chain later, or not at all.
            if seq := await self._first_unsigned():
                message = f"from event {seq} on, the events served are not the ones signed"
                raise Broken("rewritten", message, seq) from None
            raise

    async def follow(self, progress: Progress) -> None:
        """Raises Broken or Unreadable."""
        signed_size = self._signed.size if self._signed else 0
        async for page, total in pages(self._fetch, self.chain.seq):
            self._marks.append((replace(self.chain), self._tree.copy()))
            for event in page:
                entry = self.chain.follow(event)
                self.types[event["type"]] += 1
                if self._tree.size < signed_size:
                    self._tree.append(entry)
                    if self._tree.size == signed_size:
                        peaks = [peak.hex() for peak in self._tree.peaks]
                        self.place = Place(signed_size, peaks, self.chain.hash, dict(self.types))
            progress(self.chain.seq, total)
        self._demand_all_signed()

    def _demand_all_signed(self) -> None:
        signed, served = self._signed, self._tree.size
        if signed and served < signed.size:
            counts = f"{signed.size} events are signed and only {served} are served"
            raise Broken("truncated", f"{counts}: {missing(served + 1, signed.size)}", served + 1)
        if signed and self._tree.root() != signed.root:
            raise Broken("rewritten", "the events served are not the ones that were signed")

    async def _first_unsigned(self) -> int | None:
        """Of the events that the chain took. None too if the server will not help to find it."""
        with suppress(Broken, Unreadable):
            ends = [*(tree for _, tree in self._marks), self._tree]
            if await self._is_signed(self._tree):
                return None
            at = await self._last_signed(ends)
            chain, tree = self._marks[at]
            steps = [tree.copy()]
            for event in await events_between(self._fetch, tree.size, ends[at + 1].size):
                tree.append(chain.follow(event))
                steps.append(tree.copy())
            return steps[await self._last_signed(steps)].size + 1
        return None

    async def _last_signed(self, trees: list[Frontier]) -> int:
        """Its place among growing trees, of which the first is signed and the last is not."""
        good, bad = 0, len(trees) - 1
        while bad - good > 1:
            middle = (good + bad) // 2
            if await self._is_signed(trees[middle]):
                good = middle
            else:
                bad = middle
        return good

    async def _is_signed(self, tree: Frontier) -> bool:
        return not self._signed or await extends(self._fetch, self._signed, tree.size, tree.root())

"""Holds runs of events, picked at random, to a checkpoint."""

from random import SystemRandom

from datspace_contract.verifier import Broken, merkle
from datspace_contract.verifier.chain import Chain
from datspace_contract.verifier.note import Checkpoint
from datspace_contract.verifier.reading import Fetch, consistency_proof, events_between

# A run is a complete subtree that fits in a page.
_HEIGHT = 9
_RUN = 1 << _HEIGHT
_RUNS = 20


async def check_sample(fetch: Fetch, signed: Checkpoint, among: int) -> int:
    """Gives how many of the first `among` events it read, or raises Broken."""
    runs = SystemRandom().sample(range(among // _RUN), min(_RUNS, among // _RUN))
    for run in sorted(runs):
        start, end = run * _RUN, (run + 1) * _RUN
        events = await events_between(fetch, start, end)
        chain = Chain(start, str(events[0].get("prevHash")) if events else "")
        leaves = [merkle.leaf(chain.follow(event)) for event in events]
        # From an odd size, the proof is a leaf and then its path. The run's is the top of that.
        path = (await consistency_proof(fetch, end - 1, signed))[1 + _HEIGHT :]
        if len(leaves) < _RUN or not merkle.is_included(
            merkle.root_of(leaves), run, -(-signed.size // _RUN), signed.root, path
        ):
            raise Broken("rewritten", f"events {start + 1} to {end} are not the ones signed")
    return len(runs) * _RUN

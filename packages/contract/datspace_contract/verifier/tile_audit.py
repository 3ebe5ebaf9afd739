"""Holds every tile of a ledger to a checkpoint."""

from collections import defaultdict
from collections.abc import Awaitable, Callable

from datspace_contract.verifier import Broken, Unreadable
from datspace_contract.verifier.merkle import HASH_SIZE, Frontier
from datspace_contract.verifier.note import Checkpoint
from datspace_contract.verifier.reading import Progress
from datspace_contract.verifier.tiles import ENTRIES, HEIGHT, WIDTH, Tile, entries_in


async def check_tiles(
    download: Callable[[str], Awaitable[bytes]], signed: Checkpoint, progress: Progress
) -> None:
    """Raises Broken for a tile that is wrong, and Unreadable for a reply that is no tile."""
    tree = Frontier()
    # For each level, the hashes of the tile that is being filled.
    filling = defaultdict[int, list[bytes]](list)
    while tree.size < signed.size:
        tile = Tile(ENTRIES, tree.size // WIDTH, min(WIDTH, signed.size - tree.size))
        try:
            entries = entries_in(await download(f"/ledger/{tile.path}"), tile)
        except Broken as shapeless:
            raise Unreadable(str(shapeless)) from None
        for entry in entries:
            for level, subtree in enumerate(tree.append(entry)[::HEIGHT]):
                filling[level].append(subtree)
        for level, hashes in filling.items():
            if len(hashes) == WIDTH or (hashes and tree.size == signed.size):
                tile = Tile(level, ((tree.size >> HEIGHT * level) - 1) // WIDTH, len(hashes))
                served = await download(f"/ledger/{tile.path}")
                if len(served) != HASH_SIZE * tile.width:
                    raise Unreadable(f"{tile.path} is not {tile.width} hashes")
                if served != b"".join(hashes):
                    raise Broken("tiles", f"{tile.path} does not match the entries")
                hashes.clear()
        progress(tree.size, signed.size)
    if tree.root() != signed.root:
        raise Broken("tiles", "the entries in the tiles are not the ones that were signed")

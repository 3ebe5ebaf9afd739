"""The Merkle tree of RFC 6962, section 2.1. Entries are counted from 0."""

from collections.abc import Callable, Sequence
from hashlib import sha256

# Gives the root of the complete subtree of 2**level entries that ends just before entry `end`.
Subtrees = Callable[[int, int], bytes]

EMPTY_ROOT = sha256().digest()
HASH_SIZE = len(EMPTY_ROOT)


def leaf(entry: bytes) -> bytes:
    return sha256(b"\0" + entry).digest()


def node(left: bytes, right: bytes) -> bytes:
    return sha256(b"\1" + left + right).digest()


class Frontier:
    """A tree held as its complete subtrees, largest first: enough to append and to give a root."""

    def __init__(self, size: int = 0, peaks: Sequence[bytes] = ()) -> None:
        self.size, self.peaks = size, list(peaks)

    @classmethod
    def load(cls, subtrees: Subtrees, size: int, start: int = 0) -> "Frontier":
        frontier = cls()
        for level in reversed(range(size.bit_length())):
            if size >> level & 1:
                frontier.size += 1 << level
                frontier.peaks.append(subtrees(level, start + frontier.size))
        return frontier

    def copy(self) -> "Frontier":
        return Frontier(self.size, self.peaks)

    def append(self, entry: bytes) -> list[bytes]:
        """Returns the roots of the subtrees that this entry completes, by level."""
        completed = [leaf(entry)]
        self.size += 1
        while not self.size >> (len(completed) - 1) & 1:
            completed.append(node(self.peaks.pop(), completed[-1]))
        self.peaks.append(completed[-1])
        return completed

    def root(self) -> bytes:
        root = self.peaks[-1] if self.peaks else EMPTY_ROOT
        for peak in reversed(self.peaks[:-1]):
            root = node(peak, root)
        return root


def root_of(hashes: Sequence[bytes]) -> bytes:
    """Of a complete subtree, from one whole level of it."""
    while len(hashes) > 1:
        hashes = list(map(node, hashes[::2], hashes[1::2]))
    return hashes[0]


def _root(subtrees: Subtrees, start: int, end: int) -> bytes:
    return Frontier.load(subtrees, end - start, start).root()


def inclusion_proof(subtrees: Subtrees, index: int, size: int, width: int = 1) -> list[bytes]:
    """Section 2.1.1, for the complete subtree of `width` entries that begins at `index`."""
    proof, start, end = [], 0, size
    while end - start > width:
        middle = start + (1 << (end - start - 1).bit_length() - 1)
        if index < middle:
            proof.append(_root(subtrees, middle, end))
            end = middle
        else:
            proof.append(_root(subtrees, start, middle))
            start = middle
    return proof[::-1]


def consistency_proof(subtrees: Subtrees, old_size: int, size: int) -> list[bytes]:
    """Section 2.1.2, for 0 < old_size <= size: the old tree's last peak, and then its path."""
    if old_size == size:
        return []
    width = old_size & -old_size
    start = old_size - width
    path = inclusion_proof(subtrees, start, size, width)
    return [_root(subtrees, start, old_size), *path] if start else path


def _climb(at: int, last: int, start: bytes, proof: Sequence[bytes]) -> tuple[bytes, bytes] | None:
    """The old and new roots that a proof leads to (RFC 9162, 2.1.3.2 and 2.1.4.2)."""
    old = new = start
    for sibling in proof:
        if last == 0 or len(sibling) != HASH_SIZE:
            return None
        if at & 1 or at == last:
            old, new = node(sibling, old), node(sibling, new)
            while at and not at & 1:
                at, last = at >> 1, last >> 1
        else:
            new = node(new, sibling)
        at, last = at >> 1, last >> 1
    return None if last else (old, new)


def is_included(
    leaf_hash: bytes, index: int, size: int, root: bytes, proof: Sequence[bytes]
) -> bool:
    if not 0 <= index < size or len(leaf_hash) != HASH_SIZE:
        return False
    roots = _climb(index, size - 1, leaf_hash, proof)
    return roots is not None and roots[1] == root


def is_consistent(
    old_size: int, old_root: bytes, size: int, root: bytes, proof: Sequence[bytes]
) -> bool:
    return _old_root(old_size, old_root, size, root, proof) == old_root


def is_fork(old_size: int, old_root: bytes, size: int, root: bytes, proof: Sequence[bytes]) -> bool:
    """Whether the proof shows that the tree begins otherwise. One that merely fails does not."""
    return _old_root(old_size, old_root, size, root, proof) not in (None, old_root)


def _old_root(
    old_size: int, claimed: bytes, size: int, root: bytes, proof: Sequence[bytes]
) -> bytes | None:
    """The root of the first `old_size` entries of a tree, if the proof shows one."""
    if not 0 < old_size <= size:
        return None
    if old_size == size:
        return None if proof else root
    if not proof:
        return None
    if old_size.bit_count() == 1:
        proof = [claimed, *proof]
    at, last = old_size - 1, size - 1
    while at & 1:
        at, last = at >> 1, last >> 1
    roots = _climb(at, last, proof[0], proof[1:])
    return roots[0] if roots and roots[1] == root and len(proof[0]) == HASH_SIZE else None

"""The hash chain: each event's hash covers its entry and the hash of the event before it."""

from collections.abc import Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from datspace_contract.verifier import Broken
from datspace_contract.verifier.canonical import canonical

GENESIS = "0" * 64
_FIELDS = {"at": str, "type": str, "data": dict, "prevHash": str, "hash": str}


def entry(seq: int, at: str, type: str, canonical_data: str) -> bytes:
    """Canonical JSON of `{seq, at, type, data}`: what the chain hashes and the tree holds."""
    text = f'{{"at":{canonical(at)},"data":{canonical_data},"seq":{seq},"type":{canonical(type)}}}'
    return text.encode()


def entry_of(event: Mapping[str, Any]) -> bytes:
    return entry(event["seq"], event["at"], event["type"], canonical(event["data"]))


def link(previous_hash: str, entry: bytes) -> str:
    return sha256(f"{previous_hash}\n".encode() + entry).hexdigest()


def missing(first: int, last: int) -> str:
    return f"event {first} is missing" if first == last else f"events {first} to {last} are missing"


def gap(first: int, last: int) -> Broken:
    return Broken("gap", missing(first, last), first)


@dataclass
class Chain:
    """The end of a chain that has held so far."""

    seq: int = 0
    hash: str = GENESIS

    def follow(self, event: Mapping[str, Any]) -> bytes:
        """Takes the next event and returns its entry, or raises Broken."""
        seq, expected = event["seq"], self.seq + 1
        if seq > expected:
            raise gap(expected, seq - 1)
        if seq < 1 or any(type(event.get(name)) is not kind for name, kind in _FIELDS.items()):
            raise Broken("damaged", f"event {seq} is damaged", seq)
        if seq < expected:
            raise Broken("duplicate", f"event {seq} is repeated", seq)
        if event["prevHash"] != self.hash:
            raise Broken("wrong prevHash", f"event {seq} does not link to the one before", seq)
        hashed = entry_of(event)
        if event["hash"] != link(self.hash, hashed):
            raise Broken("wrong hash", f"event {seq} does not match its hash", seq)
        self.seq, self.hash = seq, event["hash"]
        return hashed

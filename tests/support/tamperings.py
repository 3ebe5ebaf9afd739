"""One set of vectors for every verifier: what is done to a ledger, and what must be said of it.

Each starts from 25 events, served ten to a page.
"""

from collections.abc import Callable
from dataclasses import dataclass

from support.bad_days import PAGE
from support.forgery import Forgery

INTACT, UNREAD = "intact", "unread"


@dataclass
class Vector:
    name: str
    tamper: Callable[[Forgery], object]
    # INTACT, UNREAD, or the fault's kind, seq and message.
    said: str | tuple[str, int | None, str]
    # Sound in itself: only a reader who saw the earlier ledger can tell.
    only_against_kept: bool = False

    def stage(self):
        """The tampered ledger, and what a reader kept from before."""
        ledger = Forgery(25, page_size=10)
        kept = ledger.trust()
        self.tamper(ledger)
        return ledger, kept

    def expected(self, is_returning):
        if self.only_against_kept and not is_returning:
            return INTACT
        return self.said if isinstance(self.said, str) else [*self.said, self.only_against_kept]


def edit(ledger, seq=12):
    ledger.events[seq - 1]["data"] = {"tool": "transmit", "surface": "mcp"}


def _all(*steps):
    return lambda ledger: [step(ledger) for step in steps]


def _drop(first, last):
    return lambda ledger: ledger.events.__delitem__(slice(first - 1, last))


def _set(place, /, **fields):
    return lambda ledger: ledger.events[place - 1].update(fields)


def _fail(path):
    return lambda ledger: ledger.replies.update({path: (503, "")})


def _instead(path, body, status=200):
    return lambda ledger: ledger.replies.update({path: (status, body)})


def _rehashed(seq, last=25):
    return _all(lambda ledger: edit(ledger, seq), lambda ledger: ledger.rehash(seq, last))


def _rekey(ledger):
    ledger.key = Forgery(0).key


def _alter_checkpoint(ledger):
    note = ledger.body("/ledger/checkpoint", {})
    ledger.replies["/ledger/checkpoint"] = (200, note.replace("\n25\n", "\n26\n"))


def _sign_fewer(ledger):
    del ledger.entries[20:]


def _move_far(ledger):
    for event in ledger.events[10:]:
        event["seq"] += 10**12


def _unsigned_from(seq):
    return "rewritten", seq, f"from event {seq} on, the events served are not the ones signed"


_EDITED = "wrong hash", 12, "event 12 does not match its hash"
_CUT = "truncated", 21, "the ledger had 25 events and now has 20: events 21 to 25 are missing"
_REKEYED = "key changed", None, "the ledger is signed by another key than before"

VECTORS = [
    Vector("grown", lambda ledger: ledger.write(32), INTACT),
    Vector("edited", edit, _EDITED),
    Vector("edited, and the tree rebuilt", _all(edit, Forgery.sign_as_served), _EDITED),
    Vector("edited, under a new key", _all(edit, _rekey), _EDITED),
    Vector("edited, with a bad checkpoint", _all(edit, _alter_checkpoint), _EDITED),
    Vector("edited, with no checkpoint", _all(edit, _fail("/ledger/checkpoint")), _EDITED),
    Vector("edited, with no proofs", _all(edit, _fail("/ledger/consistency")), _EDITED),
    Vector("edited, and its own hash redone", _rehashed(12, 12), _unsigned_from(12)),
    *(
        Vector(f"rehashed from {seq}", _rehashed(seq), _unsigned_from(seq))
        for seq in (1, 2, 10, 11, 16, 17, 25)
    ),
    Vector(
        "rehashed, with no proofs",
        _all(_rehashed(12), _fail("/ledger/consistency")),
        ("rewritten", None, "the events served are not the ones that were signed"),
    ),
    Vector("null data", _set(12, data=None), ("damaged", 12, "event 12 is damaged")),
    Vector("a list for data", _set(12, data=[]), ("damaged", 12, "event 12 is damaged")),
    Vector("a number for a hash", _set(4, hash=7), ("damaged", 4, "event 4 is damaged")),
    Vector(
        "unlinked",
        _set(7, prevHash="f" * 64),
        ("wrong prevHash", 7, "event 7 does not link to the one before"),
    ),
    Vector("one dropped", _drop(12, 12), ("gap", 12, "event 12 is missing")),
    Vector("the first dropped", _drop(1, 1), ("gap", 1, "event 1 is missing")),
    Vector("three dropped", _drop(4, 6), ("gap", 4, "events 4 to 6 are missing")),
    Vector("more than a page dropped", _drop(2, 13), ("gap", 2, "events 2 to 13 are missing")),
    Vector("one moved past 2**53", _set(20, seq=2**62), ("gap", 20, "event 20 is missing")),
    Vector("moved far", _move_far, ("gap", 11, f"events 11 to {10**12 + 10} are missing")),
    Vector(
        "repeated",
        lambda ledger: ledger.events.insert(22, ledger.events[22]),
        ("duplicate", 23, "event 23 is repeated"),
    ),
    Vector(
        "cut",
        _drop(21, 25),
        (
            "truncated",
            21,
            "25 events are signed and only 20 are served: events 21 to 25 are missing",
        ),
    ),
    Vector(
        "a bad checkpoint",
        _alter_checkpoint,
        ("signature", None, "the checkpoint's signature is wrong"),
    ),
    Vector("cut and signed again", lambda ledger: ledger.write(20), _CUT, True),
    Vector(
        "fewer signed",
        _sign_fewer,
        ("truncated", None, "the signature covered 25 events and now 20"),
        True,
    ),
    *(
        Vector(
            f"another history of {size}",
            lambda ledger, size=size: ledger.write(size, tool="get_graph"),
            ("rewritten", None, "the first 25 events are not the ones seen before"),
            True,
        )
        for size in (25, 30)
    ),
    Vector("a new key", _rekey, _REKEYED, True),
    Vector(
        "no key",
        lambda ledger: setattr(ledger, "key", None),
        ("unsigned", None, "the ledger was signed before and no longer is"),
        True,
    ),
    Vector("no events", _fail("/ledger.json"), UNREAD),
    Vector("no checkpoint", _fail("/ledger/checkpoint"), UNREAD),
    Vector("being restored", _all(_drop(11, 25), _fail("/ledger/checkpoint")), UNREAD),
    *(
        Vector(f"{body[:9]!r} at {path}", _instead(path, body), UNREAD)
        for path in ("/ledger/key", "/ledger/checkpoint", "/ledger.json")
        for body in (PAGE, '{"status": "maintenance"}', "")
    ),
    Vector("edited, with a page for a key", _all(edit, _instead("/ledger/key", PAGE)), _EDITED),
    Vector("a key and no checkpoint", _instead("/ledger/checkpoint", PAGE, 404), UNREAD),
    Vector(
        "nothing found",
        _all(_instead("/ledger/key", PAGE, 404), _instead("/ledger.json", PAGE, 404)),
        UNREAD,
    ),
    Vector("no seq", _set(25, seq=25.5), UNREAD),
]

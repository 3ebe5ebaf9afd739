"""Deletes, revokes and bans again what a restore of an older export brought back."""

from bisect import bisect_left
from contextlib import closing
from dataclasses import dataclass, replace

from datspace_ai.features.backup.export import PLAN
from datspace_ai.features.inbox import messages, rules
from datspace_ai.features.receipts.receipt_screen import UNSHARE
from datspace_ai.features.receipts.tokens import REVOKE
from datspace_cli.backup.export_file import newest_event
from datspace_cli.backup.index import Index
from datspace_cli.backup.saving import pages
from datspace_cli.client.actions import act
from datspace_cli.client.client import Client
from datspace_contract.backup.export_file import Plan

_LIVE = "messages", "tokens", "revocations", "shares", "rules", "trail"
_GONE = "messages", "revocations", "erased_messages", "erasures", "events", "rules", "trail"
_BANS_IN_FORCE = """
SELECT text, seq FROM rules
WHERE type = 'ban' AND seq NOT IN (SELECT retires FROM rules WHERE type = 'retire')
"""


@dataclass(frozen=True)
class Reerased(messages.ErasedMessages):
    revoked: list[str]
    # The receipts whose links were ended.
    unshared: list[str]
    banned: list[str]
    unbanned: list[str]


def read_newer(network: Client) -> Index:
    return _read(network, act(network, PLAN), _GONE)


def reerase(network: Client, newer: Index, newer_at: str) -> Reerased:
    plan = act(network, PLAN)
    with closing(_read(network, plan, _LIVE)) as here:
        tokens = here.column("SELECT id FROM tokens WHERE id NOT IN revocations")
        arrived = here.rows("SELECT id, at FROM messages ORDER BY rowid DESC")
        unshared = _end_links(network, here, newer)
        banned, unbanned = _redo_bans(network, here, newer)
    revoked = sorted({*tokens} & {*newer.column("SELECT token_id FROM revocations")})
    for id in revoked:
        act(network, REVOKE, id=id)
    # Some files, such as those of a network without D1, have no record of a deleted message. But
    # one that arrived while the two histories were the same, and is missing, was deleted.
    until = min(_last_shared_arrival(network, newer), newer_at)
    kept = {*newer.column("SELECT id FROM messages")}
    gone = {*newer.column("SELECT id FROM erased_messages")}
    deleted = [id for id, at in arrived if id in gone or (id not in kept and at <= until)]
    replies: list[messages.ErasedReceipts] = [act(network, messages.ERASE, id=id) for id in deleted]
    # A failed try can be older than the export, and the message that followed it newer.
    receipts = newer.column("SELECT * FROM erasures") if "erasures" in plan.parts else []
    for start in range(0, len(receipts), messages.MAX_ERASURES):
        some = receipts[start : start + messages.MAX_ERASURES]
        replies.append(act(network, messages.ERASE_RECEIPTS, receipts=some))
    erased = vars(messages.together(replies))
    return Reerased(**erased, revoked=revoked, unshared=unshared, banned=banned, unbanned=unbanned)


def _end_links(network: Client, here: Index, newer: Index) -> list[str]:
    """Those that only the newer trail ended. Where this one has too, any link is a new one."""
    query = "SELECT hash, subject FROM trail WHERE type = 'unshare'"
    ours, theirs = {*here.rows(query)}, {*newer.rows(query)}
    missed = {id for _, id in theirs - ours} - {id for _, id in ours - theirs}
    shared = sorted(missed & {*here.column("SELECT invocation_id FROM shares")})
    return [id for id in shared if act(network, UNSHARE, id=id).ended]


def _redo_bans(network: Client, here: Index, newer: Index) -> tuple[list[str], list[str]]:
    """Gives those made and those lifted. What the owner has ruled since the restore stands."""
    first = newest_event(network, before=2)
    if not first or [first.hash] != newer.column("SELECT hash FROM events WHERE seq = 1"):
        return [], []
    ours, theirs = _ban_entries(here), _ban_entries(newer)
    missed = {text for _, text in theirs - ours} - {text for _, text in ours - theirs}
    in_force, wanted = dict(here.rows(_BANS_IN_FORCE)), dict(newer.rows(_BANS_IN_FORCE))
    banned = sorted(missed & wanted.keys() - in_force.keys())
    unbanned = sorted(missed & in_force.keys() - wanted.keys())
    for text in banned:
        act(network, rules.ADD, kind="ban", text=text)
    for text in unbanned:
        act(network, rules.RETIRE, seq=in_force[text])
    return banned, unbanned


def _ban_entries(index: Index) -> set[tuple[str, str]]:
    """The hash of each entry that made or lifted a ban, with what it banned."""
    query = """SELECT hash, text FROM rules WHERE type = 'ban' UNION ALL
    SELECT lift.hash, ban.text FROM rules AS lift JOIN rules AS ban ON ban.seq = lift.retires
    WHERE ban.type = 'ban'"""
    return {*index.rows(query)}


def _read(network: Client, plan: Plan, parts: tuple[str, ...]) -> Index:
    return Index(pages(network, replace(plan, parts=[p for p in plan.parts if p in parts])))


def _last_shared_arrival(network: Client, newer: Index) -> str:
    """When the last message came whose event both ledgers have. Empty if there is none."""

    def differs(arrival: tuple[int, str, str]) -> bool:
        found = newest_event(network, before=arrival[0] + 1)
        return found is None or found.hash != arrival[1]

    query = "SELECT seq, hash, at FROM events WHERE type = 'message.received' ORDER BY seq"
    shared = bisect_left(arrivals := newer.rows(query), True, key=differs)
    return str(arrivals[shared - 1][2]) if shared else ""

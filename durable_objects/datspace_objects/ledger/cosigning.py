"""Has the witnesses of site.toml cosign the Ledger's checkpoints (C2SP's tlog-witness).

A round signs the tree once, asks each witness that is due, and only then *publishes* the note with
the cosignatures that came. So the published checkpoint only grows, as readers demand, and a
witness that is down leaves its line out and holds nothing else up.
"""

import json
from dataclasses import asdict, dataclass

from datspace_contract.core.errors import Problem
from datspace_contract.ledger.api import Standing, Tree
from datspace_contract.verifier import Broken
from datspace_contract.verifier.note import encode, parts_of
from datspace_contract.verifier.witness import Submission, WitnessKey
from datspace_contract.witness.models import LOCAL_ORIGIN, Witness, is_on_loopback
from datspace_objects.ledger.proofs import Proofs
from datspace_objects.ledger.tables import COSIGNERS
from datspace_objects.ledger.tree import StoredTree
from datspace_objects.ports import Ports
from datspace_objects.signing import LogKey
from datspace_objects.storage.tables import META

ROUND_SECONDS = 5
_TIMEOUT_SECONDS = 5
_LONGEST_WAIT_SECONDS = 600
_REFUSALS = {
    403: "it does not trust this ledger's key",
    404: "it does not list this ledger",
    422: "this ledger does not extend the {size} events that it has cosigned",
}


class _Declined(Exception):
    """Its message is a clause, and holds none of the witness's own text."""


@dataclass
class _Cosigner:
    key: str
    size: int = 0
    note: str | None = None
    problem: str | None = None
    failures: int = 0
    retry_at: int = 0


class Cosigning:
    def __init__(self, ports: Ports, tree: StoredTree, proofs: Proofs) -> None:
        self._sql, self._clock, self._alarm = ports.sql, ports.clock, ports.alarm
        self._ports, self._tree, self._proofs = ports, tree, proofs
        self._next_round = 0
        if not self.witnesses:
            # Readers now get each new tree, and must not be led back to this one.
            self._sql.run("DELETE FROM meta WHERE name = 'published'")

    @property
    def witnesses(self) -> list[Witness]:
        key = self._key()
        if not key.site.witnesses or not key.mark:
            return []
        # A local network asks nothing of a deployed one.
        is_local = key.origin == LOCAL_ORIGIN
        return [each for each in key.site.witnesses if not is_local or is_on_loopback(each.url)]

    def standings(self) -> list[Standing]:
        known = [(witness.url, self._cosigner(witness)) for witness in self.witnesses]
        return [Standing(each.key, url, each.note, each.problem) for url, each in known]

    async def published(self) -> Tree:
        """Raises Broken, or a Problem for a malformed key."""
        if not self._stored():
            self._publish(await self._signed())
        tree = self._stored()
        assert tree
        return tree

    def deployed(self) -> None:
        """A deploy may have mended what a witness refused."""
        self._sql.run("UPDATE cosigners SET retry_at = 0, failures = 0")
        self.ask_for_alarm()

    def appended(self) -> None:
        if self.witnesses:
            self._alarm.set(max(self._clock.now_ms(), self._next_round))

    def ask_for_alarm(self) -> None:
        if witnesses := self.witnesses:
            tree = self._stored()
            if not tree or tree.size < self._tree.size():
                self.appended()
            elif times := [self._cosigner(w).retry_at for w in witnesses if _lacks(tree, w)]:
                self._alarm.set(max(min(times), self._clock.now_ms(), self._next_round))

    async def work(self) -> None:
        if not self.witnesses or self._clock.now_ms() < self._next_round:
            return
        self._next_round = self._clock.now_ms() + ROUND_SECONDS * 1000
        try:
            tree = self._stored()
            if not tree or tree.size < self._tree.size():
                tree = await self._signed()
        except (Broken, Problem):
            self._next_round = self._clock.now_ms() + _LONGEST_WAIT_SECONDS * 1000
            return  # The checkpoint's route says why.
        lines = ""
        for witness in self.witnesses:
            if _lacks(tree, witness) and self._cosigner(witness).retry_at <= self._clock.now_ms():
                lines += await self._ask(witness, tree)
        self._publish(Tree(tree.size, tree.root, note=f"{tree.note}{lines}"))

    async def _ask(self, witness: Witness, tree: Tree) -> str:
        """Its cosignature's line, or nothing. A crash after it answers costs one 409 later."""
        cosigner, line = self._cosigner(witness), ""
        try:
            line = await self._submit(witness, cosigner, tree)
            cosigner = _Cosigner(witness.key, tree.size, f"{tree.note}{line}")
        except (_Declined, Broken, Problem) as fault:
            wait = min(ROUND_SECONDS << min(cosigner.failures, 10), _LONGEST_WAIT_SECONDS)
            cosigner.problem, cosigner.failures = str(fault).rstrip("."), cosigner.failures + 1
            cosigner.retry_at = self._clock.now_ms() + wait * 1000
        self._sql.run(*COSIGNERS.replace(**asdict(cosigner)))
        return line

    async def _submit(self, witness: Witness, cosigner: _Cosigner, tree: Tree) -> str:
        status, body = await self._post(witness, min(cosigner.size, tree.size), tree)
        if status == 409 and body.strip().isascii() and body.strip()[:15].isdecimal():
            cosigner.size = int(body.strip()[:15])
            if cosigner.size > tree.size:
                raise _Declined(f"it has cosigned {cosigner.size} events, more than there are now")
            status, body = await self._post(witness, cosigner.size, tree)
        if status != 200:
            reason = _REFUSALS.get(status, "it answered {status}")
            raise _Declined(reason.format(status=status, size=cosigner.size))
        note, check = f"{parts_of(tree.note or '')[0]}\n{body}", self._ports.signer.check
        try:
            cosignature = await WitnessKey.parse(witness.key).cosignature(note, check)
        except Broken:
            raise _Declined("it answered with no sound cosignature") from None
        if cosignature:
            return cosignature.line
        raise _Declined("it signs with another key than site.toml has")

    async def _post(self, witness: Witness, old_size: int, tree: Tree) -> tuple[int, str]:
        proof = await self._proofs.consistency(old_size, tree.size) if old_size else []
        request = str(Submission(old_size, proof, tree.note or ""))
        try:
            url = f"{witness.url}/add-checkpoint"
            return await self._ports.http.post(url, request, _TIMEOUT_SECONDS)
        except OSError:
            raise _Declined("it did not answer") from None

    def _key(self) -> LogKey:
        return LogKey(self._ports.site(), self._ports.settings, self._ports.signer)

    async def _signed(self) -> Tree:
        frontier = self._tree.frontier()
        size, root = frontier.size, frontier.root()
        return Tree(size, encode(root), note=await self._key().note(size, root))

    def _stored(self) -> Tree | None:
        """None too if another key signed it."""
        text = self._sql.value("SELECT value FROM meta WHERE name = 'published'")
        stored = json.loads(text or "{}")
        return Tree(**stored) if stored.pop("mark", "") == self._key().mark else None

    def _publish(self, tree: Tree) -> None:
        last = self._stored()
        if not last or (tree.size, len(tree.note or "")) > (last.size, len(last.note or "")):
            text = json.dumps(asdict(tree) | {"mark": self._key().mark})
            self._sql.run(*META.replace(name="published", value=text))

    def _cosigner(self, witness: Witness) -> _Cosigner:
        rows = self._sql.rows(f"{COSIGNERS.select} WHERE key = ?", [witness.key])
        return _Cosigner(**rows[0]) if rows else _Cosigner(witness.key)


def _lacks(tree: Tree, witness: Witness) -> bool:
    return not WitnessKey.parse(witness.key).signatures_in(tree.note or "")

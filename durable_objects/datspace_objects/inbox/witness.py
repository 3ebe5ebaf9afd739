"""This network as a witness. Nothing here awaits, so a check and its write are one step."""

import secrets

from datspace_contract.core.remote import Done, Refused
from datspace_contract.ledger.events import timestamp
from datspace_contract.verifier import merkle
from datspace_contract.verifier.note import decode
from datspace_contract.verifier.witness import Submission
from datspace_contract.witness.api import Contradiction, Cosigned, WitnessApi, Witnessed
from datspace_objects.inbox.tables import CONTRADICTIONS, WITNESSED
from datspace_objects.ports import Clock, Sql
from datspace_objects.storage.cosigned import CosignedLogs
from datspace_objects.storage.tables import META

# Of each log. The first are the evidence, and later ones add little.
_PROOFS_KEPT = 10


class Witness(WitnessApi):
    def __init__(self, sql: Sql, clock: Clock) -> None:
        self._sql, self._clock = sql, clock
        self._logs = CosignedLogs(sql, WITNESSED)

    def witness_seed(self, is_renewed: bool = False) -> str:
        seed: str | None = self._sql.value("SELECT value FROM meta WHERE name = 'witness_seed'")
        if is_renewed or not seed:
            seed = secrets.token_hex(32)
            self._sql.run(*META.replace(name="witness_seed", value=seed))
        return seed

    def witness(self, new: Cosigned, request: str, copy: Cosigned | None = None) -> Done | Refused:
        return self._sql.atomically(lambda: self._cosign(new, request, copy))

    def _cosign(self, new: Cosigned, request: str, copy: Cosigned | None) -> Done | Refused:
        last = self._logs.of(new.origin)
        if copy and (not last or copy.size > last.size):
            self._logs.advance(last := copy)
        asked, root = Submission.parse(request), decode(new.root)
        if asked.old_size != (seen := last.size if last else 0):
            return Refused("stale", size=seen)
        if last and seen:
            trees = seen, decode(last.root), new.size, root, asked.proof
            if not merkle.is_consistent(*trees):
                self._keep_evidence(last, new, request, merkle.is_fork(*trees))
                return Refused("inconsistent", size=seen)
        elif asked.proof or (not new.size and root != merkle.EMPTY_ROOT):
            return Refused("inconsistent", size=0)
        self._logs.advance(new)
        return Done()

    def witnessed(self, origin: str | None = None) -> Witnessed:
        query = f"{CONTRADICTIONS.select} WHERE origin = coalesce(?, origin) ORDER BY at"
        found = [
            Contradiction(r["origin"], r["at"], r["cosigned"], r["request"], bool(r["proved"]))
            for r in self._sql.rows(query, [origin])
        ]
        return Witnessed(self._logs.every(origin), found)

    def _keep_evidence(self, last: Cosigned, new: Cosigned, request: str, is_proved: bool) -> None:
        """Anyone can send a public checkpoint with a bad proof, so those share one row."""
        query = "SELECT count(*) FROM contradictions WHERE origin = ? AND proved"
        if is_proved and self._sql.value(query, [new.origin]) >= _PROOFS_KEPT:
            return
        row = {
            "id": f"{new.origin} {new.root if is_proved else ''}",
            "origin": new.origin,
            "at": timestamp(self._clock.now_ms() / 1000),
            "cosigned": last.note,
            "request": request,
        }
        if is_proved:
            self._sql.run(*CONTRADICTIONS.restore(row | {"proved": 1}))
        else:
            self._sql.run(*CONTRADICTIONS.replace(**row, proved=0))

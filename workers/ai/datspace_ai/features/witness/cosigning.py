"""This network as a witness of other logs (C2SP's tlog-witness).

A cosignature leaves only once the Inbox has checked and stored its checkpoint, and the Ledger has
a copy. So a point-in-time recovery of either object makes the witness forget nothing.
"""

from dataclasses import dataclass
from functools import cached_property

from datspace_ai.features.ledger.routes import Notary, refuse_while_restoring
from datspace_ai.ports import Clock, Signer
from datspace_contract.core.errors import Problem, echo
from datspace_contract.core.model import MAX_SAFE_INTEGER
from datspace_contract.core.remote import Refused, Remote
from datspace_contract.ledger.api import LedgerApi
from datspace_contract.registry.network import Network
from datspace_contract.verifier import Broken
from datspace_contract.verifier.note import Checkpoint, VerifierKey, encode, parts_of
from datspace_contract.verifier.witness import (
    TIME_SIZE,
    Submission,
    WitnessKey,
    cosigned_message,
)
from datspace_contract.witness.api import Cosigned, WitnessApi

SPECIFICATION = "Send it as c2sp.org/tlog-witness says."


@dataclass
class Witness:
    network: Network
    inbox: Remote[WitnessApi]
    ledger: Remote[LedgerApi]
    notary: Notary
    signer: Signer
    clock: Clock

    @cached_property
    def logs(self) -> dict[str, VerifierKey]:
        """By origin."""
        return {key.name: key for key in map(VerifierKey.parse, self.network.site.witnessed)}

    async def key(self, *, is_renewed: bool = False) -> WitnessKey:
        return (await self._sign(b"", is_renewed))[0]

    async def cosign(self, body: str) -> str | int:
        """The cosignature's line, or the size that the request should have started from."""
        asked, signed, note = await self._opened(body)
        # What a restore is bringing back must be there first.
        await refuse_while_restoring(self.ledger)
        time = int(self.clock.now())
        key, signature = await self._sign(cosigned_message(parts_of(note)[0], time))
        line = key.line(time.to_bytes(TIME_SIZE) + signature)
        new = Cosigned(signed.origin, signed.size, encode(signed.root), note + line)
        copy = await self.ledger.call(LedgerApi.cosigned_copy, signed.origin)
        request = str(Submission(asked.old_size, asked.proof, note))
        outcome = await self.inbox.call(WitnessApi.witness, new, request, copy)
        if isinstance(outcome, Refused):
            if outcome.reason == "stale":
                return outcome.size or 0
            message = f"The proof does not show that this extends the {outcome.size or 0} cosigned."
            raise Problem("invalid_input", message, "A fork is never cosigned.", status=422)
        await self.ledger.call(LedgerApi.keep_cosigned_copy, new)
        return line

    async def _opened(self, body: str) -> tuple[Submission, Checkpoint, str]:
        """With the note, less any signature but the log's own."""
        try:
            asked = Submission.parse(body)
            text, _ = parts_of(asked.note)
            if not (key := self.logs.get(origin := text.partition("\n")[0])):
                fix = "Its owner adds a log with datspace witness add."
                raise Problem("not_found", f"This witness does not list {echo(origin)}.", fix)
            signed = await Checkpoint.open(asked.note, key, self.signer.check)
        except Broken as broken:
            status = 403 if broken.kind == "signature" else 400
            message = f"The request is refused: {broken}."
            raise Problem("invalid_input", message, SPECIFICATION, status=status) from None
        if not asked.old_size <= signed.size <= MAX_SAFE_INTEGER:
            message = "The old size is above the checkpoint's, or that is above 2^53."
            raise Problem("invalid_input", message, SPECIFICATION)
        return asked, signed, key.note(text, key.signatures_in(asked.note)[0])

    async def _sign(self, message: bytes, is_renewed: bool = False) -> tuple[WitnessKey, bytes]:
        seed = await self.inbox.call(WitnessApi.witness_seed, is_renewed)
        public, signature = await self.signer.sign(bytes.fromhex(seed), message)
        name = f"{self.notary.log_key.origin.removesuffix('/ledger')}/witness"
        return WitnessKey(name, public), signature

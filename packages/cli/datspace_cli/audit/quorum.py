"""Who has cosigned a checkpoint, whether that is enough, and if not, why."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from datspace_cli.audit import trust
from datspace_cli.client.client import Client
from datspace_cli.client.connection import Connection, is_loopback
from datspace_cli.client.retry import send_with_retries
from datspace_cli.failure import Failure
from datspace_cli.terminal import one_line
from datspace_contract.ledger.events import timestamp
from datspace_contract.verifier import Broken, Unreadable
from datspace_contract.verifier.audit import Trust
from datspace_contract.verifier.note import parts_of
from datspace_contract.verifier.policy import Policy
from datspace_contract.verifier.witness import Cosignature, WitnessKey, origin_hash
from datspace_contract.witness.models import COSIGNATURES_PATH, Cosigner, Cosigners, is_on_loopback

_ASKING_SECONDS = 10


@dataclass(frozen=True)
class Demand:
    """What the command line asks: a policy, or so many of some witnesses."""

    policy: Policy | None = None
    count: int = 0
    named: Sequence[WitnessKey] = ()

    def __bool__(self) -> bool:
        return bool(self.policy or self.count)


@dataclass
class Witnessing:
    """The cosignatures on one note. `served` are the witnesses that its log names."""

    note: str
    demand: Demand
    remembered: Sequence[WitnessKey]
    served: dict[WitnessKey, Cosigner] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # On a first visit there is only the log's word for who its witnesses are.
        self.pinned = list(self.remembered or self.served)
        among = self.demand.named or self.pinned
        self.policy = self.demand.policy or Policy.any_of(self.demand.count, among)
        known = [*self.policy.witnesses.values(), *self.remembered, *self.served]
        self.found = trust.cosigners(self.note, known)

    def fields(self) -> dict[str, Any]:
        shown = [{"key": str(each.key), "at": timestamp(each.time)} for each in self.found]
        return {"cosigners": shown} if shown else {}

    def lines(self) -> list[str]:
        lines = list(map(self._line, self.found))
        checked = {each.line for each in self.found}
        origin = self.note.partition("\n")[0]
        for name, signature in parts_of(self.note)[1]:
            if name != origin and f"— {name} {signature}\n" not in checked:
                lines.append(f"It also has a line from {name}, whose key is not known here.")
        return list(map(one_line, lines))

    def require_quorum(self, size: int, ledger: tuple[Connection, Trust] | None = None) -> None:
        """With the ledger at hand, it also asks each witness that is missing."""
        cosigners = [each.key for each in self.found]
        if not self.demand or self.policy.is_met(cosigners):
            return
        listed = list(self.policy.witnesses.values())
        absent = [key for key in listed if key not in cosigners]
        counts = f"{len(listed) - len(absent)} of {len(listed)} witnesses"
        needed = "the policy's quorum" if self.demand.policy else f"the {self.demand.count} needed"
        broken = Broken(
            "quorum", f"{counts} cosigned its {size} events, which is short of {needed}"
        )
        for key in absent:
            reasons = [self._own_word(key, *ledger) if ledger else None, self._logs_word(key)]
            broken.add_note(one_line(" ".join([f"{key.name} has not.", *filter(None, reasons)])))
        if not listed:
            broken.add_note("No witness is known for this ledger. Name one with --witness.")
        raise broken

    def _line(self, cosignature: Cosignature) -> str:
        key, at = cosignature.key, timestamp(cosignature.time)[:19]
        is_own = key in (*self.remembered, *self.demand.named) or (
            self.demand.policy and key in self.policy.witnesses.values()
        )
        return f"Cosigned at {at}Z by {key}{'' if is_own else ', as the ledger names it'}"

    def _logs_word(self, key: WitnessKey) -> str | None:
        problem = self.served[key].problem if key in self.served else None
        return problem and f"The ledger says that {problem[:200]}."

    def _own_word(self, key: WitnessKey, network: Connection, ours: Trust) -> str | None:
        url = self.policy.urls.get(key) or (self.served[key].url if key in self.served else "")
        # A remote ledger does not get to aim requests at this machine.
        if not url or (is_on_loopback(url) and not is_loopback(network.api)):
            return None
        signed = trust.opened(ours)
        try:
            with Connection(url, timeout=_ASKING_SECONDS) as witness:
                note = witness.send("GET", f"/{origin_hash(signed.origin)}/checkpoint").text
            theirs = trust.opened(Trust(ours.key, note))
            if not trust.cosigners(note, [key]):
                return None
            if theirs.size > signed.size:
                return (
                    f"It has cosigned {theirs.size} events, which is more than this ledger shows."
                )
            if trust.is_extended(network, signed, theirs):
                return f"It has got as far as event {theirs.size} of this history."
        except (Failure, Broken, Unreadable):
            return "It could not be asked what it has cosigned."
        return f"It has cosigned another history of {theirs.size} events: this one is a fork."


def witnessing_at(
    network: Client, note: str, demand: Demand, remembered: Sequence[WitnessKey]
) -> Witnessing:
    is_cosigned = len(parts_of(note)[1]) > 1
    if not is_cosigned and not demand:
        return Witnessing(note, demand, remembered)
    reply = send_with_retries(network, "GET", COSIGNATURES_PATH)
    if reply.status_code == 404:
        raise trust.not_served(COSIGNATURES_PATH)
    found = network.typed(Cosigners, network.read(reply)).witnesses
    return Witnessing(note, demand, remembered, {WitnessKey.parse(w.key): w for w in found})

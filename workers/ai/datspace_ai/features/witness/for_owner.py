"""Who cosigns the owner's ledger and whose they cosign, as commands and in Health."""

from collections.abc import Iterator
from dataclasses import dataclass

from datspace_ai.features.witness.cosigning import Witness
from datspace_contract.ledger.api import LedgerApi, Standing
from datspace_contract.owner.console import Finding
from datspace_contract.registry.action import Action, Command
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.lines import Line, Note, Table
from datspace_contract.witness.api import WitnessApi, Witnessed


@dataclass(frozen=True)
class Witnessing(Witnessed):
    key: str
    # The origins of the logs that site.toml says to cosign.
    listed: list[str]
    witnesses: list[Standing]


@dataclass(frozen=True)
class NewKey:
    key: str


async def witnessed(witness: Witness) -> Witnessing:
    """Show who cosigns your ledger, whose you cosign, and any fork that you refused."""
    found = await witness.inbox.call(WitnessApi.witnessed)
    key, others = str(await witness.key()), await witness.ledger.call(LedgerApi.witnesses)
    return Witnessing(found.logs, found.contradictions, key, list(witness.logs), others)


async def renew(witness: Witness) -> NewKey:
    """Give your witness a new key. It keeps what it has seen, and each log must add it again."""
    return NewKey(str(await witness.key(is_renewed=True)))


def _lines(found: Witnessing) -> Iterator[Line]:
    sizes = {log.origin: f"up to event {log.size}" for log in found.logs}
    rows = [["cosigned by", each.key.partition("+")[0], _reach(each)] for each in found.witnesses]
    rows += [["cosigning", name, sizes.get(name, "nothing yet")] for name in found.listed]
    for refused in found.contradictions:
        what = "a fork" if refused.isProved else "a checkpoint with a bad proof"
        rows.append(["refused", refused.origin, f"{what}, at {refused.at}"])
    yield Table(rows)
    yield Note(f"Your witness's key is {found.key}")


def _reach(witness: Standing) -> str:
    lines = (witness.checkpoint or "").split("\n")
    last = f"up to event {lines[1]}" if len(lines) > 1 else "nothing yet"
    return f"{last}; {witness.problem}" if witness.problem else last


async def check_witnesses(witness: Witness) -> list[Finding]:
    found = []
    for other in await witness.ledger.call(LedgerApi.witnesses):
        name = other.key.partition("+")[0]
        if other.problem:
            detail = f"{name} did not cosign: {other.problem}."
            found.append(Finding("Witnesses", "warning", detail, "datspace witness list"))
        else:
            found.append(Finding("Witnesses", "ok", f"{name} is asked to cosign the Ledger."))
    if not found:
        detail = "There is none, so nobody vouches that all readers are shown one history."
        found.append(Finding("Witnesses", "off", detail, "datspace witness add THEIR_ADDRESS"))
    refused = (await witness.inbox.call(WitnessApi.witnessed)).contradictions
    for origin in dict.fromkeys(each.origin for each in refused if each.isProved):
        detail = f"{origin} signed two histories, and this network refused the second."
        found.append(Finding("Fork", "warning", detail, "datspace witness list --json"))
    return found


extension = Extension(
    actions=[
        Action("GET", "/admin/witness", witnessed, commands=[Command("witness list", _lines)]),
        Action(
            "POST",
            "/admin/witness/key",
            renew,
            commands=[Command("witness rekey", lambda new: [new.key])],
            trail="renew witness key",
        ),
    ],
    checks={"Witnesses": check_witnesses},
)

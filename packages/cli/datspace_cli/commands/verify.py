"""`datspace verify`: audits a whole ledger, or checks one citation or saved proof offline."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar
from urllib.parse import urlsplit

import typer

from datspace_cli.client.client import Client
from datspace_cli.failure import Failure, Misuse, Unreachable
from datspace_cli.options import Api, Json, connect
from datspace_cli.terminal import note, one_line, progress, say, say_json
from datspace_contract.verifier import Broken, Unreadable
from datspace_contract.verifier.audit import Report, Trust
from datspace_contract.verifier.citation import Citation
from datspace_contract.verifier.note import Key, Proof, VerifierKey
from datspace_contract.verifier.policy import Policy
from datspace_contract.verifier.witness import WitnessKey

if TYPE_CHECKING:
    from datspace_cli.audit.quorum import Demand

K = TypeVar("K", bound=Key)
# What --json prints, and the lines for a person.
_Found = tuple[dict[str, Any], list[str]]

_LARGEST_FILE = 8 << 20
_ON_PURPOSE = "If the network was reset or re-keyed on purpose, run again with --trust-anew."


def verify(
    file: Annotated[
        Path | None,
        typer.Argument(
            exists=True,
            dir_okay=False,
            help="A citation, or a proof saved from /ledger/proof/SEQ, to check offline.",
            show_default=False,
        ),
    ] = None,
    key: Annotated[
        str | None,
        typer.Option(help="The verifier key to demand, as /ledger/key gives it, or a file of it."),
    ] = None,
    trust_anew: Annotated[
        bool, typer.Option("--trust-anew", help="Replace the key and checkpoint kept from before.")
    ] = False,
    full: Annotated[
        bool, typer.Option("--full", help="Read the tiles too, and every event however many.")
    ] = False,
    quorum: Annotated[
        int, typer.Option(min=0, metavar="N", help="Demand the cosignatures of so many witnesses.")
    ] = 0,
    witness: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY",
            help="A witness's key, or a file of it; repeat it. With no --quorum, all must cosign.",
            show_default="those first seen",
        ),
    ] = None,
    policy: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="A C2SP tlog-policy file to demand."),
    ] = None,
    api: Api = None,
    as_json: Json = False,
) -> None:
    """Check the events, the signed checkpoint, and that nothing you saw before has changed.

    It adds no events. The checkpoint, and any fault that it finds, are kept for each address.
    """
    demand = _read_demand(quorum, witness or [], policy)
    keys = [str(_read_key(VerifierKey, "--key", key))] if key else []
    if demand.policy and not key:
        keys = list(map(str, demand.policy.logs))
    try:
        if file:
            fields, lines = _check_file(file, keys, demand)
        else:
            fields, lines = _audit(api, keys, demand, anew=trust_anew, full=full)
    except (Unreadable, Unreachable) as error:
        reason = str(error).removesuffix(".")
        raise Failure(f"Could not check. Nothing is proved either way: {reason}.") from None
    except Broken as broken:
        if as_json:
            where: dict[str, Any] = {"seq": broken.seq} if broken.seq is not None else {}
            if broken.kind == "quorum":
                where["reasons"] = getattr(broken, "__notes__", [])
            say_json({"ok": False, "kind": broken.kind, "message": str(broken), **where})
        checked = "proof" if file else "ledger"
        verdict = f"Broken. The {checked} does not hold ({broken.kind}): {broken}."
        raise Failure("\n".join([verdict, *getattr(broken, "__notes__", [])])) from None
    if as_json:
        say_json({"ok": True, **fields})
    else:
        say("\n".join(lines))


def _read_key(kind: type[K], flag: str, given: str) -> K:
    is_file = "\0" not in given and len(given) < 255 and Path(given).is_file()
    try:
        return kind.parse(Path(given).read_text("utf-8-sig") if is_file else given)
    except (Broken, UnicodeError):
        raise Misuse(f"{flag} must be a {kind.NOUN}, name+id+base64, or a file of one.") from None


def _read_demand(quorum: int, witnesses: list[str], policy: Path | None) -> "Demand":
    from datspace_cli.audit.quorum import Demand

    if not policy:
        named = [*dict.fromkeys(_read_key(WitnessKey, "--witness", key) for key in witnesses)]
        return Demand(count=quorum or len(named), named=named)
    if quorum or witnesses:
        raise Misuse("A policy has its own witnesses and quorum. Give --policy alone.")
    try:
        return Demand(Policy.parse(policy.read_text("utf-8-sig")))
    except ValueError as fault:
        raise Misuse(f"{policy} is not a policy: {fault}.") from None


def _audit(api: str | None, keys: list[str], demand: "Demand", *, anew: bool, full: bool) -> _Found:
    from datspace_cli.audit import trust
    from datspace_cli.audit.quorum import witnessing_at

    with connect(api) as network:
        kept = None if anew else trust.recall(network.api)
        fault, remembered = trust.recall_fault(network.api), trust.recall_witnesses(network.api)
        with _keeping_faults(network.api, fault):
            report = _read_ledger(network, kept, full=full or bool(fault and not anew))
            seen = report.trust and witnessing_at(
                network, report.trust.checkpoint, demand, remembered if kept else []
            )
        # What follows falls short of this command line, and is no fault of the ledger's to keep.
        if keys and (report.trust and report.trust.key) not in keys:
            raise Broken("key changed", "the ledger is not signed by the key given")
        fields, lines = _described(report, trust.opened(kept).size if kept else None)
        extras = {}
        if seen and report.trust and report.place:
            seen.require_quorum(report.place.size, (network, report.trust))
            fields, lines = fields | seen.fields(), lines + seen.lines()
            extras = {"place": asdict(report.place), "witnesses": list(map(str, seen.pinned))}
        elif demand:
            raise Broken("unsigned", "the ledger is not signed, so no witness can cosign it")
    if anew and (former := trust.set_aside(network.api)):
        note(f"What was kept before is now in {former}")
    trust.remember(network.api, report.trust, **extras)
    if fault:
        trust.forget_fault(network.api, fault)
        note(one_line(f"The fault found at {fault['at']} no longer stands: {fault['message']}."))
    return fields, lines


@contextmanager
def _keeping_faults(api: str, earlier: dict[str, Any] | None) -> Iterator[None]:
    """Remembers a fault. If the check cannot be finished, the earlier fault is the verdict."""
    from datspace_cli.audit import trust

    try:
        yield
    except Broken as broken:
        trust.remember_fault(api, broken)
        if broken.only_against_kept:
            broken.add_note(_ON_PURPOSE)
        raise
    except (Unreadable, Failure) as error:
        if not earlier:
            raise
        standing = Broken(earlier["kind"], earlier["message"], earlier["seq"])
        standing.add_note(f"That was found at {earlier['at']}, and could not be checked again:")
        standing.add_note(str(error))
        raise standing from None


def _read_ledger(network: Client, kept: Trust | None, *, full: bool) -> Report:
    from datspace_cli.audit import trust

    place = trust.recall_place(network.api) if kept and not full else None
    with progress("Checking events") as advance:
        report = trust.audit_ledger(network, kept, advance, place)
    if full and report.trust:
        with progress("Checking tiles") as advance:
            trust.audit_tiles(network, trust.opened(report.trust), advance)
    return report


def _described(report: Report, seen_before: int | None) -> _Found:
    fields: dict[str, Any] = {"events": report.events, "head": report.head, "types": report.types}
    lines = [f"The chain holds: {report.events} events, ending in {report.head}"]
    if not report.trust:
        return fields, [*lines, "It is not signed, so a cut-off end or a rewrite would not show."]
    fields |= {"signed": report.signed, "key": report.trust.key}
    new = report.events - report.known
    fields |= {"checkpoint": report.trust.checkpoint, "read": new + report.sampled}
    if report.known:
        fields["sampled"] = report.sampled
        lines = [
            f"No fault in the {fields['read']} events that were read, of {report.events}: the "
            f"{new} new ones, and {report.sampled} picked at random. --full reads them all.",
            f"The chain ends in {report.head}",
        ]
    lines.append(f"{report.signed} events are signed by {report.trust.key}")
    if seen_before is None:
        return fields, [*lines, "There is no earlier checkpoint. This one is kept for next time."]
    lines.append(f"They extend the {seen_before} events seen before.")
    return fields | {"extends": seen_before}, lines


def _check_file(file: Path, keys: list[str], demand: "Demand") -> _Found:
    with file.open(encoding="utf-8-sig", errors="replace") as opened:
        text = opened.read(_LARGEST_FILE + 1)
    if len(text) > _LARGEST_FILE:
        raise Failure(f"Could not check {file}: it is over {_LARGEST_FILE >> 20} MiB.")
    if text.lstrip().startswith("{"):
        return _check_citation(Citation.parse(text), keys, demand)
    proof = Proof.parse(text)
    fields, lines = _check_proof(proof, keys, demand)
    return fields, [*lines, one_line(fields["entry"])]


def _check_citation(citation: Citation, keys: list[str], demand: "Demand") -> _Found:
    from datspace_cli.audit import trust

    try:
        fields, proved = _check_proof(citation.proof, keys, demand)
    except Broken as broken:
        if not keys and broken.kind == "signature":
            # Anyone can make a key under any name, so the file's own cannot vouch for it.
            broken.add_note(f"The file claims the key {one_line(citation.key[:200])}")
        raise
    if fields["key"] != citation.key:
        raise Broken("signature", "the citation names another key than the one that signed it")
    event = citation.event()
    slug, site = event["data"]["slug"], citation.key.partition("+")[0].removesuffix("/ledger")
    # Any site can serve a key that bears another's name.
    served_at = [] if keys else trust.addresses_of(citation.key)
    if served_at and site.partition("/")[0] not in [urlsplit(api).hostname for api in served_at]:
        site = served_at[0]
    lines = [
        one_line(f"{site} published these words as {slug} at {event['at']}."),
        *proved,
        "",
    ]
    fields |= {"slug": slug, "at": event["at"], "text": citation.text}
    if citation.front is not None:
        fields["front"] = citation.front
        lines += [one_line(f"{name}: {value}") for name, value in citation.front.items() if value]
        lines.append("")
    return fields, [*lines, citation.text]


def _check_proof(proof: Proof, keys: list[str], demand: "Demand") -> _Found:
    from datspace_cli.audit import trust
    from datspace_cli.audit.quorum import Witnessing

    faults = []
    for key in keys or dict.fromkeys(kept.key for kept in trust.recall_all()):
        try:
            signed = trust.check_proof(proof, key)
        except Broken as broken:
            faults.append(broken)
            continue
        seen = Witnessing(proof.note, demand, trust.witnesses_of(key))
        seen.require_quorum(signed.size)
        seq, entry = proof.index + 1, proof.entry.decode(errors="replace")
        fields = {"seq": seq, "entry": entry, "signed": signed.size, "key": key} | seen.fields()
        return fields, [f"Event {seq} is among {signed.size} signed by {key}", *seen.lines()]
    unknown = Broken("signature", "no key that this machine remembers has signed it")
    unknown.add_note("Give the key with --key, or first run datspace verify on its network.")
    proved = next((fault for fault in faults if fault.kind != "signature"), None)
    raise proved or (faults[0] if keys else unknown)


COMMANDS = {"verify": verify}

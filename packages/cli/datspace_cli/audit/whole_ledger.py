"""Audits a network's ledger against what this machine has kept of it, and keeps the result."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from datspace_cli.audit import trust
from datspace_cli.audit.quorum import Demand, witnessing_at
from datspace_cli.client.client import Client
from datspace_cli.failure import Failure
from datspace_cli.options import connect
from datspace_cli.terminal import note, one_line, progress
from datspace_contract.verifier import Broken, Unreadable
from datspace_contract.verifier.audit import Report, Trust

# What --json prints, and the lines for a person.
Found = tuple[dict[str, Any], list[str]]
_ON_PURPOSE = "If the network was reset or re-keyed on purpose, run again with --trust-anew."


def audit_network(
    api: str | None, keys: list[str], demand: Demand, *, anew: bool, full: bool
) -> Found:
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
    place = trust.recall_place(network.api) if kept and not full else None
    with progress("Checking events") as advance:
        report = trust.audit_ledger(network, kept, advance, place)
    if full and report.trust:
        with progress("Checking tiles") as advance:
            trust.audit_tiles(network, trust.opened(report.trust), advance)
    return report


def _described(report: Report, seen_before: int | None) -> Found:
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

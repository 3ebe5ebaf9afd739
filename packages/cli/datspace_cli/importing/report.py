"""What an import tells the owner, as lines or as JSON."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict

from datspace_cli.importing.comparing import comparison_json, comparison_lines
from datspace_cli.importing.grouping import by_file, by_folder, by_key, by_message
from datspace_cli.output import report
from datspace_cli.terminal import one_line
from datspace_contract.registry.lines import Block, Heading, Line
from datspace_importer.comparing.losses import Comparison
from datspace_importer.plan import Plan
from datspace_importer.reading.source import Note


def report_import(
    plan: Plan, *, dry_run: bool, as_json: bool, comparison: Comparison | None = None
) -> None:
    summary, lines = _summary(plan, dry_run), list(_lines(plan, dry_run))
    if comparison:
        summary["comparison"] = comparison_json(comparison)
        lines += ["", *comparison_lines(comparison)]
    report(summary, lines, as_json)


def _summary(plan: Plan, dry_run: bool) -> dict[str, object]:
    return {
        "generator": plan.generator,
        "applied": not dry_run,
        "counts": dict(plan.counts),
        "resume": plan.has_resume,
        "written": sorted(plan.changes.written),
        "removed": sorted(plan.changes.removed),
        "redirects": plan.moves,
        "notes": [asdict(note) for note in plan.notes],
        "held": [asdict(note) for note in plan.held],
    }


def _listed(heading: str, lines: Iterable[str]) -> list[Line]:
    blocks = [Block(line) for line in lines]
    return [Heading(heading), *blocks, ""] if blocks else []


def _notes(plan: Plan) -> Iterator[Line]:
    """What needs a decision comes first."""
    rest = sorted({*plan.notes} - {*plan.held})

    def of(kind: str) -> list[Note]:
        return [note for note in rest if note.kind == kind]

    held = by_message(plan.held, is_whole=True)
    yield from _listed("Held back, as the old site may have hidden it. Read each first:", held)
    yield from _listed("For you to decide:", by_message(of("question"), is_whole=True))
    yield from _listed("Front matter that no page shows:", by_key(of("key")))
    yield from _listed("Left out or changed:", by_message(of("")))
    yield from _listed("Front matter for the old theme, which does nothing:", by_key(of("switch")))
    yield from _listed("Settings that were not used:", by_file(of("setting")))


def _lines(plan: Plan, dry_run: bool) -> Iterator[Line]:
    changes = plan.changes
    yield from (notes := list(_notes(plan)))
    if dry_run:
        yield from (Block(f"would write   {name}") for name in by_folder(changes.written))
        yield from (Block(f"would remove  {one_line(name)}") for name in sorted(changes.removed))
    if len(plan.notes) > len(notes):
        yield f"With --json, each of the {len(plan.notes)} notes has its file and line."
    counts = {**plan.counts, "redirects": len(plan.moves)}
    parts = [f"{n} {name[:-1] if n == 1 else name}" for name, n in counts.items() if n]
    parts += ["a CV"] if plan.has_resume else []
    yield Heading(f"From {plan.generator}: {', '.join(parts)}.")
    if plan.has_resume:
        yield "The CV is content/profile.json. Its street, postal code and phone are not published."
    else:
        yield "This had no CV. Yours is content/profile.json, which a LinkedIn export can fill."
    if dry_run:
        yield "Nothing was written."
    elif changes.written or changes.removed:
        yield "See it with: datspace dev"
    else:
        yield "The project has all of this already."

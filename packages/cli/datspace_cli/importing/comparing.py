"""`datspace import --compare`: builds the pages in memory, and says what the old site had more."""

import posixpath
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

from datspace_cli.failure import Failure, Misuse
from datspace_cli.importing.grouping import grouped
from datspace_cli.output import report
from datspace_cli.project.project import Project
from datspace_cli.project.toolchain import Toolchain
from datspace_contract.registry.lines import Heading, Line
from datspace_importer.changes import Changes
from datspace_importer.comparing.losses import Comparison, PageLoss, compare
from datspace_importer.comparing.old_output import OldOutput
from datspace_importer.errors import CannotImport
from datspace_site.loading.content import load
from datspace_site.loading.extensions import PACKAGE
from datspace_site.loading.reading import ContentError
from datspace_site.render import render_pages

# All of a project that its pages are made from.
_PARTS = ("content", "theme", PACKAGE)
_SHARES = ("addresses", "words", "pictures")
_MOST_QUOTED = 3


def read_old_output(folder: Path) -> OldOutput:
    if not folder.is_dir():
        raise Misuse(f"{folder} is not a folder. Name the one that the old site was built into.")
    try:
        return OldOutput(folder)
    except (CannotImport, OSError) as error:
        raise Failure(str(error)) from None


def report_comparison(project: Project, old: OldOutput, *, as_json: bool) -> None:
    found = compared(project, old)
    report({"comparison": comparison_json(found)}, comparison_lines(found), as_json)


def compared(project: Project, old: OldOutput, unwritten: Changes | None = None) -> Comparison:
    """`unwritten` holds the changes of a dry run, which are made to a copy."""
    modules, root = Toolchain(project).node_modules(), project.root
    with tempfile.TemporaryDirectory() as scratch:
        if unwritten:
            root = Path(scratch).resolve()
            for part in _PARTS:
                if (project.root / part).is_dir():
                    shutil.copytree(project.root / part, root / part, ignore_dangling_symlinks=True)
            (root / modules.name).symlink_to(modules)
            replace(unwritten, root=root).apply()
        try:
            content = load(root)
            builder, _ = render_pages(content, root)
        except ContentError as error:
            raise Failure(f"Nothing was compared, as the site does not build. {error}") from None
        drafts = []
        with suppress(ContentError):  # A draft may be unfinished.
            every = load(root, drafts=True).items if content.left_out else []
            drafts = [item for item in every if item.is_draft]
        return compare(old, builder, drafts)


def comparison_json(found: Comparison) -> dict[str, object]:
    value = asdict(found)
    for name in _SHARES:
        value[name]["percent"] = getattr(found, name).percent
    return value


def comparison_lines(found: Comparison) -> Iterator[Line]:
    new = (
        page.address + ("" if page.has_new_words else " (its words were on the old site)")
        for page in found.new_pages
    )
    yield from _section("Published here, and not by the old site:", new)
    dead = (address for address in found.dead if address not in found.drafts)
    yield from _section("Old addresses that lead nowhere:", dead)
    drafts = (f"{address} ({file})" for address, file in found.drafts.items())
    yield from _section("Old addresses that lead nowhere until you publish a draft:", drafts)
    changed = (loss for loss in found.losses if loss.address not in found.drafts)
    losses = (line for loss in changed for line in _loss_lines(loss))
    yield from _section("Pages that lost words or pictures:", losses)
    yield from _section(
        "Not counted: the old site's own redirect pages that lead nowhere:",
        _by_top_folder(found.dead_aliases),
    )
    yield from _section(
        "Not counted: styles, scripts, fonts and pictures of no page, which are gone:",
        _by_top_folder(found.dead_theme_files),
    )
    shares = {name: getattr(found, name) for name in _SHARES}
    parts = [f"{s.percent:g}% of {s.total:,} {name}" for name, s in shares.items() if s.total]
    yield Heading(f"Kept: {', '.join(parts)}.")


def _section(heading: str, lines: Iterable[str]) -> list[Line]:
    rows = [f"  {line}" for line in lines]
    return [Heading(heading), *rows, ""] if rows else []


def _loss_lines(loss: PageLoss) -> Iterator[str]:
    lost = [f"{loss.lost_words:,} of {loss.words:,} words"] if loss.lost_words else []
    if count := len(loss.pictures):
        lost.append("a picture" if count == 1 else f"{count} pictures")
    yield f"{loss.address} (now {loss.now or 'nowhere'}): {' and '.join(lost)}"
    for passage in loss.passages[:_MOST_QUOTED]:
        yield f"  “{passage[:80]}{'…' * (len(passage) > 80)}”"
    yield from (f"  {picture}" for picture in loss.pictures[:_MOST_QUOTED])


def _by_top_folder(addresses: list[str]) -> Iterator[str]:
    for group in grouped(addresses, lambda each: posixpath.dirname(each).split("/")[1]).values():
        if len(group) <= _MOST_QUOTED:
            yield from group
        else:
            yield f"{group[0]} and {len(group) - 1} more in {posixpath.commonpath(group)}"

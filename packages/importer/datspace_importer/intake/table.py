"""The kinds of source. The first that recognises a path reads it."""

from pathlib import Path

from datspace_importer.errors import CannotImport
from datspace_importer.feeds import reader as feeds
from datspace_importer.intake import resumes, sites
from datspace_importer.intake.model import SourceKind
from datspace_importer.linkedin import export
from datspace_importer.papers import bibliographies
from datspace_importer.repositories import finding, works

SOURCES = (
    SourceKind(
        "the source of a Hugo, Jekyll, Astro, Next.js or Pelican site", sites.is_site, sites.read
    ),
    SourceKind("a JSON Resume file", resumes.recognises, resumes.read),
    SourceKind("LinkedIn's data export, as the zip or its folder", export.recognises, export.read),
    SourceKind("an RSS or Atom file, or a WordPress export", feeds.recognises, feeds.read),
    SourceKind("a .bib file of your own papers", bibliographies.recognises, bibliographies.read),
    SourceKind("a git repository, or a folder of them", finding.recognises, works.read),
    SourceKind("a folder of Markdown", Path.is_dir, sites.read),
)


def with_kinds(paths: list[Path]) -> list[tuple[Path, SourceKind]]:
    """Each path once, in the table's order. Where two sources differ, the earlier wins."""
    kinds = {path: _kind_of(path) for path in paths}
    return sorted(kinds.items(), key=lambda pair: SOURCES.index(pair[1]))


def _kind_of(path: Path) -> SourceKind:
    for kind in SOURCES:
        if kind.recognises(path):
            return kind
    taken = "".join(f"\n  {kind.name}" for kind in SOURCES)
    raise CannotImport(f"{path} is not one of these, which can be imported:{taken}")

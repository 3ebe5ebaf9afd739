"""A site's labels and dates. A site in English loads no Babel, unless it changes a label."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from datspace_contract.content.dates import start_of
from datspace_contract.hosting.labels import CONTEXT_END, N_, Labels, fill, primary_of
from datspace_site.output import stamp_of
from datspace_site.theme import files_in, theme_folder

# Pages translate these too, though they come from the names of kinds and of a story's fields.
DERIVED = (
    *(N_("work"), N_("post"), N_("page"), N_("cv"), N_("Works"), N_("Posts"), N_("Pages")),
    *(N_("question"), N_("prototype"), N_("finding"), N_("future")),
)


class SiteLabels(Labels):
    # How to write each month of a year.
    months: Sequence[str] = ()
    # The files of the project's that are not read.
    unread: Sequence[str] = ()
    # Each label of the project's that datspace does not have, with what to say of it.
    unknown: Sequence[tuple[str, str]] = ()

    def day(self, date: str) -> str:
        return self.month(date) if self.months and len(date) == 7 else super().day(date)

    def month(self, date: str) -> str:
        """As Mar 2024, or März 2024. A year alone stays as it is."""
        if "-" not in date:
            return date
        if not self.months:
            return start_of(date).strftime("%b %Y")
        return fill(self.months[int(date[5:7]) - 1], {"y": date[:4]})

    def for_script(self, code: str) -> dict[str, Any]:
        """What `static/labels.js` reads: the labels that are strings in this bundled code."""
        used = {
            key: forms
            for key, forms in self.translations.items()
            if any(f"{mark}{key.rpartition(CONTEXT_END)[2]}{mark}" in code for mark in "\"'`")
        }
        return {"translations": used, "plural": self.plural, "thousands": self.thousands}

    def warnings(self, root: Path, names: Sequence[str]) -> list[str]:
        """Of what the project translates in vain. `names` are those of its kinds."""
        if not self.unknown:
            return list(self.unread)
        files = [*files_in(root / "theme").values(), *files_in(root / "extensions").values()]
        own = b"\n".join(f.read_bytes() for f in files if f.suffix in (".html", ".js", ".py"))
        unused = [
            warning
            for label, warning in self.unknown
            if label not in names and label.encode() not in own
        ]
        return [*self.unread, *unused]


ENGLISH = SiteLabels()


def labels_of(root: Path, language: str) -> SiteLabels:
    """Ours, under the project's in `theme/labels/`. Raises ContentError for a mistake in those."""
    own = files_in(theme_folder(root, "labels")).values()
    if primary_of(language) == "en" and not own:
        return ENGLISH
    return _read(root, language, tuple((path, stamp_of(path)) for path in own))


@lru_cache(maxsize=4)
def _read(root: Path, language: str, own: tuple[tuple[Path, object], ...]) -> SiteLabels:
    from datspace_site.labels.catalogues import read_labels

    return read_labels(root, language, [path for path, _stamp in own])

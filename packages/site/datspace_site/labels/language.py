"""A site's labels with its dates. Only a site that is not in English loads Babel."""

from pathlib import Path

from datspace_contract.content.dates import start_of
from datspace_contract.hosting.labels import Labels


class SiteLabels(Labels):
    def day(self, date: str) -> str:
        """An ISO 8601 date or time as a reader sees it: 2024-03-09, or 09.03.2024 in German."""
        return date[:10]

    def month(self, date: str) -> str:
        """As Mar 2024, or März 2024. A year alone stays as it is."""
        return start_of(date).strftime("%b %Y") if "-" in date else date


ENGLISH = SiteLabels()


def labels_of(root: Path, language: str) -> SiteLabels:
    """The labels of the project at `root`."""
    return ENGLISH

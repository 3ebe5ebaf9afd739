"""The manual's pages, and what tests read out of them."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def page(name):
    return (ROOT / "docs" / name).read_text()


def files_in(name):
    """Each block that follows "Save this as `path`:", by its path."""
    return dict(re.findall(r"Save this as\s`([^`]+)`:\n\n```\w+\n(.*?)```", page(name), re.DOTALL))


def table_under(heading, name):
    """The rows of the table whose first column has this heading, each as a list of cells."""
    table = page(name).split(f"\n| {heading} |")[1].split("\n\n")[0]
    return [[cell.strip() for cell in row.split("|")[1:-1]] for row in table.splitlines()[2:]]

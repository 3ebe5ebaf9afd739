"""A site's source, or a folder of Markdown."""

import re
from pathlib import Path

from datspace_importer.intake.model import Found, Intake
from datspace_importer.notebooks.posts import write_cells
from datspace_importer.papers.finding import find_papers
from datspace_importer.reading import values
from datspace_importer.reading.source import Source
from datspace_importer.records import works_in_data
from datspace_importer.sources import astro, read_site
from datspace_importer.sources.feed_ids import add_feed_ids
from datspace_importer.sources.hugo import reader as hugo
from datspace_importer.sources.jekyll import reader as jekyll
from datspace_importer.sources.script_settings import add_script_settings

_MARKS = (
    *(*astro.CONFIGS, *jekyll.CONFIGS, "pelicanconf.py", "_posts"),
    *("eleventy.config.*", ".eleventy.js", "quartz.config.*", ".obsidian"),
)
# Where a site with none of those keeps its writing.
_WRITING = ("content", "posts", "blog", "notes", "articles", "data/blog", "src/content")
_WRITING_IN_ROUTES = ("app/blog", "pages/posts", "src/app/blog", "src/pages", "src/posts")
_FRONT_MATTER = re.compile(rb"(\xef\xbb\xbf)?(---|\+\+\+)\s(.*\n)*?(title|date) ?[:=]")


def is_site(path: Path) -> bool:
    """Whether a folder is a site's source, and not merely a repository. It looks at few files."""
    if not path.is_dir():
        return False
    if any(any(path.glob(mark)) for mark in _MARKS):
        return True
    near = [*path.glob("*"), *path.glob("config/*/*"), *path.glob("content/**/*.md")]
    files = {file.relative_to(path).as_posix(): file for file in near if file.is_file()}
    if hugo.recognises(Source(path, files=files)):
        return True
    if any(path.glob("*/.git")) and not (path / ".git").exists():
        return False  # Notes beside repositories must not make pages of all that those hold.
    folders = [path / name for name in (*_WRITING, *_WRITING_IN_ROUTES)]
    pages = [
        *(page for page in path.glob("*.md") if not page.stem.isupper()),
        *(page for f in folders if not (f / ".git").exists() for page in f.glob("**/*.md*")),
    ]
    return any(map(_has_front_matter, pages))


def _has_front_matter(page: Path) -> bool:
    try:
        with page.open("rb") as opened:
            return bool(_FRONT_MATTER.match(opened.read(1024)))
    except OSError:
        return False


def read(path: Path, intake: Intake) -> Found:
    source = Source(path, skipped=intake.root)
    old = read_site(source)
    # A draft post about a work does not stand for it.
    described = (d for d in old.documents if d.kind == "work" or not d.is_draft)
    titles = {values.text(document.front, "title") for document in described}
    old.documents += [work for work in works_in_data(source) if work.name not in titles]
    write_cells(old, intake.scratch)
    find_papers(source, old)
    add_script_settings(source, old)
    add_feed_ids(source, old)
    return source, old

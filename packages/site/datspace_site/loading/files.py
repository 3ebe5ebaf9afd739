"""Finds the entries' files, and says so of every file that the build would pass over."""

from collections.abc import Iterable
from pathlib import Path

from datspace_contract.core.errors import nearest
from datspace_site.litter import is_hidden
from datspace_site.loading.reading import Reader
from datspace_site.loading.slugs import slugify

MARKDOWN_SUFFIXES = (".md", ".markdown")
LIST_FILE = "_publish"
_OTHER_PROSE = (".mdx", ".txt", ".rst", ".adoc")
_KNOWN = (
    *("site.toml", "profile.json", "resume.json", "clock.json", "skills.toml"),
    *("_redirects", LIST_FILE, "fm", "media", "static"),
)
# What other generators call our folders and files.
_CALLED = {
    **dict.fromkeys(("projects", "works", "work", "portfolio"), "stations"),
    **dict.fromkeys(("blog", "articles", "writing", "_posts"), "posts"),
    **dict.fromkeys(("images", "img", "assets", "pictures"), "media"),
    "public": "static",
    "cv.json": "profile.json",
}


def visible(folder: Path) -> list[Path]:
    """What is in a folder, less hidden files and what editors and systems leave behind."""
    return sorted((path for path in folder.glob("[!~]*") if not is_hidden([path.name])), key=str)


def is_markdown(path: Path) -> bool:
    return path.suffix.lower() in MARKDOWN_SUFFIXES


def is_index(path: Path) -> bool:
    """Whether this is the text of an entry that is a folder."""
    return path.stem.lower() == "index" and is_markdown(path)


def warn_of_strays(reader: Reader, content: Path, kinds_folders: Iterable[str]) -> None:
    known = [*kinds_folders, *_KNOWN]
    for path in visible(content):
        if path.name in known:
            continue
        meant = _CALLED.get(path.name.lower()) or nearest(path.name, known)
        hint = f"did you mean {meant}?" if meant else "a file to serve belongs in content/static/"
        is_ours = path.name.lower() in _CALLED or meant in (path.name.lower(), f"{path.name}s")
        if is_markdown(path):
            hint = "a page belongs in content/pages/"
        elif not is_ours and _texts_in(path):
            name = slugify(path.name) or "notes"
            rename = f"name it {name} and " * (name != path.name)
            own = f"publish it as a section, {rename}add [sections.{name}] to site.toml"
            hint = f"{hint} To {own}" if meant else f"to {own}"
        reader.warn(path, f"is not read; {hint}")
    for path in visible(content / "fm"):
        if path.name != "questions.yaml":
            reader.warn(path, "is not read; the fm band reads questions.yaml alone")


def entry_files(reader: Reader, folder: Path) -> tuple[list[Path], list[Path]]:
    """Each entry's Markdown, and the other files and folders that stand between them."""
    found, others = [], []
    for path in visible(folder):
        if path.is_dir():
            index = _index_of(reader, path)
            if index:
                found.append(index)
            elif not _texts_in(path):
                others.append(path)
        elif path.name.startswith("_") or is_index(path):
            reader.warn(path, "is not read; lists are made from the entries themselves")
        elif is_markdown(path):
            found.append(path)
        elif path.suffix.lower() in _OTHER_PROSE:
            reader.report(path, "must be named <slug>.md, and hold Markdown")
        else:
            others.append(path)
    return found, others


def _texts_in(folder: Path) -> list[Path]:
    texts = filter(is_markdown, folder.rglob("[!~]*"))
    return sorted(path for path in texts if not is_hidden(path.relative_to(folder).parts))


def _index_of(reader: Reader, folder: Path) -> Path | None:
    texts = _texts_in(folder)
    index = next((path for path in texts if path.parent == folder and is_index(path)), None)
    for path in texts:
        if index is None:
            reader.report(path, "must be named <slug>.md or <slug>/index.md, with no deeper folder")
        elif path != index:
            reader.warn(path, f"is not an entry; {index.name} is this folder's one")
    return index

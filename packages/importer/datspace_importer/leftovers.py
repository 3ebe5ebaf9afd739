"""Names each file, key of front matter and setting that nothing was made of."""

import posixpath
import re
from collections import Counter

from datspace_importer.layout import Layout
from datspace_importer.reading import values
from datspace_importer.reading.paths import HTML, MARKDOWN, suffix
from datspace_importer.reading.source import Note
from datspace_importer.reading.stated import bare, unused_keys

_THEME_FOLDERS = (
    *("themes", "theme", "layouts", "archetypes", "i18n", "_vendor", "_layouts", "_includes"),
    *("_sass", "_plugins", "plugins", "src/components", "src/layouts", "src/utils", "src/lib"),
)
_STYLES = (".css", ".scss", ".sass", ".less", ".styl")
_CODE = (".astro", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx", ".svelte", ".vue", ".py", ".rb")
_DATA = (".json", ".yaml", ".yml", ".toml", ".csv", ".bib", ".xml")
_TEXTS = (*MARKDOWN, *HTML, ".mdx", ".rst", ".adoc", ".org", ".ipynb", ".textile", ".rmd")
# Keys that tell a theme how to show a page, and hold no fact.
_LOOKS = re.compile(
    r"layout|template|style|class|colou?r|icon|weight|order|^type$|^toc|width|height|align", re.I
)
# More files than this in one folder, left for one reason, share a line.
_MOST_LISTED = 8


def note_leftovers(layout: Layout) -> None:
    _note_keys(layout)
    _note_files(layout)


def _note_keys(layout: Layout) -> None:
    """Only names are given, as a value may be a secret."""
    source = layout.source
    entries = {entry.document.file for entry in layout.entries}
    pages = {document.file for document in layout.old.documents}
    left = {n.file for n in source.notes if not n.line and n.message.startswith("was not imported")}
    for file, said in source.stated.items():
        for key in unused_keys(said) if file in entries or file not in left else ():
            if file in pages or suffix(file) in _TEXTS:
                is_switch = _LOOKS.search(key) or values.flag(bare(said), key) is not None
                kind = "switch" if is_switch else "key"
                source.notes.add(Note(file, 0, f"no page shows `{key}`", kind, key))
            else:
                source.notes.add(Note(file, 0, f"`{key}` was not used", "setting", key))


def _note_files(layout: Layout) -> None:
    source = layout.source
    for name in source.hidden:
        source.note(name, "was not imported: it is hidden, or a tool's own")
    whole_folders = [*_THEME_FOLDERS, *layout.old.output_folders]
    folders: Counter[str] = Counter()
    loose = {}
    for file in source.files.keys() - source.used:
        if folder := next((f for f in whole_folders if file.startswith(f"{f}/")), None):
            folders[folder] += 1
        else:
            loose[file] = posixpath.dirname(file), _reason(file)
    for folder, count in folders.items():
        what = "built from the rest" if folder in layout.old.output_folders else "the old theme"
        source.note(f"{folder}/", f"was not imported: {what} ({_files(count)})")
    sizes = Counter(loose.values())
    for file, (folder, reason) in loose.items():
        count = sizes[folder, reason]
        if folder and count > _MOST_LISTED and suffix(file) not in (*_TEXTS, *_DATA):
            source.note(f"{folder}/", f"was not imported: {reason} ({_files(count)})")
        else:
            source.note(file, f"was not imported: {reason}")
    for file in layout.served.values():
        if suffix(file) == ".css":
            source.note(file, "is served, but our pages do not load it")
        elif suffix(file) == ".html":
            source.note(file, "is served as it is, but inline scripts and styles will not run")


def _reason(file: str) -> str:
    if suffix(file) in _STYLES:
        return "the old theme's styles"
    if suffix(file) in _CODE:
        return "code, which is never run"
    if "/" not in file:
        return "no part of the content"
    if suffix(file) in _DATA:
        return "data that the old templates read"
    if suffix(file) in _TEXTS:
        return "not a page, or not in a format that can be read"
    return "no page uses it"


def _files(count: int) -> str:
    return "1 file" if count == 1 else f"{count} files"

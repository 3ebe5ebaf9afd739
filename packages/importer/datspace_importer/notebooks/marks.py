"""The mark that stands for a notebook in a text.

The cells take its place once the generator's own markup has been converted, so that braces in
their code are never read as Liquid or shortcodes.
"""

import posixpath
import re
from urllib.parse import quote

from datspace_importer.reading.body import Body

MARK = re.compile(r"^[ \t]*source-notebook:(\S+):(-?\d{0,9}):(-?\d{0,9})$", re.MULTILINE)


def included(body: Body, found: re.Match[str], said: dict[str, str]) -> str | None:
    """The mark for a tag that names a notebook. None for any other tag."""
    name = next((value for value in said.values() if value.endswith(".ipynb")), "")
    if (
        not name
        or "://" in name
        or not re.search("notebook|jupyter|ipynb", found[0].replace(name, ""))
    ):
        return None
    name = posixpath.normpath(name).lstrip("/")
    beside = posixpath.normpath(posixpath.join(posixpath.dirname(body.file), name))
    # It is named from a folder that a setting chooses, or with the site's base before it.
    fitting = [f for f in body.source.files if f.endswith(f"/{name}") or name.endswith(f"/{f}")]
    usual = (f"content/notebooks/{name}", *(fitting if len(fitting) == 1 else ()))
    if not (file := body.source.first(beside, name, *usual)):
        return body.left_out(found, "names a notebook that is not there")
    cells = re.search(r"cells\[(-?\d*):(-?\d*)\]", found[0])
    return mark_of(file, *(cells.groups() if cells else ("", "")))


def mark_of(file: str, first: str, last: str) -> str:
    return f"\n\nsource-notebook:{quote(file)}:{first}:{last}\n\n"

"""Where the owner edits each entry: its file, and its page at the forge that `source` names.

The files have a table of their own in the catalog, which only the console reads.
"""

import re
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import quote, urlsplit

from datspace_contract.content.catalog import Catalog

# The ids of the two files that are no entry's.
SETTINGS, SKILLS = "(settings)", "(skills)"


@dataclass(frozen=True)
class _Forge:
    host: str
    # What stands between the repository and the branch, in the address of each kind of page.
    folder: str
    file: str
    editor: str


_FORGES = (
    _Forge("gitlab.com", "-/tree", "-/blob", "-/edit"),
    _Forge("codeberg.org", "src/branch", "src/branch", "_edit"),
    _Forge("github.com", "tree", "blob", "edit"),
)


def link_prefix(source: str) -> str | None:
    """What a file's path is added to. None if the address is no known forge's.

    A repository leads to the file on HEAD, its default branch. An editor needs a branch's own name,
    so only a branch's address leads there. That also tells the forge on any host, and the folder.
    """
    url = urlsplit(source)
    host, path = url.netloc.rpartition("@")[2].lower(), url.path.rstrip("/")
    origin = f"{url.scheme}://{host}"
    known = [forge for forge in _FORGES if forge.host == host.removeprefix("www.")]
    for forge in known or _FORGES:
        if found := re.fullmatch(f"(/.+?/.+?)/{forge.folder}/(([^/]+).*)", path):
            repository, place, ref = found.groups()
            page = forge.file if re.fullmatch("HEAD|[0-9a-f]{40}", ref) else forge.editor
            return f"{origin}{repository}/{page}/{place}/"
    for forge in known:
        # Only GitLab has groups within groups.
        shape = r"(/[\w.][\w.-]*){2,}" if forge.host == "gitlab.com" else r"(/[\w.-]+){2}"
        if re.fullmatch(shape, path):
            return f"{origin}{path.removesuffix('.git')}/{forge.file}/HEAD/"
    return None


def write_file_names(db: sqlite3.Connection, files: Mapping[str, str]) -> None:
    """`files` has each one's path in the project, by its id."""
    db.execute("CREATE TABLE files (id TEXT PRIMARY KEY, path TEXT) WITHOUT ROWID")
    db.executemany("INSERT INTO files VALUES (?, ?)", files.items())
    db.commit()


class EditLinks:
    def __init__(self, catalog: Catalog) -> None:
        self._db, source = catalog.db, catalog.bundle.site.source
        self.prefix = link_prefix(source) if source else None

    def file(self, id: str) -> str | None:
        """None for an entry that is gone, or whose text is outside the project."""
        found = self._db.execute("SELECT path FROM files WHERE id = ?", [id]).fetchone()
        return found[0] if found else None

    def link(self, id: str) -> str | None:
        file = self.file(id)
        return self.prefix + quote(file) if self.prefix and file else None

"""The old host's pictures and files, from a copy of their folder beside the export."""

import re
from pathlib import Path
from urllib.parse import SplitResult, unquote

from datspace_importer.reading.source import Source

# WordPress's and Ghost's.
_FOLDERS = ("uploads", "wp-content/uploads", "content/images")
_BELOW = re.compile(r"(?:/uploads|/content/images(?:/size/\w+)?|\.files\.wordpress\.com)/(.+)")
_SIZE = re.compile(r"-(?:\d+x\d+|scaled)(?=\.\w+$)")


class Uploads:
    """Only a file that a post names is taken: the folder holds backups and private files too."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._files: dict[str, tuple[str, Path]] = {}
        for folder in _FOLDERS:
            if (source.root / folder).is_dir():
                for name, path in Source(source.root / folder).files.items():
                    self._files.setdefault(name, (f"{folder}/{name}", path))

    def take(self, url: SplitResult) -> str | None:
        """Adds the file that was at this address to the source, and gives its name there."""
        found = _BELOW.search(url.netloc + unquote(url.path))
        for name in (found[1], _SIZE.sub("", found[1])) if found else ():
            if name in self._files:
                file, path = self._files[name]
                self._source.files[file] = path
                return file
        return None

    def count_left(self) -> int:
        return sum(file not in self._source.files for file, _ in self._files.values())

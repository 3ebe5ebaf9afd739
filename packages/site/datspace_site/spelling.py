"""A name such as café has two spellings in Unicode. A Mac may save one, and a keyboard types the
other. Either finds the file, and what is published has the composed one (NFC)."""

import os
from pathlib import Path
from unicodedata import normalize


def composed(name: str) -> str:
    return normalize("NFC", name)


def on_disk(name: str) -> str:
    """A path as the disk spells each of its parts. One that names nothing stays as it is."""
    if name.isascii() or os.access(name, os.F_OK):
        return name
    path = Path(name)
    folder = on_disk(str(path.parent)) if path.name else name
    try:
        files = sorted(Path(folder).iterdir())
    except OSError:
        return name
    return next((str(file) for file in files if composed(file.name) == composed(path.name)), name)

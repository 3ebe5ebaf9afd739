"""What `init` and `import` ask of a person at a terminal."""

import re
import shlex
from contextlib import suppress
from pathlib import Path

import typer

from datspace_cli.terminal import note, one_line


def ask_for_paths() -> list[Path]:
    note("You can import a LinkedIn export, a folder of git repositories, an old site or a feed.")
    paths: list[Path] = []
    while True:
        question = f"{'Another' if paths else 'A'} file or folder (Enter for none)"
        if not (typed := typer.prompt(question, "", show_default=False, err=True).strip()):
            return paths
        if path := _existing(typed):
            paths.append(path)
        else:
            note(f"There is no file or folder {one_line(typed)}.")


def _existing(typed: str) -> Path | None:
    """A terminal quotes or escapes the path of a file that is dropped on it."""
    spellings = [typed]
    with suppress(ValueError):
        spellings.append(" ".join(shlex.split(typed)))
    for spelling in filter(None, spellings):
        with suppress(OSError, RuntimeError, ValueError):
            if (path := Path(spelling).expanduser()).exists():
                return path
    return None


def choose(question: str, labels: list[str]) -> set[int]:
    """The places of the chosen labels. Enter alone chooses none."""
    for number, label in enumerate(labels, 1):
        note(f"{number:>4}  {one_line(label)}")
    note(question)
    while True:
        typed = typer.prompt("Numbers such as 1 3-5, or all", "none", err=True)
        if (chosen := _places(typed.strip().lower(), len(labels))) is not None:
            return chosen
        note(f"Give numbers from 1 to {len(labels)}, all, or none.")


def _places(typed: str, size: int) -> set[int] | None:
    places: set[int] = set()
    for word in {"all": f"1-{size}", "none": ""}.get(typed, typed).replace(",", " ").split():
        found = re.fullmatch(r"(\d{1,6})(?:-(\d{1,6}))?", word)
        first, last = (int(found[1]), int(found[2] or found[1])) if found else (0, 0)
        if not 1 <= first <= last <= size:
            return None
        places.update(range(first - 1, last))
    return places

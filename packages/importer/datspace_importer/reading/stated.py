"""Values that remember being read, which is how the report knows what nothing was made of.

`Source.track` wraps each value of a file's front matter or settings, and `values` unwraps it. The
mark is on the value, so it outlasts the merging of tables. To look without using, read `bare`.
"""

from collections.abc import Iterator
from typing import Any

NOTHING = (None, "", "~", "null")
_CATCH_ALLS = ("params", "extra", "config", "site")


class Stated(str):
    """A value as the source has it. To code that does not go through `values`, it is text."""

    value: Any
    is_used = False


def tracked(tree: Any) -> Any:
    if isinstance(tree, dict):
        return {key: tracked(value) for key, value in tree.items()}
    if isinstance(tree, list | tuple):
        return [tracked(item) for item in tree]
    if tree in NOTHING or isinstance(tree, Stated):
        return tree
    stated = Stated(tree)
    stated.value = tree
    return stated


def bare(tree: Any) -> Any:
    """A copy with plain values. Reading it uses nothing."""
    if isinstance(tree, dict):
        return {key: bare(value) for key, value in tree.items()}
    if isinstance(tree, list | tuple):
        return [bare(item) for item in tree]
    return tree.value if isinstance(tree, Stated) else tree


def leaves(tree: Any) -> Iterator[Stated]:
    if isinstance(tree, Stated):
        yield tree
    elif isinstance(tree, dict | list):
        for part in tree.values() if isinstance(tree, dict) else tree:
            yield from leaves(part)


def use(tree: Any) -> None:
    """Marks all that is in a table or list as used."""
    for leaf in leaves(tree):
        leaf.is_used = True


def _is_opened(path: str, table: dict[str, Any]) -> bool:
    """Whether a table's own name would say too little of what is in it."""
    return len(table) == 1 or path.rpartition(".")[2].lower() in _CATCH_ALLS


def unused_keys(tree: Any, path: str = "") -> Iterator[str]:
    """The path of each key with a value that was not used. A table that was not is named whole."""
    marks = {leaf.is_used for leaf in leaves(tree)}
    if marks == {False} and path and not (isinstance(tree, dict) and _is_opened(path, tree)):
        yield path
    elif False in marks and isinstance(tree, dict):
        for key, value in tree.items():
            yield from unused_keys(value, f"{path}.{key}" if path else str(key))
    elif False in marks and isinstance(tree, list):
        yield from dict.fromkeys(key for item in tree for key in unused_keys(item, path))

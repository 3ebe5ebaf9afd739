"""The globs of Hugo's and Astro's settings."""

import re

_SIGNS = {
    **{"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"},
    **{"{": "(?:", "}": ")", ",": "|", "(": "(?:", ")": ")", "|": "|"},
}


def fits(glob: str, name: str) -> bool:
    """Whether a name fits a glob. An empty glob fits everything, and a broken one nothing."""

    def translate(found: re.Match[str]) -> str:
        if len(found[0]) > 1 and found[0][0] == "[":
            return found[0].replace("[!", "[^")
        return _SIGNS.get(found[0], re.escape(found[0]))

    pattern = re.sub(r"\*\*/?|\[[^\[\]]+\]|.", translate, glob)
    try:
        return not glob or bool(re.fullmatch(pattern, name, re.IGNORECASE))
    except re.error:
        return False


def is_chosen(globs: list[str], path: str) -> bool:
    """Whether a list takes a file in. A glob that starts with `!` leaves files, or folders, out."""
    wanted = [glob.lstrip("./") for glob in globs if glob[:1] != "!"] or [""]
    unwanted = [glob.lstrip("! ./").rstrip("/") for glob in globs if glob[:1] == "!"]
    is_left = any(fits(glob + "{,/**}", path) for glob in unwanted)
    return not is_left and any(fits(glob, path) for glob in wanted)

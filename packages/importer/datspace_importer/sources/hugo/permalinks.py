"""How Hugo spells an address, and fills in a pattern of `permalinks`."""

import datetime
import posixpath
import re
import unicodedata
from typing import Any

from datspace_importer.reading import values
from datspace_importer.reading.globs import fits
from datspace_importer.sources.hugo.config import matches

_TOKEN = re.compile(r":(sections\[[^\]]*\]|[A-Za-z0-9]+)")
# The permalink tokens for dates, and the parts of a Go layout that may stand for them.
_DATE_TOKENS = {
    **{"year": "%Y", "month": "%m", "monthname": "%B", "day": "%d", "weekdayname": "%A"},
    **{"weekday": "%w", "2006": "%Y", "06": "%y", "01": "%m", "02": "%d", "Jan": "%b"},
    **{"January": "%B", "Mon": "%a", "Monday": "%A", "15": "%H", "04": "%M", "05": "%S"},
}


def urlize(text: str, config: dict[str, Any]) -> str:
    """A path as Hugo spells it: spaces become hyphens, and most signs go."""
    if values.flag(config, "removePathAccents"):
        letters = unicodedata.normalize("NFD", text)
        text = "".join(letter for letter in letters if not unicodedata.combining(letter))
    kept = "".join(
        letter
        for letter in text.strip()
        if letter in "./_#+~-@" or letter.isspace() or unicodedata.category(letter)[0] in "LMN"
    )
    path = re.sub(r"\s+", "-", re.sub(r"\s*-\s*", "-", kept))
    return path if values.flag(config, "disablePathToLower") else path.lower()


def path_of(name: str, config: dict[str, Any]) -> str:
    """The path for a file's or a term's name, in which every space is a hyphen of its own."""
    return urlize(name.replace(" ", "-"), config)


def pattern_for(config: dict[str, Any], kind: str, path: str) -> str:
    """The permalink pattern for a page, section or term at this path in the content."""
    permalinks = values.get(config, "permalinks")
    if isinstance(permalinks, list):
        for rule in permalinks:
            wanted = values.get(rule, "target")
            if fits(values.text(wanted, "kind"), kind) and matches(wanted, path):
                return values.text(rule, "pattern")
        return ""
    section = path.partition("/")[0] if "/" in path or kind != "page" else "/"
    pattern = values.text(permalinks, f"{kind}.{section}")
    if kind in ("page", "term"):
        return pattern or values.text(permalinks, section)
    return pattern


def expand(
    pattern: str,
    config: dict[str, Any],
    names: dict[str, str],
    sections: list[str],
    moment: datetime.datetime,
) -> str:
    """Fills in a permalink pattern. `names` holds the page's `title`, `slug` and `filename`."""
    title, slug, filename = names["title"], names["slug"], names["filename"]
    tokens = {
        "title": title,
        "slug": slug or title,
        **dict.fromkeys(("filename", "contentbasename"), filename),
        **dict.fromkeys(("slugorfilename", "slugorcontentbasename"), slug or filename),
        **dict.fromkeys(("section", "sectionslug"), "".join(sections[:1])),
        **dict.fromkeys(("sections", "sectionslugs"), "/".join(sections)),
        **{"yearday": moment.strftime("%j").lstrip("0"), "1": str(moment.month)},
        **{"2": str(moment.day)},
        **{token: moment.strftime(form) for token, form in _DATE_TOKENS.items()},
    }

    def fill(found: re.Match[str]) -> str:
        if found[1].startswith("sections["):
            return urlize(_slice(sections, found[1][len("sections[") : -1]), config)
        if found[1] not in tokens:
            return found[0]
        return urlize(tokens[found[1]], config).replace("+", "")

    return _TOKEN.sub(fill, pattern)


def _slice(sections: list[str], bounds: str) -> str:
    def index(word: str) -> int | None:
        if word == "last":
            return len(sections) - 1
        return int(word) if word.isdecimal() else None

    start, colon, end = bounds.partition(":")
    chosen = sections[index(start) : index(end)]
    return posixpath.join("", *(chosen if colon else chosen[:1]))

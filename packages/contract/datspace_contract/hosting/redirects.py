"""Where an old address leads. The web Worker asks when no file matches, so no rule hides a page.

Cloudflare's own `_redirects` comes before the files, compares addresses byte for byte, and stops
at 2,000 lines. Only the standard library is used, because the web Worker has no pydantic.
"""

import json
import re
import unicodedata
from collections.abc import Iterable
from hashlib import sha256
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

# The file among the pages that holds the rules.
TABLE_PATH = "/_moved.json"
PLACEHOLDER = re.compile(r":([A-Za-z][A-Za-z0-9_]*)")
WILDCARD = re.compile(rf"\*|{PLACEHOLDER.pattern}")


class Rule(NamedTuple):
    # Percent-encoded, so that a `*` or a `:name` in it is always a wildcard.
    source: str
    target: str
    status: int

    @property
    def is_pattern(self) -> bool:
        return bool(WILDCARD.search(self.source))

    @property
    def is_redirect(self) -> bool:
        """If not, the target is shown at the old address, with this status."""
        return 300 <= self.status < 400


def page_key(path: str) -> str:
    """The same for `/a`, `/a/`, `/a.html` and `/a/index.html`, however they are encoded."""
    return _decoded(path).removesuffix("/index.html").removesuffix(".html").rstrip("/")


def own_table_path(path: str) -> str:
    """The file for one rule that leads to an unlisted entry. Only its old address finds it."""
    return f"/_moved/{sha256(page_key(path).encode()).hexdigest()}.json"


def pattern_of(source: str) -> re.Pattern[str]:
    """Matches a decoded path. Raises re.error if the source names a wildcard twice."""
    source = source.rstrip("/")
    wildcards, pieces, end = list(WILDCARD.finditer(source)), [], 0
    for found in wildcards:
        pieces.append(re.escape(_decoded(source[end : found.start()])))
        end = found.end()
        if not found[1]:
            pieces.append("(?P<splat>.*)")
        elif found is wildcards[-1]:
            pieces.append(f"(?P<{found[1]}>[^/]+)")
        else:
            # It stops at what follows it, or `:a-:b-:c` could take minutes on a row of hyphens.
            pieces.append(f"(?P<{found[1]}>[^/{re.escape(_decoded(source[end:])[0])}]++)")
    return re.compile("".join(pieces) + re.escape(_decoded(source[end:])) + "/?", re.DOTALL)


class Redirects:
    """A whole address wins over a pattern, and among patterns the first wins."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self._exact: dict[str, Rule] = {}
        self._patterns: list[tuple[re.Pattern[str], Rule]] = []
        for rule in rules:
            if rule.is_pattern:
                self._patterns.append((pattern_of(rule.source), rule))
            else:
                self._exact.setdefault(page_key(rule.source), rule)

    @property
    def addresses(self) -> Iterable[str]:
        """The key of each whole address that has a rule."""
        return self._exact.keys()

    def dumps(self) -> str:
        patterns = [rule for _, rule in self._patterns]
        return json.dumps({"exact": self._exact, "patterns": patterns}, separators=(",", ":"))

    @classmethod
    def loads(cls, text: str) -> "Redirects":
        table = json.loads(text)
        redirects = cls(Rule(*row) for row in table["patterns"])
        redirects._exact = {key: Rule(*row) for key, row in table["exact"].items()}
        return redirects

    def find(self, path: str) -> Rule | None:
        """The rule that takes this path, with its target filled in."""
        key, decoded = page_key(path), _decoded(path)
        if key in self._exact:
            return self._exact[key]
        for pattern, rule in self._patterns:
            if found := pattern.fullmatch(decoded) or pattern.fullmatch(f"{decoded}/"):
                target = filled(rule.target, found.groupdict())
                if not target.startswith("/") or page_key(urlsplit(target).path) != key:
                    return rule._replace(target=target)
        return None


def filled(target: str, values: dict[str, str]) -> str:
    def value_of(found: re.Match[str]) -> str:
        return quote(values[found[1]]) if found[1] in values else found[0]

    # A path that began with two slashes would name another host.
    return re.sub("^/+", "/", PLACEHOLDER.sub(value_of, target))


def _decoded(path: str) -> str:
    return unicodedata.normalize("NFC", unquote(path))

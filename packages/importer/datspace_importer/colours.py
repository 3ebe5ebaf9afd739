"""The old site's colours, where its settings or its own stylesheet name them plainly."""

import re

from datspace_contract.content.site import COLOUR_PATTERN, Colours
from datspace_importer.reading import values
from datspace_importer.reading.model import OldSite
from datspace_importer.reading.paths import suffix
from datspace_importer.reading.source import Source
from datspace_importer.reading.stated import bare
from datspace_site.assets.palette import contrast, palette_of

_NAMES = {
    "paper": ("background", "bg", "paper", "page", "body-bg"),
    "ink": ("text", "fg", "foreground", "ink", "body"),
    "accent": ("accent", "primary", "brand", "link"),
}
_VARIABLE = re.compile(r"(?:--|\$)([\w-]+)\s*:\s*(#[0-9a-fA-F]+)\b")
_BODY_RULE = re.compile(r"(?:^|\})\s*(?:html\s*,\s*)?body\s*\{([^{}]*)", re.MULTILINE)
_DECLARATION = re.compile(r"(?<![\w-])(background|color)(?:-color)?\s*:\s*(#[0-9a-fA-F]+)\b")
_NOT_ITS_OWN = re.compile(
    r"(^|/)(themes?|vendor|_vendor|libs?)/|\.min\.|bootstrap|syntax|highlight"
)
# WCAG's least contrast for text.
_READABLE = 4.5


def find_colours(source: Source, old: OldSite) -> dict[str, str]:
    """Colours for site.toml: none unless the background is known, and only readable ones."""
    said = [(key, values.line(value)) for key, value in bare(old.params).items()]
    for file in source.files:
        is_own = not (old.is_output(file) or _NOT_ITS_OWN.search(file))
        if is_own and suffix(file) in (".css", ".scss"):
            css = source.peek(file)
            said += _VARIABLE.findall(css)
            for rule in _BODY_RULE.findall(css):
                said += [(k.replace("color", "text"), v) for k, v in _DECLARATION.findall(rule)]
    named: dict[str, str] = {}
    for key, value in said:
        if re.fullmatch(COLOUR_PATTERN, value):
            named.setdefault(re.sub(r"[-_]?col(ou?r)?[-_]?", "", key.lower()), value)
    found = {
        role: next((named[name] for name in names if name in named), "")
        for role, names in _NAMES.items()
    }
    paper = found["paper"]
    if not paper:
        return {}
    if not found["ink"] or _contrast(found["ink"], paper) < _READABLE:
        found["ink"] = max("#000", "#fff", key=lambda ink: _contrast(ink, paper))
    if not found["accent"] or _contrast(found["accent"], paper) < _READABLE:
        del found["accent"]
    for value in old.params.values():
        if value in found.values():
            values.get(value)
    return found


def _contrast(first: str, second: str) -> float:
    palette = palette_of(Colours(ink=first, paper=second))
    return contrast(palette.ink, palette.paper)

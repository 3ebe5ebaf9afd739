"""Hugo's shortcodes. Hugo runs them inside code too, unless they are written `{{</* so */>}}`."""

import html
import re
from collections import defaultdict
from collections.abc import Callable
from typing import Any

from datspace_importer.markup import alerts, hidden, maths, snippets
from datspace_importer.reading import values
from datspace_importer.reading.body import Body, Edit
from datspace_importer.reading.model import Document
from datspace_importer.reading.source import Source

# No part reads past the next opening, or those that never close would each cost the whole file.
_SHORTCODE = re.compile(
    r"\{\{(?P<open>[<%])/\*(?P<escaped>(?:(?!\{\{[<%]/\*).)*?)\*/(?P<close>[>%])\}\}"
    r"|\{\{[<%]\s*+(?P<end>/?)\s*+(?P<name>[\w./-]++)"
    r"(?P<arguments>(?:(?!\{\{[<%]).)*?)(?:(?<=[\s\"])/\s*+)?[>%]\}\}",
    re.DOTALL,
)
_OPENING = re.compile(r"\{\{[<%]")
_PRINTS_INNER = re.compile(r"\{\{(?!-?\s*(?:if|/\*|\$_))[^{}]*\.Inner|with \.Inner")
_NOT_FOR_READERS = re.compile(
    r"Is(Server|Production|Development)|Environment|BuildDrafts|<!--\s*\{\{"
)
_WRAPPERS = ("raw", "rawhtml", "html", "unsafe")
_CODE = {"highlight": "", "code": "", "mermaid": "mermaid"}


def convert_shortcodes(document: Document, params: Any, find: Callable[[str], str]) -> None:
    """Turns shortcodes into Markdown. `find` gives the address for what a `ref` names."""
    body = document.body
    edits: list[Edit] = []
    position = 0
    every = list(_SHORTCODE.finditer(body.text))
    closings = _closings(every)
    for name in {found["name"] for found in closings} - {"comment"}:
        if _own_template_hides(body.source, name):
            body.doubt(next(found for found in closings if found["name"] == name))
    starts = {found.start() for found in every}
    if broken := next((m for m in body.outside_code(_OPENING) if m.start() not in starts), None):
        body.doubt(broken)
    for found in every:
        if found.start() < position:
            continue
        position, name, closing = found.end(), found["name"], closings.get(found)
        said = snippets.arguments(found["arguments"] or "")
        if name is None:
            new = _unescaped(found)
        elif name in ("ref", "relref"):
            new = find(said.get("path") or said.get("0", ""))
        elif name == "param":
            key = said.get("0", "")
            new = values.text(document.front, key, f"params.{key}") or values.text(params, key)
            new = new or body.left_out(found)
        elif body.is_code(found.start()) and not (name == "comment" and closing):
            body.left_out(found, "is in code, and was left as it is")
            continue
        elif name in maths.TAGS and not (
            closing and _OPENING.search(body.text, position, closing.start())
        ):
            # With no end, it has the formula as its argument, or only loads the theme's script.
            position = (closing or found).end()
            inner = body.text[found.end() : closing.start()] if closing else said.get("0", "")
            new = maths.from_tag(name, inner, said, body.text[position : position + 3])
        elif name in (*_CODE, "comment") and closing:
            position = closing.end()
            new = _enclosed(found, closing, said)
        else:
            new = _single(body, found, said, is_paired=bool(closing))
        edits.append((found.start(), position, new))
    body.edit(edits)


def _unescaped(found: re.Match[str]) -> str:
    if found["name"]:
        return found[0]
    return "{{" + found["open"] + found["escaped"] + found["close"] + "}}"


def _closings(every: list[re.Match[str]]) -> dict[re.Match[str], re.Match[str]]:
    """The end of each shortcode that has one."""
    opened: dict[str, list[re.Match[str]]] = defaultdict(list)
    closings = {}
    for found in every:
        if not found["end"]:
            opened[found["name"]].append(found)
        elif opened[found["name"]]:
            closings[opened[found["name"]].pop()] = found
    return closings


def _own_template_hides(source: Source, name: str) -> bool:
    """Whether the site's own shortcode of this name may show readers nothing."""
    file = source.first(*(f"layouts/{sign}shortcodes/{name}.html" for sign in ("", "_")))
    template = source.peek(file) if file else ""
    return bool(file and (_NOT_FOR_READERS.search(template) or not _PRINTS_INNER.search(template)))


def _enclosed(found: re.Match[str], closing: re.Match[str], said: dict[str, str]) -> str:
    if found["name"] == "comment":
        return ""
    code = _SHORTCODE.sub(_unescaped, found.string[found.end() : closing.start()])
    if "hl_inline" in found["arguments"]:
        return f"`` {code} ``" if "`" in code else f"`{code}`"
    language = _CODE[found["name"]] or said.get("0") or said.get("lang") or said.get("language", "")
    return snippets.as_block(found, snippets.fenced(code, language), closing.end())


def _single(body: Body, found: re.Match[str], said: dict[str, str], *, is_paired: bool) -> str:
    name = found["name"]
    hidden.doubt_arguments(body, found)
    if name == "details":
        summary = html.escape(said.get("summary") or said.get("title") or said.get("0", "Details"))
        opening = f"<details>\n<summary>{summary}</summary>\n\n"
        return "\n\n</details>\n" if found["end"] else opening
    if name in alerts.NAMES and (found["end"] or is_paired):
        return alerts.CLOSING if found["end"] else alerts.opening(name, said)
    if name in alerts.NAMES and (words := [text for text in said.values() if " " in text]):
        kind = next((word for word in said.values() if word in alerts.KINDS), "")
        return alerts.opening(name, {"type": kind}) + "\n\n".join(words) + alerts.CLOSING
    if found["end"] or name in _WRAPPERS:
        return ""
    if name == "figure" and said.get("src"):
        return snippets.figure(said["src"], said)
    form = "{} " if is_paired else "{}"
    return hidden.other_tag(body, found, name, said, form, is_paired or name == "comment")

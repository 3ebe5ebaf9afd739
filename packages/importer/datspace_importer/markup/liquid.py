"""Liquid, as far as it can be read without running it. Like Jekyll, it does not spare code."""

import posixpath
import re
from collections.abc import Callable
from typing import Any

from datspace_importer.errors import Unreadable
from datspace_importer.markup import hidden, maths, snippets
from datspace_importer.reading import values
from datspace_importer.reading.body import Body, Edit
from datspace_importer.reading.paths import MARKDOWN, suffix
from datspace_site.loading.bounded import MAX_FILE_BYTES

# No part reads past the next opening, or those that never close would each cost the whole file.
_TAG = re.compile(
    r"\{%-?\s*+(?P<name>\w++|#)(?P<arguments>(?:(?!\{%).)*?)-?%\}"
    r"|\{\{-?(?P<output>(?:(?!\{[{%]).)*?)-?\}\}",
    re.DOTALL,
)
_RAW_MARK = re.compile(r"\{%-?\s*(?:end)?raw\s*-?%\}")
_FILTER = re.compile(r"""(?:"[^"]*"|'[^']*'|[^|])+""")
_VARIABLE = re.compile(r"\b(?:site|page)\.[\w.]+")
_NO_EFFECT = ("markdownify", "escape", "strip", "uri_escape", "smartify", "bust_file_cache")
_OPENERS = ("if", "unless", "case", "comment", "capture")
_CLOSERS = ("else", "when", "#", "endif", "endunless", "endcase")
_NO_WORDS = re.compile(r"\{%-?\s*for\b.*?endfor\s*-?%\}|\{%[^%]*%\}|<[^<>]*>", re.DOTALL)
_CONDITION = re.compile(r"""([\w.-]+)(?:\s*([=!]=)\s*("[^"]*"|'[^']*'|true))?""")
_FILE_EXISTS = re.compile(r"\s*\{%-?\s*file_exists\s+([^{}]+?)\s*-?%\}\s*")
_MADE_BY_JEKYLL = re.compile(r"site\.(data|posts|pages|tags|categories|github)\b|.*\.size$")


class Liquid:
    """Converts one text. `find` gives the address for what a `link` or `post_url` names."""

    def __init__(self, body: Body, names: dict[str, Any], find: Callable[[str], str]) -> None:
        self.body, self.names, self.find = body, names, find
        self.has_loop = False
        self._room = MAX_FILE_BYTES

    def convert(self) -> None:
        edits: list[Edit] = []
        position = 0
        branches = _branches(self.body.text)
        while found := _TAG.search(self.body.text, position):
            marks = branches.get(found.start())
            if marks and (end := self._after_branches(found, marks)):
                position = end
                edits.append((found.start(), end, ""))
                continue
            closing = _closing(found)
            position = (closing or found).end()
            new = self._block(found, closing) if closing else self._single(found)
            edits.append((found.start(), position, new))
        self.body.edit(edits)

    def convert_tags(self) -> None:
        """Converts only tags, for Pelican's plugin, which has no output and no blocks."""
        self.body.sub(_TAG, lambda found: self._single(found) if found["name"] else found[0])

    def _after_branches(self, found: re.Match[str], marks: list[re.Match[str]]) -> int | None:
        """Where to read on: in the branch that holds, or past the end once one has been read."""
        if found["name"] in ("else", "elsif"):
            return marks[-1].end()
        for mark in [found, *marks]:
            if mark["name"] not in ("if", "unless", "elsif"):
                return mark.end()
            holds = self._holds(mark["arguments"])
            if holds is None:
                self.body.left_out(mark, "was taken to hold; any other branch was left out")
                end = next(later for later in marks if later.start() > mark.start())
                inside = mark.string[mark.end() : end.start()]
                # A list's frame, such as `<ul>` around a loop, has no words to give away.
                if re.search(r"\w", _NO_WORDS.sub("", inside)):
                    self.body.doubt(mark)
            if holds is None or holds != (mark["name"] == "unless"):
                return mark.end()
        return None

    def _holds(self, condition: str) -> bool | None:
        """Decides a test of one setting or key, alone or against a constant. Otherwise None."""
        if condition.strip() in ("true", "false", "nil"):
            return condition.strip() == "true"
        found = _CONDITION.fullmatch(condition.strip())
        if not found or _MADE_BY_JEKYLL.match(found[1]):
            return None
        if not (re.match(r"(site|page|jekyll)\.", found[1]) or self.names.get(found[1])):
            return None
        value = values.get(self.names, found[1])
        if found[2]:
            return (values.line(value) == found[3].strip("\"'")) == (found[2] == "==")
        return value is not None and values.flag(self.names, found[1]) is not False

    def _block(self, found: re.Match[str], closing: re.Match[str]) -> str:
        inner = found.string[found.end() : closing.start()]
        name, first = found["name"], found["arguments"].split()[:1]
        if name == "raw":
            # A tag on a line of its own leaves no empty line in the code around it.
            if self.body.is_code(found.start()) and inner[:1] == inner[-1:] == "\n":
                return inner[1:-1]
            return inner
        if name == "highlight":
            code = snippets.fenced(_RAW_MARK.sub("", inner), "".join(first))
            return snippets.as_block(found, code, closing.end())
        if name in maths.TAGS:
            after = found.string[closing.end() : closing.end() + 3]
            inner = _RAW_MARK.sub("", inner)
            if "{%" in inner:
                self.body.doubt(found)
            return maths.from_tag(name, inner, snippets.arguments(found["arguments"]), after)
        if name == "capture" and first and (asked := _FILE_EXISTS.fullmatch(inner)):
            self.names[first[0]] = str(asked[1].lstrip("/") in self.body.source.files).lower()
        elif name == "capture" and first and not _TAG.search(inner):
            self.names[first[0]] = inner
        elif name != "comment":
            self.has_loop |= name == "for"
            self.body.left_out(found, "was left out, with all that is inside it")
        return ""

    def _single(self, found: re.Match[str]) -> str:
        name, rest = found["name"], (found["arguments"] or "").strip()
        if name is None and (value := self._evaluate(found["output"])) is not None:
            return value
        if name in ("link", "post_url"):
            return self.find(self._filled(rest).strip("\"'"))
        if name is None and self.body.is_formula(found.start()):
            return found[0]
        if self.body.is_code(found.start()):
            self.body.left_out(found, "is in code, and was left as it is")
            return found[0]
        if name is None:
            return self.body.left_out(found)
        if name == "assign":
            variable, _, expression = rest.partition("=")
            self.names[variable.strip()] = value = self._evaluate(expression)
            return self.body.left_out(found) if value is None else ""
        if name in _CLOSERS:
            return ""
        if name in _OPENERS or name.startswith("end"):
            why = "was not run; the text inside it was kept"
            return hidden.unknown(self.body, found, name.removeprefix("end"), why)
        return self._included(found, name, rest)

    def _included(self, found: re.Match[str], name: str, rest: str) -> str:
        if name in ("include", "include_relative", "include_cached") and rest:
            here = posixpath.dirname(self.body.file) if name == "include_relative" else "_includes"
            name, rest = [*rest.split(maxsplit=1), ""][:2]
            file = posixpath.normpath(posixpath.join(here, name))
            if file in self.body.source.files and suffix(file) in MARKDOWN:
                text = self._filled(self.body.source.peek(file))
                if not _TAG.search(text):
                    self.body.source.used.add(file)
                    return self._counted(text)
        said = snippets.arguments(self._filled(rest))
        for key, value in said.items():
            if _VARIABLE.fullmatch(value) or value in self.names:
                said[key] = self._evaluate(value) or ""
        if name == "img":  # Octopress's, where classes may come before the address.
            said["src"] = next((v for v in said.values() if "/" in v or "." in v), "")
        return hidden.other_tag(self.body, found, name, said, "{}", is_paired=False)

    def _filled(self, text: str) -> str:
        def fill(found: re.Match[str]) -> str:
            value = self._evaluate(found["output"] or "")
            return found[0] if value is None else value

        return _TAG.sub(fill, text)

    def _evaluate(self, expression: str) -> str | None:
        first, *filters = _FILTER.findall(expression) or [""]
        value = self._value(first)
        for step in filters:
            name, _, argument = (part.strip() for part in step.partition(":"))
            other = self._value(argument)
            if name == "default":
                value = value or other
            elif value is None:
                return None
            elif name in ("relative_url", "absolute_url"):
                if "://" not in value:
                    value = f"{self._value('site.baseurl')}/{value.lstrip('/')}"
            elif name in ("append", "prepend") and other is not None:
                value = value + other if name == "append" else other + value
            elif name not in _NO_EFFECT:
                return None
        return value

    def _counted(self, text: str) -> str:
        """Counts text against the limit, as a variable that is added to itself keeps doubling."""
        self._room -= len(text)
        if self._room < 0:
            limit = f"over {MAX_FILE_BYTES:,} letters"
            raise Unreadable(self.body.file, f"its Liquid makes {limit}.")
        return text

    def _value(self, term: str) -> str | None:
        term = term.strip()
        if re.fullmatch(r""""[^"]*"|'[^']*'""", term):
            return term[1:-1]
        if isinstance(captured := self.names.get(term), str):
            return self._counted(captured)
        # Links are worked out from the root, so the host adds nothing.
        if term in ("site.url", "site.github.url"):
            return ""
        if term == "site.baseurl":
            return values.text(self.names, term).rstrip("/")
        return self._counted(values.text(self.names, term)) or None


def _closing(found: re.Match[str]) -> re.Match[str] | None:
    """The end of a block that is taken whole."""
    name = found["name"]
    if name not in ("raw", "comment", "highlight", "for", "tablerow", "capture", *maths.TAGS):
        return None
    marks = re.compile(rf"\{{%-?\s*(end)?{name}\b.*?%\}}", re.DOTALL)
    depth = 1
    for mark in marks.finditer(found.string, found.end()):
        if mark[1]:
            depth -= 1
        elif name != "raw":
            depth += 1
        if depth == 0:
            return mark
    return None


def _branches(text: str) -> dict[int, list[re.Match[str]]]:
    """By where a branch's tag starts: the later tags of its `if`, to the end."""
    later: dict[int, list[re.Match[str]]] = {}
    opened: list[list[re.Match[str]]] = []
    position = 0
    while mark := _TAG.search(text, position):
        name = mark["name"]
        position = ((_closing(mark) if name in ("raw", "comment") else None) or mark).end()
        if name in ("if", "unless", "case", "for"):
            opened.append([mark])
        elif opened and name in ("elsif", "else"):
            opened[-1].append(mark)
        elif opened and name in ("endif", "endunless", "endcase", "endfor"):
            first, *rest = [*opened.pop(), mark]
            if name in ("endif", "endunless"):
                later |= {first.start(): rest} | {other.start(): [mark] for other in rest[:-1]}
    return later

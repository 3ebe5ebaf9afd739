"""Points a document's links, pictures and players at what is published."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from urllib.parse import unquote, urlsplit

from selectolax.lexbor import LexborHTMLParser, LexborNode

from datspace_site.markdown import diagrams
from datspace_site.markdown.blocks import element
from datspace_site.markdown.notes import Notes
from datspace_site.markdown.pictures import Picture
from datspace_site.markdown.targets import Elsewhere, Missing, Target, Targets

COLUMN_PIXELS = 792

# A browser skips spaces and control characters when it reads a scheme.
_SKIPPED = re.compile(r"[\x00-\x20]")
_UNSAFE = re.compile(r"(javascript|vbscript|file|data|blob):", re.IGNORECASE)
_WHOLE = ("https://", "http://", "mailto:", "#")


@dataclass(frozen=True)
class Refused:
    why: str
    kind: type[ValueError]


Question = tuple[Literal["link", "picture", "diagram"], str]
Answer = Target | Picture | diagrams.Diagram | Refused


def drop_unsafe(tree: LexborHTMLParser, notes: Notes) -> None:
    for node in tree.css("a, img, video, audio, source, track"):
        for attribute in ("href", "src", "poster"):
            address = node.attrs.get(attribute) or ""
            if unsafe := _UNSAFE.match(_SKIPPED.sub("", address)):
                notes.about(unsafe[0], f"a {unsafe[0]} address is not allowed, and is left out")
                del node.attrs[attribute]
    for picture in tree.css("img:not([src])"):
        picture.replace_with(picture.attrs.get("alt") or "")
    for source in tree.css("source:not([src])"):
        source.decompose()


class References:
    """Those of one document. `answers` is all that its HTML owes to other files."""

    def __init__(self, targets: Targets, source: Path, page_path: str, notes: Notes) -> None:
        self._targets, self._source, self._page_path = targets, source, page_path
        self._notes = notes
        self.answers: dict[Question, Answer] = {}
        self.files: dict[str, Path] = {}
        self.moved: dict[str, str] = {}  # By the old address, percent-decoded.

    def ask(self, question: Question) -> Answer:
        if question not in self.answers:
            kind, address = question
            find = getattr(self._targets, kind)
            try:
                self.answers[question] = find(address, self._source, self._page_path)
            except ValueError as error:
                self.answers[question] = Refused(str(error), type(error))
        return self.answers[question]

    def resolve(self, tree: LexborHTMLParser) -> None:
        for link in tree.css("a[href]"):
            self._link(link, "href")
        for number, picture in enumerate(tree.tags("img")):
            self._picture(picture, is_first=number == 0)
        for attribute in ("poster", "src"):
            for player in tree.css(f":is(video, audio, source, track)[{attribute}]"):
                self._player(player, attribute)
        for fence in diagrams.fences(tree):
            self._diagram(fence)

    def _diagram(self, fence: LexborNode) -> None:
        diagram = self.ask(("diagram", fence.text()))
        if isinstance(diagram, diagrams.Diagram):
            self.files |= diagram.drawing.files
            diagrams.show(fence, diagram)
        elif isinstance(diagram, Refused):
            why = f"the diagram cannot be drawn, and is shown as its source: {diagram.why}"
            self._notes.about_diagram(fence.text(), why)

    def _link(self, node: LexborNode, attribute: str) -> None:
        written = node.attrs.get(attribute) or ""
        if written.startswith(_WHOLE):
            return
        target = self.ask(("link", written))
        if not isinstance(target, Target):
            return  # It is no address, which the check of links reports.
        if target.address is None:
            why = "is a draft, or not an entry, so the link to it is shown as plain text"
            self._notes.about(written, f"{unquote(written)} {why}")
            del node.attrs[attribute]
            self.moved[unquote(written)] = "#"
        else:
            self._move(node, attribute, target.address, target.files)

    def _picture(self, node: LexborNode, *, is_first: bool) -> None:
        written = node.attrs.get("src") or ""
        picture = self.ask(("picture", written))
        if "alt" not in node.attrs:
            node.attrs["alt"] = ""
        if isinstance(picture, Picture):
            self._move(node, "src", picture.src, picture.files)
            _size(node, picture)
            if picture.lines:
                node.attrs["data-lines"] = picture.lines
            # One that opens the page is in view at once, and would only come later.
            if not (is_first and _opens_page(node)):
                node.attrs["loading"] = "lazy"
        # The build makes pictures of its own, so the check of links judges a missing one.
        elif isinstance(picture, Refused) and picture.kind is not Missing:
            self._notes.about(written, f"the picture {unquote(written)} {picture.why}")
            if picture.kind is Elsewhere:
                _as_link(node, written, node.attrs.get("alt") or written)
            else:
                self._link(node, "src")

    def _player(self, node: LexborNode, attribute: str) -> None:
        written = node.attrs.get(attribute) or ""
        if not written.lower().startswith(("https:", "http:", "//")):
            self._link(node, attribute)
            return
        self._notes.about(written, f"{written} is on another host, so it is linked, not played")
        del node.attrs[attribute]
        player = node if node.tag in ("video", "audio") else node.parent
        if player and attribute == "src":
            player.insert_after(element("a", written, href=written))
            if not player.css_first("[src]"):
                player.attrs["hidden"] = ""

    def _move(self, node: LexborNode, attribute: str, address: str, files: dict[str, Path]) -> None:
        written = unquote(node.attrs.get(attribute) or "")
        self.files |= files
        if unquote(address) != written:
            node.attrs[attribute] = address
            if not urlsplit(address).netloc:
                self.moved[written] = address


def _size(node: LexborNode, picture: Picture) -> None:
    """A width or height that the owner gave is kept, and the other follows from it."""
    if not (picture.width and picture.height):
        return
    width, height = picture.width, picture.height
    wanted = {side: (node.attrs.get(side) or "").removesuffix("px") for side in ("width", "height")}
    if re.fullmatch(r"[0-9]{1,5}", wanted["width"]):
        width, height = int(wanted["width"]), round(height * int(wanted["width"]) / width)
    elif re.fullmatch(r"[0-9]{1,5}", wanted["height"]):
        width, height = round(width * int(wanted["height"]) / height), int(wanted["height"])
    if not wanted["width"].endswith("%"):
        node.attrs["width"], node.attrs["height"] = str(width), str(height)
    if picture.srcset:
        shown = min(width, COLUMN_PIXELS)
        node.attrs["srcset"] = picture.srcset
        node.attrs["sizes"] = f"(max-width: {shown}px) 100vw, {shown}px"


def _opens_page(node: LexborNode) -> bool:
    while node.parent and node.parent.tag != "body":
        node = node.parent
    return node.prev is None


def _as_link(node: LexborNode, address: str, label: str) -> None:
    """Inside a link, as a badge is, the words are enough."""
    above = node.parent
    while above and above.tag != "a":
        above = above.parent
    node.replace_with(label if above else element("a", label, href=address))

"""Gives tables, code, tasks, alerts and footnotes the form that prose.css styles."""

import re

from selectolax.lexbor import LexborHTMLParser, LexborNode

from datspace_contract.hosting.labels import N_, Labels
from datspace_site.markdown.notes import Notes

_ALERT = re.compile(r"\[!(note|tip|important|warning|caution)\][ \t]*(?:\n|\Z)", re.IGNORECASE)
_ALERT_TITLES = (N_("Note"), N_("Tip"), N_("Important"), N_("Warning"), N_("Caution"))
_URGENT = {"warning", "caution", "danger", "error", "attention"}
# More columns than the narrowest phone shows. A tab or a CJK character takes several.
_FITS = 28


def element(tag: str, text: str = "", **attributes: str) -> LexborNode:
    node = LexborHTMLParser("").create_node(tag)
    for name, value in attributes.items():
        node.attrs[name] = value
    if text:
        node.insert_child(text)
    return node


def dress(tree: LexborHTMLParser, notes: Notes) -> None:
    for table in tree.tags("table"):
        table.attrs["tabindex"] = "0"  # A wide table scrolls, so the keyboard must reach it.
    for block in tree.tags("pre"):
        if any(len(line.encode()) > _FITS for line in block.text().expandtabs(4).split("\n")):
            block.attrs["tabindex"] = "0"  # As a table does.
    for cell in tree.css("th[align], td[align]"):
        side = (cell.attrs.get("align") or "").lower()
        del cell.attrs["align"]
        if side in ("left", "center", "right"):
            cell.attrs["class"] = side
    for box in tree.tags("input"):
        _task(box, notes)
    for admonition in tree.css(".admonition"):
        _alert(admonition, (admonition.attrs.get("class") or "").split())
        if title := admonition.css_first(".admonition-title"):
            title.attrs["class"] = "label"
    for first in tree.css("body > blockquote > p:first-child"):
        _quote_as_alert(first)
    for player in tree.css("video, audio"):
        player.attrs["controls"] = ""
        player.attrs["preload"] = "metadata"


def translate(tree: LexborHTMLParser, labels: Labels) -> None:
    """The few words of a body that its writer did not type."""
    _ = labels.gettext
    for box in tree.css("input.task"):
        box.attrs["aria-label"] = _("Done") if "checked" in box.attrs else _("To do")
    for title in tree.css(".alert > .label"):
        if title.text() in _ALERT_TITLES:
            title.replace_with(element("p", _(title.text()), **{"class": "label"}))
    for link in tree.css("a.footnote-backref[aria-label]"):
        number = (link.attrs["aria-label"] or "").rpartition(" ")[2]
        link.attrs["aria-label"] = _("Back to reference %(number)s", number=number)


def _task(box: LexborNode, notes: Notes) -> None:
    if box.attrs.get("type") != "checkbox":
        notes.about("<input", "<input> is not allowed, and is left out")
        box.decompose()
        return
    box.attrs["disabled"] = ""
    box.attrs["class"] = "task"
    box.attrs["aria-label"] = "Done" if "checked" in box.attrs else "To do"


def _quote_as_alert(first: LexborNode) -> None:
    """As on GitHub, the marker is alone on the first line of a quote that is inside nothing."""
    words, quote = first.first_child, first.parent
    if not (words and quote and words.is_text_node):
        return
    text, after = words.text_content or "", words.next
    marker = _ALERT.match(text)
    if not marker:
        return
    if after and not marker[0].endswith("\n"):
        if after.tag != "br":
            return
        after.decompose()
    words.replace_with(text[marker.end() :])
    first.insert_before(element("p", marker[1].capitalize(), **{"class": "label"}))
    if not first.text().strip() and not first.css_first("img"):
        first.decompose()
    _alert(quote, [marker[1].lower()])


def _alert(node: LexborNode, kinds: list[str]) -> None:
    node.attrs["class"] = "alert urgent" if _URGENT.intersection(kinds) else "alert"
    node.attrs["role"] = "note"

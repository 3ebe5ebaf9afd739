"""What every generator's Markdown needs: attributes, embeds and scripts, and the title."""

import html
import re

from datspace_importer.markup import hidden, maths, snippets
from datspace_importer.markup.alerts import convert_alerts
from datspace_importer.markup.html_blocks import convert_inside_html
from datspace_importer.reading import values
from datspace_importer.reading.body import Body, quoted
from datspace_importer.reading.model import Document

_ACTIVE = re.compile(
    r"<!--.*?-->|<(?P<tag>script|style|form|iframe|video|audio|object|canvas|svg)\b.*?</(?P=tag)\s*>"
    r"|<(?P<single>embed|link|iframe|video|audio)\b[^>]*>",
    re.DOTALL | re.IGNORECASE,
)
_EMBEDDED = re.compile(r"""\b(?:src|data)\s*=\s*["']?([^"'\s>]+)""", re.IGNORECASE)
_HEADING_ID = re.compile(r"^(#{1,6} +.*?)[ #]*\{:? *#([^\s}]+)[^}\n]*\}[ \t]*$", re.MULTILINE)
_CONTENTS = re.compile(r"^(?:(?:[-*]|1\.) [^\n]*\n *\{: *toc *\}|\[TOC\])[ \t]*$", re.MULTILINE)
_ATTRIBUTES = re.compile(
    r"\{:[^}\n]*\}|(?:^|(?<=\)))\{ *(?:[.#][a-zA-Z]|(?:class|width|style|target)=)[^}\n]*\}",
    re.MULTILINE,
)
_AS_IT_IS = re.compile(r"\{::nomarkdown\}|\{:/(?:nomarkdown)?\}")
_TITLE = re.compile(r"\A\s*(?:# +(.+?)[ #]*|(.+)\n=+[ \t]*)(?:\n|\Z)")
_STYLES = "was left out: it styles the old theme"
_GAP = re.compile(r"\n{3,}")
_DIRECTIVE = re.compile(r"^:{2,}[a-z].*", re.MULTILINE)


def tidy(document: Document, generator: str) -> None:
    body = document.body

    def heading(found: re.Match[str]) -> str:
        return f'{found[1]}<a id="{html.escape(found[2])}"></a>'

    maths.tidy_maths(body)
    hidden.doubt_front_matter(body)
    hidden.remove_comments(body, is_note=generator == "Markdown")
    if generator not in ("Hugo", "Jekyll"):
        hidden.doubt_templates(body)
    body.sub(_AS_IT_IS, lambda _: "")
    replace_embeds(body)
    convert_alerts(body)
    body.sub(_CONTENTS, lambda found: body.left_out(found, "was left out: a table of contents"))
    # In the dialect that a Pelican site gets, our renderer reads `{: .lists}` itself.
    if generator != "Pelican":
        body.sub(_HEADING_ID, heading)
        body.sub(_ATTRIBUTES, lambda found: body.left_out(found, _STYLES))
    for found in body.outside_code(_DIRECTIVE):
        body.left_out(found, "is a directive, which shows as it is typed")
    convert_inside_html(body)
    _take_title(document)
    body.sub(_GAP, lambda _: "\n\n")


def _take_title(document: Document) -> None:
    """Makes the first heading the title, or drops it if it repeats the title."""
    found = _TITLE.match(document.body.text)
    if not found:
        return
    heading, title = (found[1] or found[2]).strip(), values.text(document.front, "title")
    if not title:
        document.front["title"] = re.sub(r"\]\([^)]*\)|<[^>]*>|[\[*`]", "", heading)
    if title.lower() in ("", heading.lower()):
        document.body.edit([(*found.span(), "")])


def replace_embeds(body: Body) -> None:
    """Makes links of embeds, and drops scripts: our pages run none and frame no other page."""

    def convert(found: re.Match[str]) -> str:
        tag = (found["tag"] or found["single"] or "").lower()
        if not tag:
            return found[0]
        embedded = _EMBEDDED.search(found[0])
        address = html.unescape(embedded[1]) if embedded else ""
        if tag == "script" and "gist.github.com" in address:
            address = address.partition(".js")[0]
        elif tag in ("script", "style", "form", "link", "canvas", "svg") or not address:
            return body.left_out(found, "was left out")
        label = address
        if player := snippets.player_link(address):
            label, address = player
        else:
            body.note(found.start(), f"<{tag}> became a link to {quoted(address)}")
        return f'<a href="{html.escape(address)}">{html.escape(label)}</a>'

    maths.from_elements(body)
    hidden.doubt_hidden(body)
    body.sub(_ACTIVE, convert)

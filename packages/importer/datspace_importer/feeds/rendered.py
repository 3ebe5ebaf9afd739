"""A post's HTML as Markdown. Its text was shown as it is, so nothing in it may become markup."""

import html
import json
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any
from urllib.parse import unquote

from markdownify import MarkdownConverter
from selectolax.lexbor import LexborHTMLParser, LexborNode

from datspace_importer.markup import snippets
from datspace_importer.reading import values

# The hosts' own buttons and forms: Substack's, dev.to's, Ghost's, and FeedBurner's.
_FURNITURE = (
    ".subscription-widget-wrap, .subscription-widget-wrap-editor, .image-link-expand, "
    ".button-wrapper:has(a[href*='/subscribe']), .button-wrapper:has(a[href*='action=share']), "
    ".highlight__panel, .kg-signup-card, .kg-bookmark-metadata, .kg-bookmark-thumbnail, "
    ".kg-video-player-container, .kg-audio-player, .feedflare, .footnotes > hr, .footnotes-sep, "
    ".katex-html, td.gutter, .lineno, .lnt, "
    "style, link, button, noscript, template, picture > source"
)
# Those that get a paragraph here, and that markdownify takes for parts of a line.
_BLOCKS = {"figure", "figcaption", "iframe", "embed", "script", "video", "audio", "details", "hr"}
_EMPHASIS = {"em": "*", "i": "*", "strong": "**", "b": "**"}
_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_TRACKER = re.compile(
    r"medium\.com/_/stat|(pixel|stats)\.(wp|wordpress)\.com/|feedburner\.com/~|/tracker/\d"
    r"|feeds\.wordpress\.com/1\.0/|feedpress\.me/link/.*\.gif|substack\.com/open\?"
)
_LANGUAGE = re.compile(r"(?:\blang(?:uage)?[-:]|brush: ?|^highlight )([\w+#-]+)")
# A formula for MathJax or KaTeX, a bare address, or a sign that Markdown would read.
_SIGNS = re.compile(
    r"(?P<kept>\$\$[^$<]+\$\$|\\\([^<]+?\\\)|\\\[[^<]+?\\\]|https?://[^\s<>*\\`\[\]]+)"
    r"|[\\`*$|]|(?<![^\W_])_|_(?![^\W_])|~(?=~)|(?<=\]):"
    r"|^ ?(?:[>+=-]|#(?=#* ))|(?P<number>^ ?\d+)(?=[.)](?: |$))[.)]"
    r"|(?P<entity><|&(?=#?\w+;)|(?<=\])\(|\[(?=[\^!]))"
)


def plain_text(markup: str) -> str:
    tree = LexborHTMLParser(re.sub(r"<(?=p\b|br\b|/p>|li\b)", " <", markup))
    tree.strip_tags(["script", "style"])
    return " ".join((tree.body.text() if tree.body else "").split())


def to_markdown(markup: str, locate: Callable[[str, bool], str], notes: list[str]) -> str:
    """`locate` gives what to write for an address, and is told whether it is a picture's."""
    tree = LexborHTMLParser(f"<body>{markup}")
    for node in reversed(tree.css(_FURNITURE)):
        node.remove()
    for node in tree.css("img"):
        sizes = {node.attrs.get(side) for side in ("width", "height")} - {None}
        if (sizes and sizes <= {"0", "1"}) or _TRACKER.search(node.attrs.get("src") or ""):
            node.remove()
    for node in tree.css("[hidden], [style]"):
        if "hidden" in node.attrs or _HIDDEN.search(node.attrs.get("style") or ""):
            if node.text().strip():
                notes.append("words that its HTML hid were left out")
            node.remove()
    for node in tree.css("form, svg, canvas, script:not([src])"):
        notes.append(f"<{node.tag}> was left out")
        node.remove()
    _mark_footnotes(tree)
    converter = _Converter(locate, notes)
    text = converter.convert((tree.body.html if tree.body else "") or "")
    return "\n\n".join([text.strip(), *converter.footnotes]).strip()


def _mark_footnotes(tree: LexborHTMLParser) -> None:
    """Gives each numbered link to a note, and that note, one `data-note`."""
    targets = {node.id: node for node in tree.css("[id]")}
    notes: dict[str, LexborNode] = {}
    for link in tree.css("a[href*='#']"):
        name = unquote((link.attrs.get("href") or "").partition("#")[2])
        note = targets.get(name)
        if note and note.parent and "footnote-number" in (note.attrs.get("class") or ""):
            note = note.parent
        elif not (note and note.tag == "li"):
            continue
        if re.fullmatch(r"\[?[\d*†:]+\]?", link.text().strip()):
            notes.setdefault(name, note)
            link.attrs["data-note"] = note.attrs["data-note"] = str(list(notes).index(name) + 1)
    for note in notes.values():
        for link in note.css("a[href*='#']:not([data-note])"):
            if re.match(r"[↩↑^]|\d*$", link.text().strip()):
                link.remove()


class _Converter(MarkdownConverter):
    """markdownify calls `convert_` and a tag's name, with the Markdown of what is inside it."""

    def __init__(self, locate: Callable[[str, bool], str], notes: list[str]) -> None:
        super().__init__(
            heading_style="ATX", bullets="-", wrap=True, wrap_width=None, table_infer_header=True
        )
        self._locate, self._notes = locate, notes
        self.footnotes: list[str] = []

    def escape(self, text: str, parent_tags: set[str]) -> str:
        def escaped(found: re.Match[str]) -> str:
            if found["kept"] or (found[0] == "|" and not parent_tags & {"td", "th"}):
                return found[0]
            if found["entity"]:
                # A backslash before a bracket would start a formula.
                return html.escape(found[0]) if found[0] in "<&" else f"&#{ord(found[0])};"
            return f"{found[0][:-1]}\\{found[0][-1]}"

        text = _SIGNS.sub(escaped, text)
        return text.replace("[", "&#91;").replace("]", "&#93;") if "a" in parent_tags else text

    def process_text(self, el: Any, parent_tags: set[str] | None = None) -> str:
        beside = {node.name for node in (el.previous_sibling, el.next_sibling) if node}
        if beside & _BLOCKS and not el.strip():
            return ""
        text: str = super().process_text(el, parent_tags)  # type: ignore[misc]
        if el.previous_sibling and el.previous_sibling.name in (*_EMPHASIS, "a", "code"):
            return re.sub(r"^( ?\d*)\\([-+=>#.)])", r"\1\2", text)  # It starts no line.
        return text

    def process_tag(self, node: Any, parent_tags: set[str] | None = None) -> str:
        number = node.get("data-note")
        if number and node.name == "a":
            return f"[^{number}]"
        if number:
            node.name = "div"
        text: str = super().process_tag(node, parent_tags)  # type: ignore[misc]
        if number:
            self.footnotes.append(f"[^{number}]: " + re.sub(r"\n(?=.)", "\n    ", text.strip()))
            return ""
        return self._unfilled(node) if node.get("data-attrs") and not text.strip() else text

    def _unfilled(self, node: Any) -> str:
        """Substack leaves some elements empty, for its script to fill from their JSON."""
        said = None
        with suppress(ValueError):
            said = json.loads(node["data-attrs"])
        if tex := values.text(said, "persistentExpression"):
            return f"\n\n$$\n{tex}\n$$\n\n"
        if node.name == "span":
            return self.escape(values.text(said, "name"), set())
        if pictures := [values.text(each, "src") for each in values.items(said, "gallery.images")]:
            shown = [self.convert_img({"src": address}, "", set()) for address in pictures]
            caption = self.escape(values.text(said, "gallery.caption"), set())
            return "\n\n".join(["", *shown, caption, ""])
        if address := values.text(said, "url"):
            return f"\n\n{self._embed(address)}\n\n"
        self._notes.append("something that only the old site's script could show was left out")
        return ""

    def convert_math(self, el: Any, text: str, parent_tags: set[str]) -> str:
        tex = el.find("annotation", encoding="application/x-tex")
        if tex is None:
            self._notes.append("a formula in MathML became plain letters")
            return text
        formula = " ".join(tex.get_text().split())
        return f"\n\n$$\n{formula}\n$$\n\n" if el.get("display") == "block" else rf"\({formula}\)"

    def convert_em(self, el: Any, text: str, parent_tags: set[str]) -> str:
        mark, words = _EMPHASIS[el.name], text.strip()
        is_within = any(_EMPHASIS.get(tag) == mark for tag in parent_tags)
        if not words or is_within or "_noformat" in parent_tags or "\n\n" in words:
            return text
        before, _, after = text.partition(words)
        sides = (
            (el.previous_sibling, before, words[0], -1),
            (el.next_sibling, after, words[-1], 0),
        )
        # Asterisks do nothing between a sign and a letter, and run into those beside them.
        is_stuck = any(
            node.name in _EMPHASIS or (not own.isalnum() and node.get_text()[end:][:1].isalnum())
            for node, space, own, end in sides
            if node and not space
        )
        start, end = (f"<{el.name}>", f"</{el.name}>") if is_stuck else (mark, mark)
        return f"{before}{start}{words}{end}{after}"

    convert_i = convert_b = convert_strong = convert_em

    def convert_dt(self, el: Any, text: str, parent_tags: set[str]) -> str:
        return self.convert_figure(el, f"**{text.strip()}**", parent_tags)

    def convert_a(self, el: Any, text: str, parent_tags: set[str]) -> str:
        label = " ".join(text.split())
        if "_noformat" in parent_tags or not (label and el.get("href")):
            return text
        if re.fullmatch(r"!\[[^\]]*\]\(\S*\)", label) and snippets.is_picture(el["href"]):
            return label  # It led to a larger copy.
        link = f"[{label}]({snippets.destination(self._locate(el['href'], False))})"
        if "\n\n" in text:
            return f"\n\n{link}\n\n"
        # After a `!` it would be a picture.
        is_after_mark = str(el.previous_sibling).endswith("!")
        return " " * (text[0] == " " or is_after_mark) + link + " " * (text[-1] == " ")

    def convert_img(self, el: Any, text: str, parent_tags: set[str]) -> str:
        alt, classes = " ".join(el.get("alt", "").split()), el.get("class", [])
        if "latex" in classes:
            return rf"\({alt}\)"
        address = el.get("data-src") or el.get("src")
        if not address or {"wp-smiley", "emoji"} & set(classes):
            return self.escape(alt, parent_tags)
        address = snippets.destination(self._locate(address, True))
        return f"![{self.escape(alt, parent_tags | {'a'})}]({address})"

    def convert_pre(self, el: Any, text: str, parent_tags: set[str]) -> str:
        for line_break in el.find_all("br"):
            line_break.replace_with("\n")
        code = el.get_text().replace("\xa0", " ")
        said = [" ".join(node.get("class", [])) for node in (el.code, el) if node]
        named = [found[1] for classes in said if (found := _LANGUAGE.search(classes))]
        before = el.find_previous_sibling()
        named += [el.get("lang"), before.get("data-language") if before else ""]
        language = re.sub(r"[^\w+#-]", "", next(filter(None, named), ""))
        if "_inline" in parent_tags:
            return f"<code>{html.escape(code.strip())}</code>".replace("\n", "<br>")
        return f"\n\n{snippets.fenced(code, language)}\n\n" if code.strip() else ""

    def convert_table(self, el: Any, text: str, parent_tags: set[str]) -> str:
        # Blogger lays out a picture and its caption as a table, and highlighters their code.
        if "tr-caption-container" in el.get("class", []) or el.pre:
            cells = el.find_all(["td", "th"])
            for cell in cells:
                cell.name = "div"
            return "".join(self.process_tag(cell, parent_tags) for cell in cells)
        return f"\n\n{text.strip()}\n\n"

    def convert_figure(self, el: Any, text: str, parent_tags: set[str]) -> str:
        return f" {text.strip()} " if "_inline" in parent_tags else f"\n\n{text.strip()}\n\n"

    convert_figcaption = convert_address = convert_aside = convert_dd = convert_figure

    def convert_details(self, el: Any, text: str, parent_tags: set[str]) -> str:
        return f"\n\n<details>\n\n{text.strip()}\n\n</details>\n\n"

    def convert_summary(self, el: Any, text: str, parent_tags: set[str]) -> str:
        return f"\n\n<summary>{html.escape(el.get_text().strip())}</summary>\n\n"

    def convert_sup(self, el: Any, text: str, parent_tags: set[str]) -> str:
        is_bare = "_noformat" in parent_tags or text.startswith("[^") or not text.strip()
        return text if is_bare else f"<{el.name}>{text}</{el.name}>"

    convert_sub = convert_mark = convert_sup

    def convert_iframe(self, el: Any, text: str, parent_tags: set[str]) -> str:
        inner = el.find(src=True)
        address = el.get("src") or el.get("data") or (inner["src"] if inner else "")
        # Medium's frame has no address but in the text that stands for it.
        found = re.search(r"https?://[^\s\"<&]+", el.get_text())
        if el.name == "script":
            address = address.partition(".js")[0] if "gist.github.com" in address else ""
        if address := address or (found[0] if found else ""):
            return f"\n\n{self._embed(address)}\n\n"
        self._notes.append(f"<{el.name}> was left out")
        return ""

    convert_embed = convert_object = convert_video = convert_audio = convert_iframe
    convert_script = convert_iframe

    def _embed(self, address: str) -> str:
        self._notes.append("what was embedded became a link")
        if player := snippets.player_link(address):
            return snippets.link(*player)
        return (
            f"[{self.escape(address, {'a'})}]({snippets.destination(self._locate(address, False))})"
        )

"""Does to a post's stored text what WordPress did to show it: blocks, shortcodes and paragraphs."""

import html
import json
import re
from contextlib import suppress
from dataclasses import dataclass, field

from datspace_importer.feeds.model import Post
from datspace_importer.markup import hidden, snippets
from datspace_importer.reading import values
from datspace_importer.reading.paths import PICTURES

_BLOCK = re.compile(r"<!--\s+wp:([\w/-]+)\s+(\{(?:(?!-->).)*\}\s+)?(/?)-->", re.DOTALL)
_PATTERN = re.compile(r'<!--\s+wp:block\s+\{"ref":(\d+)[^>]*/-->')
_GATE = re.compile(
    r'paywall|premium|member|restrict|subscriber|"blockVisibility"|"hideBlock"|conditional|private'
)
_HIDING = re.compile(r"\s(hid|private|secret|password|role|logged)")
_CODE_NAMES = "sourcecode|source|code|php|python|bash|css|html|java|javascript|js|ruby|sql|xml|cpp"
_CODE = re.compile(
    r"<(pre|code)\b.*?</\1>"
    rf"|(?<!\[)\[({_CODE_NAMES})(\s[^\]]*)?\](.*?)\[/\2\]",
    re.DOTALL | re.IGNORECASE,
)
_VERBATIM = r"<(?P<tag>pre|code|script|style|svg|textarea)\b.*?</(?P=tag)>|<!--.*?-->"
_SHORTCODE = re.compile(
    rf"{_VERBATIM}|<[a-z][^<>]*>|\[(?P<escaped>\[[a-z][^\[\]]*\](?:[^\[]*\[/[\w-]+\])?)\]"
    r"|\[(?P<name>[a-z][\w-]*)(?P<said>[\s=][^\[\]]*)?\](?:(?P<inner>.*?)\[/(?P=name)\])?",
    re.DOTALL | re.IGNORECASE,
)
_PLAYERS = ("embed", "audio", "video", "youtube", "vimeo", "gist", "tweet", "soundcloud")
_BLOCK_TAGS = (
    "table|thead|tbody|tfoot|tr|td|th|caption|div|dl|dd|dt|ul|ol|li|blockquote|p|h[1-6]|hr"
    "|section|article|aside|figure|figcaption|details|summary|address|br"
)
_BREAKS = re.compile(
    rf"{_VERBATIM}|(?P<block>\s*</?(?:{_BLOCK_TAGS})\b[^<>]*>)(?P<after>\s*)|<[a-z][^<>]*>"
    r"|(?P<gap>\n\s*)",
    re.DOTALL | re.IGNORECASE,
)
_LATEX = re.compile(rf"{_VERBATIM}|\$latex[ =](?P<tex>[^$]+?)(?:&(?:amp;)?\w+=\w+)*\$", re.DOTALL)


@dataclass(frozen=True)
class Picture:
    address: str
    alt: str
    caption: str
    # The id of the post that it was uploaded to.
    parent: str


@dataclass
class Library:
    """What posts name by its id."""

    pictures: dict[str, Picture] = field(default_factory=dict)
    patterns: dict[str, str] = field(default_factory=dict)


def to_html(post: Post, post_id: str, footnotes: list[str], library: Library) -> str:
    """Adds to the post's notes and doubts."""
    text = _PATTERN.sub(lambda found: library.patterns.get(found[1], found[0]), post.html)
    has_blocks = "<!-- wp:" in text
    text = _BLOCK.sub(lambda found: _block(found, post), text)
    text = _shortcodes(_CODE.sub(_code, text), post, post_id, library)
    text = _LATEX.sub(lambda found: rf"\({found['tex']}\)" if found["tex"] else found[0], text)
    return (text if has_blocks else _BREAKS.sub(_break, f"<p>{text}")) + _footnotes(footnotes)


def _block(found: re.Match[str], post: Post) -> str:
    """A block's HTML follows its comment, unless the server made it for each visit."""
    name, settings, is_empty = found.groups("")
    if _GATE.search(name) or _GATE.search(" ".join(re.findall(r'"\w+"(?=:)', settings))):
        post.doubts.append(f"its {name} block may have hidden words")
    elif name == "social-link" and (url := re.search(r'"url":"(http[^"]+)', settings)):
        return f'<li><embed src="{html.escape(url[1])}"></li>'
    elif is_empty and name != "footnotes":
        post.notes.append("blocks that WordPress filled in for each visit were left out")
    elif language := re.search(r'"language":"([\w+#-]+)"', settings):
        return f'<span data-language="{language[1]}"></span>'
    return ""


def _code(found: re.Match[str]) -> str:
    if found[1]:
        return found[0]
    said = snippets.arguments(found[3] or "")
    named = found[2] if found[2] not in ("sourcecode", "source", "code") else ""
    language = html.escape(said.get("language") or said.get("lang") or named)
    return f'<pre lang="{language}">{html.escape(html.unescape(found[4]))}</pre>'


def _shortcodes(text: str, post: Post, post_id: str, library: Library) -> str:
    def convert(found: re.Match[str]) -> str:
        if not found["name"]:
            return found["escaped"] or found[0]
        name, said = found["name"].lower(), snippets.arguments(found["said"] or "")
        inner = _SHORTCODE.sub(convert, found["inner"] or "")
        if name in ("caption", "wp_caption"):
            picture, end, words = inner.partition("</a>" if re.match(r"\s*<a", inner) else ">")
            caption = words.strip() or said.get("caption", "")
            return f"<figure>{picture}{end}<figcaption>{caption}</figcaption></figure>"
        if name == "gallery" and (shown := _gallery(said, post_id, library)):
            return shown
        if name == "latex" and inner:
            return rf"\({inner}\)"
        address = re.search(r"https?://[^\s\"'\]<]+", f"{found['said']} {inner}")
        if name in _PLAYERS and address:
            return f'<embed src="{address[0]}">'
        if found["inner"] is not None and not name.endswith("form"):
            if not hidden.only_shows(name) or _HIDING.search(found["said"] or ""):
                post.doubts.append(f"[{name}] may have hidden the words inside it, which were kept")
            post.notes.append(f"[{name}] was not converted; the text inside it was kept")
            return inner
        if _GATE.search(name):
            post.doubts.append(f"[{name}] may have hidden the words after it")
        # Its settings go unnamed: a form's hold the address that it wrote to.
        if "=" in (found["said"] or "") or name == "gallery" or found["inner"]:
            post.notes.append(f"[{name}] was left out")
            return ""
        if re.search("[-_]", name) or name in (*_PLAYERS, "wpvideo"):
            post.notes.append(f"[{name}] may be a plugin's shortcode, and shows as it is typed")
        return found[0]

    return _SHORTCODE.sub(convert, text)


def _gallery(said: dict[str, str], post_id: str, library: Library) -> str:
    owner, unwanted = said.get("id", post_id), re.findall(r"\d+", said.get("exclude", ""))
    ids = re.findall(r"\d+", said.get("ids") or said.get("include", ""))
    ids = ids or [id_ for id_, picture in library.pictures.items() if picture.parent == owner]
    return "".join(
        f'<figure><img src="{html.escape(picture.address)}" alt="{html.escape(picture.alt)}">'
        f"<figcaption>{picture.caption}</figcaption></figure>"
        for id_ in ids
        if (picture := library.pictures.get(id_)) and id_ not in unwanted
        if picture.address.lower().endswith(PICTURES)
    )


def _break(found: re.Match[str]) -> str:
    """In the classic editor an empty line starts a paragraph, and any other break is kept."""
    if found["block"]:
        return found["block"].strip() + ("<p>" if found["after"].count("\n") > 1 else "")
    if found["gap"]:
        return "<p>" if found["gap"].count("\n") > 1 else "<br>"
    return found[0]


def _footnotes(stored: list[str]) -> str:
    with suppress(ValueError):
        notes = values.items(json.loads("".join(stored[:1])))
        return "".join(
            f'<li id="{html.escape(values.text(note, "id"))}">{values.text(note, "content")}</li>'
            for note in notes
        )
    return ""

"""Lets harmless HTML through, and says what was left out."""

import re
from collections import Counter

import nh3

from datspace_site.markdown.dialects import MAX_DEPTH, too_deep
from datspace_site.markdown.notes import Notes


def _names(text: str) -> set[str]:
    return set(text.split())


_TAGS = _names(
    """a abbr address aside audio b bdi bdo blockquote br caption cite code col colgroup dd del
    details dfn div dl dt em figcaption figure h1 h2 h3 h4 h5 h6 hr i img input ins kbd li mark ol
    p picture pre q rp rt ruby s samp section small source span strike strong sub summary sup table
    tbody td tfoot th thead time tr track tt u ul var video wbr"""
)
# Dropped with all that is inside them. Any other tag that is not allowed leaves its text.
_WITH_CONTENT = _names("script style iframe object svg template textarea select title noscript")
_VOID = _names("br col embed hr img input link meta source track wbr")
_END_IS_OPTIONAL = _names("p li dd dt td th tr tbody thead tfoot rp rt")
_ATTRIBUTES = {
    "*": _names("id class title lang dir align hidden"),
    "a": _names("href name aria-label data-footnote-ref data-footnote-backref"),
    "audio": _names("src loop"),
    "col": {"span"},
    "details": {"open"},
    "img": _names("src alt width height"),
    "input": _names("type checked"),
    "li": {"value"},
    "ol": _names("start reversed type"),
    "source": _names("src type"),
    "td": _names("colspan rowspan"),
    "th": _names("colspan rowspan scope"),
    "time": {"datetime"},
    "track": _names("src kind srclang label default"),
    "video": _names("src poster width height loop muted playsinline"),
}
# The classes that the two parsers write. An owner's could be one of the page's own.
_CLASS = re.compile(r"language-\S+|footnotes?(-\w+)?|admonition(-title)?|toc")

# Less the commonest, which need no thought.
_TAG = re.compile(r"<(?!/?(?:p|li|t[dhr])>)(/?)([A-Za-z][^\s/<>]*+)([^<>]*+>?)")
_NOT_A_TAG = re.compile(r"<(?=\?|!(?!--))")
_NEVER_NESTED = "|".join(["a", *sorted(_VOID | _END_IS_OPTIONAL)])
_NESTING = re.compile(rf"<(/?)(?!(?:{_NEVER_NESTED})[\s/>])([a-z][^\s/<>]*)", re.IGNORECASE)
_INLINE_CODE = re.compile(r"\s(style|on[a-z]+)\s*=", re.IGNORECASE)
_HIDING_STYLE = re.compile(
    r"""\sstyle\s*=\s*["']?[^"'=]*(?<![\w-])(display\s*:\s*none|visibility\s*:\s*hidden)""",
    re.IGNORECASE,
)
_SCHEME = re.compile(r"""=\s*["']?([A-Za-z][A-Za-z0-9+.-]*):""")


def check_depth(html: str) -> None:
    """The time to parse HTML grows with the square of its depth."""
    depth, unclosed = 0, Counter[str]()
    for closes, name in _NESTING.findall(html):
        if not closes:
            depth += 1
            unclosed[name.lower()] += 1
        elif unclosed[name.lower()]:
            depth -= 1
            unclosed[name.lower()] -= 1
        if depth > MAX_DEPTH:
            raise too_deep()


def clean(html: str, notes: Notes) -> str:
    html = _sort_tags(_NOT_A_TAG.sub("&lt;", html), notes)
    check_depth(html)
    # `references` takes out the unsafe schemes, as it must for CommonMark's own links.
    schemes = nh3.ALLOWED_URL_SCHEMES | {scheme.lower() for scheme in _SCHEME.findall(html)}
    return nh3.clean(
        html,
        tags=_TAGS,
        clean_content_tags=_WITH_CONTENT,
        attributes=_ATTRIBUTES,
        attribute_filter=_filter,
        url_schemes=schemes,
        link_rel=None,
    )


def _sort_tags(html: str, notes: Notes) -> str:
    """Warns of what nh3 will drop, which alone decides what is safe.

    A tag that nothing closes is escaped: it is a word, as in List<String> or <your name>.
    """
    last_end = {tag[2].lower(): tag.start() for tag in _TAG.finditer(html) if tag[1]}
    opened: set[str] = set()
    parts, done = [], 0
    for tag in _TAG.finditer(html):
        if tag.start() < done:
            continue
        parts.append(html[done : tag.start()])
        done = tag.end()
        name, rest = tag[2].lower(), tag[3]
        is_closed = last_end.get(name, 0) > tag.start()
        if tag[1]:
            is_element = name in opened or name in _TAGS
        else:
            is_element = is_closed or _needs_no_end(name, rest)
        if not is_element:
            parts.append(f"&lt;{tag[0][1:]}")
        elif tag[1]:
            parts.append(tag[0])
        elif name in _TAGS:
            # The style is dropped, and what it hid must stay hidden.
            parts.append(f"<{name} hidden{rest}" if _HIDING_STYLE.search(rest) else tag[0])
            for code in _INLINE_CODE.finditer(rest):
                notes.about(code[0][1:], f"the attribute {code[1]} is not allowed, and is left out")
        elif is_closed and name not in _WITH_CONTENT:
            parts.append(tag[0])
            opened.add(name)
            notes.about(f"<{tag[2]}", f"<{name}> is not allowed; only the text inside it is kept")
        else:
            notes.about(f"<{tag[2]}", f"<{name}> is not allowed, and is left out")
            opened.add(name)
            # Cut here, so that what is inside draws no warnings of its own.
            end = re.compile(rf"</{re.escape(name)}\b[^<>]*>?", re.IGNORECASE)
            if is_closed and (found := end.search(html, done)):
                done = found.end()
    return "".join([*parts, html[done:]])


def _needs_no_end(name: str, rest: str) -> bool:
    if name in ("br", "hr", "wbr") or name in _END_IS_OPTIONAL:
        return True
    if name in _TAGS or name in _VOID:
        return "=" in rest
    return rest.endswith("/>")


def _filter(tag: str, attribute: str, value: str) -> str | None:
    names = value.split()
    if attribute != "class" or names[:1] == ["admonition"]:
        return value
    return " ".join(filter(_CLASS.fullmatch, names)) or None

"""Writes each generator's formulas as ours are written, with the TeX as its author meant it."""

import html
import re
from collections.abc import Mapping

from datspace_importer.reading.body import Body
from datspace_site.markdown import find_formulas

# Shortcodes and Liquid tags that hold a formula, or text with formulas in it.
TAGS = (
    *("math", "katex", "katexmm", "mathjax", "latex", "tex", "equation"),
    *("math.inline", "mathjax/inline", "mathjax/block"),
)
_DOUBLED = re.compile(
    r"(?<!\\)\\\\\((?:(?!\\\\\(|\n\s*\n).)+?\\\\\)|(?<!\\)\\\\\[(?:(?!\n\s*\n).)+?\\\\\]", re.DOTALL
)
# A row's end is typed with three to six backslashes. In `\text`, `\_` is TeX's own.
_ESCAPE = re.compile(
    r"\\(?:text|mathrm|mathtt|operatorname)[a-z]*\{[^{}]*\}"
    r"|(?P<row>\\{6}|\\{4}|\\{3}(?=\s))|\\(?P<sign>\\[{}|,;:!%#_]|[_*<\[\]])"
    r"|\\(?P<command>\\[A-Za-z])|\\."
)
_PLAIN_COMMAND = re.compile(r"(?<!\\)\\[A-Za-z]")
_KRAMDOWN = re.compile(r"(?P<forced>\\)?\$\$(?P<tex>(?:(?!\n[ \t]*\n)[^`])+?)\$\$")
_IN_TAGS = re.compile(
    r"""<(?P<tag>script(?=\s+type=["']math/tex)|d-math)(?P<how>[^<>]*)>(?P<tex>.*?)</(?P=tag)>"""
    r"|\$latex\s(?P<dollars>[^$]+)\$|\[latex\](?P<brackets>.+?)\[/latex\]",
    re.DOTALL,
)
_IN_CODE = re.compile(r"(?<!`)`(\$[^`]+\$|\\\([^`]+\\\)|\\\[[^`]+\\\])`(?!`)")
_ENTITY = re.compile(r"&(?:lt|gt|amp|quot|nbsp|#\d{2,3});")


def formula(tex: str, *, is_display: bool, after: str = "") -> str:
    """`after` is the text that follows, which may keep plain dollars from reading as maths."""
    if is_display or re.search(r"(?<!\\)%|\\begin\{(align|equation|gather|multline)\*?\}", tex):
        return f"$${tex}$$"
    plain = f"${' '.join(tex.split())}$"
    is_found = find_formulas(plain + after[:3], str)[:1] == [(0, len(plain))]
    return plain if is_found else f"$`{plain[1:-1]}`$"


def from_tag(name: str, inner: str, said: Mapping[str, str], after: str) -> str:
    """What stands for one of `TAGS`. Some themes want the delimiters inside it, and some not."""
    if name == "katexmm" or not inner.strip() or re.search(r"(?<!\\)(\$|\\[(\[])", inner):
        return inner
    how = " ".join([name, *(k if v == "true" else v for k, v in said.items() if v != inner)])
    is_display = "inline" not in how and bool(
        re.search("display|block|equation", how) or "\n" in inner
    )
    return formula(inner, is_display=is_display, after=after)


def from_kramdown(body: Body) -> None:
    """Its `$$…$$` is never read as Markdown, and is in the line unless it stands apart."""

    def convert(found: re.Match[str]) -> str:
        text, (start, end) = found.string, found.span()
        before, after = text[max(0, start - 200) : start], text[end : end + 200]
        gap = "" if "\n" in found["tex"] else r"\n[ \t>]*"
        starts_block = re.search(rf"(\A|\n|>){gap}[ \t>]*([-*] |\d+\. )?\Z", f"\n\n{before}")
        ends_block = re.match(r"[ \t]*\n" + (r"[ \t>]*[\n<]" if gap else ""), f"{after}\n\n")
        is_display = bool(starts_block and ends_block and not found["forced"])
        return formula(found["tex"], is_display=is_display, after=after)

    every = [found for found in _KRAMDOWN.finditer(_without_code(body)) if found["tex"].strip()]
    body.edit((*found.span(), convert(found)) for found in every)


def _without_code(body: Body) -> str:
    """The text, in which a dollar that is code, or ends a formula of several blocks, is blank."""
    apart = {
        edge
        for a, b in body.formulas()
        if re.search(r"\n[ \t]*\n", body.text[a:b])
        for edge in (a, b - 1)
    }

    def blank(found: re.Match[str]) -> str:
        return "`" if body.is_code(found.start()) or found.start() in apart else "$"

    return re.sub(r"\$", blank, body.text)


def undo_escapes(body: Body, *, spared: tuple[str, ...] = ()) -> None:
    """Takes out the backslashes that were typed to get TeX past Markdown.

    `spared` holds the openings of formulas that the old site's Markdown left alone.
    """
    typed = ((start, end, body.text[start:end]) for start, end in body.formulas())
    body.edit([(a, b, _unescaped(tex)) for a, b, tex in typed if not tex.startswith(spared)])


def _unescaped(typed: str) -> str:
    # Beside `\beta`, `\\a` is a row's end and a letter.
    keeps_pairs = bool(_PLAIN_COMMAND.search(typed))

    def undo(found: re.Match[str]) -> str:
        is_delimiter = found.start() == 0 or found.end() == len(typed)
        if is_delimiter or (found["command"] and keeps_pairs):
            return found[0]
        if found["row"]:
            return "\\\\"
        return found["sign"] or found["command"] or found[0]

    return _ESCAPE.sub(undo, typed)


def out_of_code(body: Body) -> None:
    """For a site whose script makes maths of code that has delimiters, as blogdown's do."""
    every = _IN_CODE.finditer(body.text)
    body.edit([(*f.span(), f[1]) for f in every if not body.is_code(max(0, f.start() - 1))])


def from_elements(body: Body) -> None:
    """MathJax's scripts, Distill's element and WordPress's marks."""

    def convert(found: re.Match[str]) -> str:
        tex = found["tex"] or found["dollars"] or found["brackets"] or ""
        tex = re.sub(r"%\s*<!\[CDATA\[|%\s*\]\]>", "", tex)
        is_display = bool(re.search("display|block", found["how"] or ""))
        return formula(tex, is_display=is_display, after=found.string[found.end() :][:3])

    body.edit(
        [
            (*f.span(), convert(f))
            for f in _IN_TAGS.finditer(body.text)
            if not body.is_code(f.start())
        ]
    )


def tidy_maths(body: Body) -> None:
    """Reads `\\\\(…\\\\)` as `\\(…\\)`, and `&lt;` in a formula as `<`."""

    def single(found: re.Match[str]) -> str:
        new = _unescaped(f"{found[0][1:-3]}{found[0][-2:]}")
        return new if find_formulas(new, str)[:1] == [(0, len(new))] else found[0]

    body.sub(_DOUBLED, single)
    entities = [found for found in _ENTITY.finditer(body.text) if body.is_formula(found.start())]
    body.edit((*found.span(), html.unescape(found[0])) for found in entities)

"""Finds the formulas in Markdown, and keeps the parser's hands off them.

Dollars are also money and shell variables, and `\\[` is also an escaped bracket, so what stands
between the delimiters must read as maths. docs/reference/markdown.md has the rules.
"""

import re
from collections.abc import Iterator
from itertools import islice

from selectolax.lexbor import LexborHTMLParser, LexborNode

from datspace_site.markdown.blocks import element
from datspace_site.markdown.dialects import Dialect, TooMuch, commonmark
from datspace_site.markdown.source import Span, in_fences, marked, marks_in, replaced

MAX_FORMULAS = 10_000

# How `restore` leaves a formula in HTML: as it was typed, with its delimiters.
TYPED = re.compile(r'<span class="tex">([^<]*)</span>')

_ENVIRONMENT = r"\\begin\{(?:equation|align|gather|multline)\*?\}"
_OPENING = re.compile(rf"\\[\\$]|\$+|\\[(\[]|{_ENVIRONMENT}")
# Each stops at the next of its own kind, so that many openings take no longer than a few.
_FORMULA = re.compile(
    rf"""
      \$\$ (?P<display> (?:\\text\{{[^{{}}]*+\}}|[^\\$]|\\.)++ ) \$\$(?!\$)
    | \$`  (?P<quoted>  [^`\n]++ ) `\$
    | \$   (?P<inline>  (?:\\text\{{[^{{}}]*+\}}|[^\\$]|\\.)++ ) \$(?!\$)
    | \\\( (?P<round>   (?:[^\\]|\\[^()])++ ) \\\)
    | \\\[ (?P<square>  (?:[^\\]|\\[^\[\]])++ ) \\\]
    | (?={_ENVIRONMENT}) (?P<environment> \\begin(?P<name>\{{[a-z*]+\}})
        (?:(?!{_ENVIRONMENT}).)*? \\end(?P=name) )
    """,
    re.VERBOSE | re.DOTALL,
)
_TEX = re.compile(r"\\[A-Za-z{|,]|\^|_\{|(?<![A-Za-z\\])[A-Za-z]?_[A-Za-z0-9](?![A-Za-z]{2})")
_OPERATOR = re.compile(r"[\w)] ?[=<>] ?[-\w(]|[\w)](?: [+*] |[+*])[\w(]")
_WORD = r"(?!(?:sin|cos|tan|log|exp|max|min|mod)\b)(?:[^\W\d_]{3}|\b(?:or|to|is|of|in|at)\b)"
_PROSE = re.compile(rf"{_WORD}[,.:;]?\s|\s{_WORD}|</|\]\(|[\u3000-\u9fff]|^[\d.,]+ ?\|[ \d.,]*$")
_NEW_BLOCK = re.compile(r"\n[ \t>]*(?:[-*+|]|#+|\d+[.)]) ")
_BLANK_LINE = re.compile(r"\n[ \t\r>]*\n")
_OWN_LINES = re.compile(r"[ \t\r]*\n.*\n[ \t>]*", re.DOTALL)
# With its line, if it has one to itself. After a digit, or before the formula's end, % is a sign.
_COMMENT = re.compile(r"\\[^\n]|\d%|(?:\n[ \t>]*+)?(%).*+(?=\n)")
_JOINED = re.compile(r"[A-Za-z0-9]")
# Code, or the inside of a tag. Python-Markdown copies a heading's text into its id.
_NOT_TEXT = re.compile(
    r"<(code|pre|kbd|samp|tt|script|style)\b[^<>]*>(?:[^<]|<(?!/?\1\b))*+|<(?!h\d)[A-Za-z][^<>]*>"
)
# A noncharacter, which Unicode keeps for a program's own use, and a private one that counts.
_STAND_IN, _FIRST = re.compile("\ufdd0([\U000f0000-\U000fffff])"), 0xF0000


def find_formulas(markdown: str, dialect: Dialect = commonmark) -> list[Span]:
    """Where each formula starts and ends, with its delimiters. Raises TooMuch."""
    if "$" not in markdown and "\\" not in markdown:
        return []
    found = list(islice(_candidates(markdown), MAX_FORMULAS + 1))
    if not found:
        return []
    if len(found) > MAX_FORMULAS:
        raise TooMuch(f"there are more than {MAX_FORMULAS:,} formulas")
    html = dialect(marked(markdown, [opened for opened, _ in found]))
    not_text = marks_in(each[0] for each in _NOT_TEXT.finditer(html))
    spans = [(0, 0)]
    for number, (_, span) in enumerate(found):
        if number not in not_text and span[0] >= spans[-1][1]:
            spans.append(span)
    return spans[1:]


def comments_in(markdown: str, dialect: Dialect) -> list[Span]:
    """TeX's, in each formula and block of `math`. Raises TooMuch."""
    if "%" not in markdown:
        return []
    formulas = find_formulas(markdown, dialect)
    found = [m.span() for span in formulas for m in _COMMENT.finditer(markdown, *span) if m[1]]
    anywhere = [(m.start(1), m.end()) for m in _COMMENT.finditer(markdown) if m[1]]
    return found + in_fences(markdown, dialect, "math", anywhere)


def tex_of(typed: str) -> tuple[str, bool]:
    """What is between a formula's delimiters, and whether it has a line to itself."""
    if typed.startswith("\\begin"):
        return typed, True
    width = 2 if typed.startswith(("$$", "$`", "\\")) else 1
    return typed[width:-width], typed.startswith(("$$", "\\["))


def hide(markdown: str, dialect: Dialect) -> tuple[str, dict[str, str]]:
    """The Markdown with a stand-in for each formula, and the formula for each stand-in."""
    stand_ins: dict[str, str] = {}
    edits = []
    for start, end in find_formulas(markdown, dialect):
        typed = markdown[start:end]
        if "\n" in typed:
            depth = markdown.count(">", markdown.rfind("\n", 0, start) + 1, start)
            typed = re.sub(rf"\n(?:[ \t]*>){{0,{depth}}}", "\n", typed)
        stand_in = stand_ins.setdefault(typed, f"\ufdd0{chr(_FIRST + len(stand_ins))}")
        edits.append((start, end, stand_in))
    return replaced(markdown, edits), {stand_in: typed for typed, stand_in in stand_ins.items()}


def restore(tree: LexborHTMLParser, formulas: dict[str, str]) -> None:
    """Puts back what `hide` took, and takes a block of code in `math` for one more."""
    for code in tree.css("pre > code.language-math"):
        if code.parent and (tex := code.text().strip()):
            paragraph = element("p")
            paragraph.insert_child(_span(f"$$\n{tex}\n$$"))
            code.parent.replace_with(paragraph)
    if not (formulas and tree.body):
        return
    for node in list(tree.body.traverse(include_text=True)):
        if not node.is_text_node:
            for name, value in node.attributes.items():
                if value and _STAND_IN.search(value):
                    node.attrs[name] = _STAND_IN.sub(lambda s: formulas.get(s[0], ""), value)
        elif "\ufdd0" in (text := node.text_content or ""):
            for number, part in enumerate(_STAND_IN.split(text)):
                node.insert_before(_span(formulas.get(f"\ufdd0{part}", "")) if number % 2 else part)
            node.decompose()


def _span(typed: str) -> LexborNode:
    return element("span", typed, **{"class": "tex"})


def _candidates(markdown: str) -> Iterator[tuple[int, Span]]:
    """Each with the end of its opening. They may overlap, or be in code."""
    for opening in _OPENING.finditer(markdown):
        if opening[0] in ("\\\\", "\\$"):
            continue
        formula = _FORMULA.match(markdown, opening.start())
        if formula and _is_maths(formula):
            yield opening.end(), formula.span()


def _is_maths(formula: re.Match[str]) -> bool:
    kind = formula.lastgroup or ""
    inside, (start, end) = formula[kind], formula.span()
    if kind == "quoted":
        return True
    if "`" in inside or "~~~" in inside or (kind == "square" and inside[0] == "^"):
        return False
    is_block = kind in ("display", "square") and bool(_OWN_LINES.fullmatch(inside))
    before, after = formula.string[max(0, start - 1) : start], formula.string[end : end + 3]
    if kind == "environment" or (is_block and before in " \t\n>" and after[:1] in " \t\r\n"):
        return True
    is_tex = bool(_TEX.search(inside))
    if _BLANK_LINE.search(inside) or ("</" in inside and "\\text" not in inside):
        return False
    if kind == "inline":
        if inside[0].isspace() or inside[-1].isspace():
            return (
                is_tex and inside[0] == inside[-1] == " " and not _JOINED.search(before + after[:1])
            )
        if inside[0] in ")]" or inside[-1] in '([/"' or (_NEW_BLOCK.search(inside) and not is_tex):
            return False
    if is_tex:
        return True
    if kind == "inline" and re.fullmatch("[A-Za-z]", inside) and not _JOINED.match(before):
        return not after[:1].isdigit()  # The $n$th, but not a spreadsheet's $A$1.
    if _JOINED.match(before) or re.match(r"[A-Za-z0-9{(]", after):
        return False
    if _OPERATOR.search(inside):
        return ("=" in inside and kind in ("inline", "display")) or len(_PROSE.findall(inside)) < 3
    if kind == "square" or (kind == "round" and re.search(rf"{_WORD}|^\d{{4}}$|\.\w\.", inside)):
        return False
    return not _PROSE.search(inside) and any(map(str.isalnum, inside))

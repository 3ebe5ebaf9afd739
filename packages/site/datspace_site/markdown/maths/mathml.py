"""Sets a document's formulas as MathML, or spells them for a place that has only text."""

import re
from functools import cache
from html import escape, unescape

import nh3

from datspace_site.markdown.dialects import TooMuch
from datspace_site.markdown.maths.formulas import TYPED, tex_of
from datspace_site.markdown.maths.tex import to_mathml
from datspace_site.markdown.notes import Notes
from datspace_site.markdown.raw_html import check_depth

MAX_MATHML_CHARACTERS = 4_000_000
# An inline formula that is typed longer may be wider than a phone.
_SHORT = 40

_TAGS = """math mrow mi mn mo mtext mspace msub msup msubsup munder mover munderover mmultiscripts
    mprescripts mfrac msqrt mroot mtable mtr mtd mpadded mphantom menclose b i em code span u"""
_ATTRIBUTES = """display displaystyle scriptlevel mathvariant mathcolor mathsize accent accentunder
    form stretchy symmetric largeop movablelimits lspace rspace minsize maxsize linethickness width
    height depth voffset notation columnspan class data-style"""
_ERROR = re.compile(r'<\w+ class="math-core-error" title="(?:\d+: )?([^"]*?)\.?"')
_STYLE = re.compile(r'(<\w+[^<>]*?) style="([^"<>]*)"')
_PRIME = re.compile("<mo>([\u2032-\u2034])")
_AS_ATTRIBUTE = {"color": "mathcolor", "font-size": "mathsize"}
_SET = re.compile(
    r'<span class="maths[^<>]*><math(?: display="(block)")?>.*?'
    r'<annotation encoding="application/x-tex">([^<]*)</annotation></semantics></math></span>',
    re.DOTALL,
)
_SCRIPT = re.compile(r"<(msup|msub)>(<m[in]\b[^<>]*>[^<]*</m[in]>)<m[ni]>([0-9ni]+)</m[ni]></\1>")
_SCRIPTS = {
    "msup": str.maketrans("0123456789ni", "⁰¹²³⁴⁵⁶⁷⁸⁹ⁿⁱ"),
    "msub": str.maketrans("0123456789ni", "₀₁₂₃₄₅₆₇₈₉ₙᵢ"),
}
_ON_ONE_LINE = re.compile(r"</?(?:math|mrow|mi|mn|mo|mtext|mspace)\b[^<>]*>")


def has_maths(html: str) -> bool:
    return '<span class="maths' in html


def typeset(html: str, notes: Notes) -> tuple[str, dict[str, str]]:
    """The HTML with its formulas set, and the plain characters of those that need no more."""
    typed = [unescape(each) for each in TYPED.findall(html)]
    if not typed:
        return html, {}
    results = to_mathml([tex_of(each) for each in typed])
    if results is None or sum(map(len, results)) > MAX_MATHML_CHARACTERS:
        suspect = max(typed, key=lambda each: (bool(re.search(r"\\def|command", each)), len(each)))
        why = "grows too large or too deep, so all on this page are shown as typed"
        _warn(notes, suspect, why)
        return html, {}
    pairs = list(zip(typed, results, strict=True))
    shown = (_shown(each, result, notes) for each, result in pairs)
    plain = {" ".join(each.split()): text for each, result in pairs if (text := _plain(result))}
    return TYPED.sub(lambda _: next(shown), html), plain


def as_tex(html: str) -> str:
    """For a feed: a reader that drops MathML would make x2 of both x^2 and x/2."""
    return _SET.sub(lambda m: "<code>{0}{1}{0}</code>".format("$$" if m[1] else "$", m[2]), html)


def _shown(typed: str, result: str, notes: Notes) -> str:
    error = _ERROR.match(result)
    why = unescape(error[1]) if error else ""
    try:
        check_depth(re.sub(r"<\w+[^<>]*/>", "", result))
    except TooMuch:
        why = "It is nested too deep"
    if why:
        _warn(notes, typed, f"cannot be set, and is shown as typed. {why}")
        return f'<code class="tex">{escape(typed, quote=False)}</code>'
    tex, is_display = tex_of(typed)
    opening, _, rest = _cleaner().clean(_STYLE.sub(_unstyled, result)).partition(">")
    body = _PRIME.sub(r'<mo class="prime">\1', rest.removesuffix("</math>"))
    body = body.replace('<mo stretchy="true">\u0332', '<mo class="rule">\u0332')
    if not body:  # It only defines commands.
        return ""
    source = f'<annotation encoding="application/x-tex">{escape(tex.strip())}</annotation>'
    # What may scroll must be within the keyboard's reach.
    kind = "maths display" if is_display else "maths long" if len(tex) > _SHORT else "maths"
    reach = "" if kind == "maths" else ' tabindex="0"'
    mathml = f"{opening}><semantics><mrow>{body}</mrow>{source}</semantics></math>"
    return f'<span class="{kind}"{reach}>{mathml}</span>'


def _unstyled(tag: re.Match[str]) -> str:
    """The content security policy refuses a style, so maths.css reads `data-style`."""
    stated = re.findall(r"([\w-]+): ?([^;]+)", tag[2])
    own = (f' {_AS_ATTRIBUTE[name]}="{value}"' for name, value in stated if name in _AS_ATTRIBUTE)
    rest = " ".join(
        f"{name}:{value.split(' currentcolor')[0].split()[-1]}" for name, value in stated
    )
    return f'{tag[1]}{"".join(own)} data-style="{rest}"'


def _plain(mathml: str) -> str:
    """Empty for a formula that one line of characters cannot say."""
    text = _SCRIPT.sub(lambda m: m[2] + m[3].translate(_SCRIPTS[m[1]]), mathml)
    text = re.sub(r"<mo>([=≈≤≥≠→∈+×]|&[lg]t;)</mo>", r" \1 ", text)
    text = re.sub(r"<mspace\b[^<>]*>|<mo [^<>]*>&ApplyFunction;</mo>", " ", text)
    text = _ON_ONE_LINE.sub("", text)
    return "" if "<" in text else " ".join(unescape(text).replace("\u2061", "").split())


def _warn(notes: Notes, typed: str, what: str) -> None:
    words = " ".join(typed.split())
    name = words if len(words) <= _SHORT else f"{words[:_SHORT]}…"
    # In a quote, the file has more between the lines than the formula has.
    notes.about(max(typed.split("\n"), key=len).strip(), f"the formula {name} {what}")


@cache
def _cleaner() -> nh3.Cleaner:
    attributes = {"*": set(_ATTRIBUTES.split())}
    return nh3.Cleaner(set(_TAGS.split()), attributes=attributes)

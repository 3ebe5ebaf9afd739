"""Turns a document's TeX into MathML with math-core.

math-core's process dies of a macro that doubles its argument, or of braces some thousands deep.
So a document that could do either is set in a process of its own, which runs this file.
"""

import json
import re
import subprocess
import sys
from contextlib import suppress

Formula = tuple[str, bool]  # The TeX, and whether it has a line to itself.

MAX_SECONDS = 5
MAX_MEMORY = 512 * 2**20
_LONGEST_SAFE = 1_000
_DEFINITION = re.compile(r"\\(?:[a-z]*(?:def|let)|(?:re)?new[a-z]+|provide[a-z]+)(?![A-Za-z])")
_MACROS = {
    "substack": r"\begin{subarray}{c}#1\end{subarray}",
    "pmb": r"\boldsymbol{#1}",
    "mathbbm": r"\mathbb{#1}",
    "mathds": r"\mathbb{#1}",
    "dotsc": r"\dots",
}
# What KaTeX and MathJax take and math-core does not, said in a way that it does.
_RESPELLED = {
    r"\\(begin|end)\{split\}": r"\\\1{aligned}",
    r"\\(begin|end)\{smallmatrix\}": r"\\\1{matrix}",
    r"\\[mh]box\b": r"\\text",
    r"\\ref\b": r"\\eqref",
    r"(?<!\\)%": r"\\%",  # Comments are gone by now.
    r"\\cr\b": r"\\\\",
    r"\\\\\[ *-?[\d.]+ *[a-z]{2} *\]": r"\\\\",  # Else the gap between rows is printed.
    r"\\DeclareMathOperator(\*?)\{(\\\w+)\}\{([^{}]*)\}": r"\\def\2{\\operatorname\1{\3}}",
    r"\\newcommand\s*(\{\\\w+\}|\\\w+)": r"\\providecommand\1{}\\renewcommand\1",
}
_TEXT = re.compile(r"\\text\{[^{}]*\}")
_NUMBERED = re.compile(r"\\begin\{(?:equation|align|gather|multline)\*?\}")


def to_mathml(formulas: list[Formula]) -> list[str] | None:
    """One that cannot be set gives math-core's HTML for the error. None is for past a limit."""
    formulas = [(_respelled(tex, is_display), is_display) for tex, is_display in formulas]
    if not any(len(tex) > _LONGEST_SAFE or _DEFINITION.search(tex) for tex, _ in formulas):
        return _convert(formulas)
    with suppress(subprocess.TimeoutExpired):
        command, given = [sys.executable, "-P", __file__], json.dumps(formulas).encode()
        done = subprocess.run(command, input=given, capture_output=True, timeout=MAX_SECONDS)
        if done.returncode == 0:
            return list(json.loads(done.stdout))
    return None


def _respelled(tex: str, is_display: bool) -> str:
    for pattern, spelling in _RESPELLED.items():
        tex = re.sub(pattern, spelling, tex)
    tex = _TEXT.sub(lambda text: re.sub(r"(?<!\\)\$([^$]+)\$", r"}\1\\text{", text[0]), tex)
    if not is_display or _NUMBERED.search(tex):
        return tex
    if "\\\\" in tex and "\\begin" not in tex and "\\substack" not in tex:
        rows = "aligned" if "&" in tex else "gathered"  # Else they are joined without a word.
        tex = f"\\begin{{{rows}}}{tex}\n\\end{{{rows}}}"
    if "\\tag" in tex or "\\label" in tex:
        tex = f"\\begin{{equation}}{tex}\n\\end{{equation}}"
    return tex


def _convert(formulas: list[Formula]) -> list[str]:
    from math_core import LatexToMathML

    converter = LatexToMathML(
        macros=_MACROS,
        continue_on_error=True,
        allow_unreliable_rendering=True,
        global_group=True,
    )
    return converter.convert_all(formulas)


if __name__ == "__main__":
    if sys.platform == "linux":  # Elsewhere the limit is absent or not enforced.
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    json.dump(_convert([(tex, is_display) for tex, is_display in json.load(sys.stdin)]), sys.stdout)

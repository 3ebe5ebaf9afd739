"""Tells a name from the everyday word or letter that it is too: Go, Rust, Spring, C.

These are rules of thumb for English, and they prefer to miss a name. The patterns are left for
`re` to compile on first use, which the Worker's import would otherwise pay for.
"""

import re

from datspace_contract.search.words import is_unspaced

_LONGEST_UNIT = 2
# What stands before or after a capital that does not make it a name.
_NOT_BEFORE = (
    r"(?i)(?:[&°]|\w['’]|\b(?:series|plan|vitamin|appendix|section|part|grade|class|option|type"
    r"|figure|table|phase|level|block|objective|usb|ctrl|cmd|pok[eé]mon|last|this|next)[ +-]"
    r"|\bno-)$"
)
_NOT_AFTER = (
    r"&| & D\b|/No\b|-(?!(?i:based|powered|backed|native|only|first|driven))\w| (?:19|20)\d\d\b"
    r"| (?:major|minor|sharp|flat)\b|:\\"
)
_INITIAL = r"\. ?[A-Z]"
_NAME_BEFORE_INITIAL = r"(?:^|[.?!] |\b(?:by|[A-Z][\w.]*) )$"
_SENTENCE_START = r"(?:^|[.?!] |[\"“‘] ?)[\"“‘(]*$"  # noqa: RUF001
_LOWER_CASE_WORD = r"(?<![\w'’])[a-z]{5}"
# Where any word would have a capital, one of these must show that it is a name.
_NAME_BEFORE = (
    r"(?:(?i:\b(?:in|with|using|learning|of|for|from|and|or|vs|senior|lead|staff|certified|apache"
    r"|microsoft|aws)) |[,/(] ?)$"
)
_NAME_AFTER = (
    r"[,:/)]|['’]s\b|-| \d| (?:and|or|vs\.?|&) [A-Z.]"
    r"|(?i: (?:is|was|has|(?:micro)?services?|developers?|engineers?|programm\w+|code|apps?|apis?"
    r"|applications?|librar\w+|modules?|packages?|crates?|bindings?|compilers?|components?|hooks"
    r"|backends?|frontends?|servers?|clients?|tool\w*|scripts?|sdks?|cli|charts?|jobs|native|boot"
    r"|generics|rewrite|implementation|projects?|programs?|pipelines?|clusters?)\b)"
)
# What shows that a name is meant, though it is written without its capital.
_TOOL_BEFORE = (
    r"(?i)(?:\b(?:in|with|on|onto|to|via|from|us(?:e|es|ed|ing)|r[au]n|runs|running|wr[io]te|learned"
    r"|(?:deploy|configur|tun|upgrad|migrat|adopt|administer|patch|introduc|maintain)\w+|set up) "
    r"|[`/])$"
)
_TOOL_AFTER = (
    r"[`/]|\.\w| \d| (?:scripts?|code\w*|services?|apps?|apis?|librar\w+|modules?|packages?|jobs?"
    r"|clusters?|pipelines?|servers?|dags?|quer\w+|databases?|config\w*|plugins?|backends?|tool\w*"
    r"|images?|containers?|topics?|consumers?|tests?|dashboards?|instances?|programs?|cache"
    r"|projects?|developers?|bindings?|clients?|workers?|playbooks?|charts?|components?)\b"
)
_VERB_OF_THE_SENTENCE = (
    r"(?i)\b(?:help(?:s|ed|ing)?|I|we|will|can|how to) (?:design|build|test|release|process) \w+$"
    r"|\bha(?:d|s|ve) zero trust\b"
)


def reads_as_tool(text: str, start: int, end: int) -> bool:
    """Whether the words on either side are a tool's: "with Gatsby", "Gatsby plugins"."""
    before = text[max(start - 24, 0) : start]
    return bool(re.search(_TOOL_BEFORE, before) or re.match(_TOOL_AFTER, text[end:]))


def starts_with_the_verb(text: str, start: int, end: int) -> bool:
    """Whether a name's first word is the sentence's own, as in "I design systems for banks"."""
    if " " not in text[start:end]:
        return False
    return bool(re.search(_VERB_OF_THE_SENTENCE, text[max(start - 12, 0) : end]))


def is_common_noun(text: str, start: int, end: int) -> bool:
    """Whether a name is in lower case, in a text that has capitals, with no sign of a tool."""
    return text[start:end].islower() and not text.islower() and not reads_as_tool(text, start, end)


def reads_as_name(text: str, start: int, end: int, capitals: str) -> bool:
    """Whether the word at this place is the name that has these capitals."""
    before, written, after = text[max(start - 24, 0) : start], text[start:end], text[end:]
    # After a number it is a unit, as in 20 C and 50 ML.
    if len(capitals) <= _LONGEST_UNIT and capitals.isupper() and before.rstrip()[-1:].isdigit():
        return False
    if capitals.isupper() and len(capitals) > 1:
        return written in (capitals, f"{capitals}s")
    if written != capitals or re.search(_NOT_BEFORE, before) or re.match(_NOT_AFTER, after):
        return False
    if len(written) == 1 and re.match(_INITIAL, after) and re.search(_NAME_BEFORE_INITIAL, before):
        return False
    if is_unspaced(before.rstrip()[-1:]) or is_unspaced(after.lstrip()[:1]):
        return True
    if re.search(_SENTENCE_START, before):
        # One that stands alone is an item of a list.
        return after[:2] in ("", ".", ". ") or bool(re.match(_NAME_AFTER, after))
    if _is_title_case(text):
        return bool(re.search(_NAME_BEFORE, before) or re.match(_NAME_AFTER, after))
    return True


def _is_title_case(text: str) -> bool:
    """As in "Where to Go Next". "Moved to Go." ends like a sentence."""
    return not text.endswith(".") and not re.search(_LOWER_CASE_WORD, text)

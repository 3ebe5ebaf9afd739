"""Which words of a call that found nothing may be counted, and what callers are told of it."""

import re
from collections.abc import Container
from typing import Any

from datspace_contract.search.replies import Matches
from datspace_contract.search.tools import SEARCH
from datspace_contract.search.words import FILLER, fold, is_unspaced, words_in
from datspace_contract.skills.findings import Finding
from datspace_contract.skills.requirements import read_requirement
from datspace_contract.skills.tools import CHECK_SKILLS, Findings

KEPT_DAYS = 30
# Different words in a day. Past that, only those already there are counted.
MAX_DAILY_WORDS = 200
JOB = "unanswered"
TOOLS = (SEARCH.name, CHECK_SKILLS.name)
# Short, since every client reads tools/list.
IN_A_DESCRIPTION = f"Words not found are counted for {KEPT_DAYS} days."
IN_FULL = (
    f"- When `search` or `check_skills` finds nothing for a word, the owner is shown that word "
    f"with a daily count, for {KEPT_DAYS} days. Neither the query nor who asked is kept with it, "
    "nor any word of a query that seems to hold an address or a phone number."
)

_MOST_WORDS = 5
_LONGEST_WORD = 24
# In a script with no spaces, a longer run is a sentence.
_LONGEST_RUN = 6
_FEWEST_DIGITS_OF_A_PHONE, _MOST_DIGITS_OF_A_WORD = 7, 2
_STREETS = "street|st|road|rd|avenue|ave|lane|ln|boulevard|blvd|drive|rue|calle|via"
# Left for `re` to compile on first use, since most networks never need it.
_ADDRESS = (
    r"@|%40|://|www\.|mailto:|tel:"
    r"|[(\[{<]\s*(at|dot)\s*[)\]}>]|\bat\b.*(\bdot\b|\w\.(com|org|net|edu|co)\b)"
    rf"|\d\w*,? .*\b({_STREETS})\b|\b({_STREETS})\b.* \d|(strasse|straat|gatan|weg|str\.) ?\d"
)


def words_not_found(arguments: Any, result: object) -> set[str]:
    """For a call that succeeded, so its arguments are sound."""
    if isinstance(result, Matches) and result.unknownWords:
        return _harmless(arguments["query"], result.unknownWords)
    if isinstance(result, Findings):
        return {word for each in result.skills for word in _harmless(each.skill, _missing(each))}
    return set()


def _missing(finding: Finding) -> set[str]:
    """The words of the parts that were not found, less an ad's wrapping."""
    texts = [grade.skill for grade in finding.parts or [finding] if not grade.found]
    parts = [part for text in texts for part in read_requirement(text, lambda _: None).parts]
    return {word for part in parts for word in words_in(part.text)}


def _harmless(text: str, wanted: Container[str]) -> set[str]:
    """None at all beside an address or a number: the other words are then likely a name."""
    folded = " ".join(fold(text).split())
    if _digits_in(folded) >= _FEWEST_DIGITS_OF_A_PHONE or re.search(_ADDRESS, folded):
        return set()
    words = [word for word in dict.fromkeys(words_in(text)) if word in wanted and _is_a_word(word)]
    return set(words[:_MOST_WORDS])


def _is_a_word(word: str) -> bool:
    longest = _LONGEST_RUN if is_unspaced(word) else _LONGEST_WORD
    if len(word) > longest or word in FILLER or word.isdigit():
        return False
    return _digits_in(word) <= _MOST_DIGITS_OF_A_WORD


def _digits_in(text: str) -> int:
    return sum(map(str.isdigit, text))

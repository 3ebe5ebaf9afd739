"""Whether a sentence that has a skill in it says that its writer used that skill.

It does not if it denies it, wishes for it, turns it down, supposes it or gives it to someone else.
In doubt it is no. The wordings are in `stance_rules`.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache

from datspace_contract.skills import stance_rules as rules

_SENTENCE_END = r"(?<!\.\.)(?<!e\.g)(?<!i\.e)(?<!\bvs)(?<!\betc)[.?!](?= |$)"
_CLAUSE_START = (
    r";| [-–—] |—|,? ?\b(?:but|though|although|whereas|while|so(?! far)|yet(?= i| we)|because"
    r"|until|then|by(?= \w+ing\b))\b"
    r"|(?:,|\band\b|:) (?=(?:and )?(?:i|we)\b)|, and\b|, which\b"
)
# How many characters are read on each side of the skill.
_REACH = 300
_MOST_WORDS_OF_AN_ITEM = 3
_MOST_WORDS_OF_A_TITLE = 3

# Compiled on first use: only the build, and a skill that the graph lacks, need them.
_pattern: Callable[[str], re.Pattern[str]] = cache(re.compile)


def is_claimed(before: str, skill: str, after: str) -> bool:
    """Of a name or a phrase between two texts, which may hold other sentences too."""
    before, skill, after = map(_plain, (before[-_REACH:], skill, after[:_REACH]))
    ending = _pattern(_SENTENCE_END).search(after)
    if ending and ending[0] == "?":
        return False
    closing = after[: ending.start()] if ending else after
    opening = _opening(before, closing)
    lead = _clauses(opening)[-1]
    rest = _clauses(closing)[0]
    return not (
        _any_holds(rules.BEFORE, lead)
        or _any_holds(rules.AFTER, rest)
        or _any_holds(rules.LATER, closing)
        or _holds(rules.AS_A_RECIPIENT, skill + closing)
        or _is_denied_inside(opening, skill)
        or (_holds(rules.TRIED, lead) and _holds(rules.ANOTHER_WON, closing))
        or _has_another_subject(lead, skill + closing)
        or _is_doubtful(opening, lead, skill, closing)
        or _is_only_described(lead, skill, rest)
        or _is_anothers_title(lead, skill, rest)
    )


def _opening(before: str, closing: str) -> str:
    """The sentence up to the skill. An item of a list belongs to the line that leads the list."""
    *earlier, opening = _pattern(_SENTENCE_END).split(before)
    if len(f"{opening} {closing}".split()) >= _MOST_WORDS_OF_AN_ITEM:
        return str(opening)
    leads = (each for each in reversed(earlier) if len(each.split()) > _MOST_WORDS_OF_AN_ITEM)
    return f"{next(leads, '')} {opening.strip()} ".replace("  ", " ")


def _is_denied_inside(opening: str, phrase: str) -> bool:
    """A phrase's last word is judged too: "the backups were never restored"."""
    start, _, _ = phrase.rpartition(" ")
    if " " not in start:
        return False
    lead = _clauses(f"{opening}{start} ")[-1]
    return any(
        _holds(rule, lead) for kind in ("a denial", "a wish") for rule in rules.BEFORE[kind][:1]
    )


def _has_another_subject(lead: str, onwards: str) -> bool:
    clause = lead + _clauses(onwards)[0]
    subject = _pattern(rules.OTHERS_CLAUSE).search(clause)
    if not subject or subject.end() == len(clause):
        return False
    joins_in = (lead + onwards)[subject.end() :].startswith(" and i ")
    return not (joins_in or _holds(rules.WRITER, lead) or _holds(rules.LED_BY_WRITER, clause))


def _is_doubtful(opening: str, lead: str, skill: str, closing: str) -> bool:
    """No list has every wording. So unless the writer tells of a deed, any word of doubt counts."""
    if _holds(rules.DEED, lead + skill) or _holds(rules.DEED, opening + skill):
        return False
    if _holds(rules.OWN_DEED, _clauses(closing)[0]):
        return False
    return _any_holds(rules.DOUBTS, f"{lead} {_pattern(rules.PURPOSE).split(closing)[0]}")


def _is_only_described(lead: str, skill: str, rest: str) -> bool:
    """As in "Scala is a closed book": such a sentence must say that the skill was used."""
    if len(skill.split()) > _MOST_WORDS_OF_A_TITLE or not _holds(rules.BEFORE_A_SUBJECT, lead):
        return False
    return _holds(rules.DESCRIBED, rest) and not _holds(rules.IN_USE, rest)


def _is_anothers_title(lead: str, skill: str, rest: str) -> bool:
    words = skill.split()
    if not 0 < len(words) <= _MOST_WORDS_OF_A_TITLE:
        return False
    is_title = _holds(rf"^(?:\S+ (?:(?:and|or) \S+ )?)?{rules.TITLE_END}", words[-1] + rest)
    is_own = _holds(rules.LEADS, " ".join(lead.split()[-4:]))
    return is_title and not is_own and _holds(rules.BEFORE_ANOTHERS_TITLE, lead)


def _clauses(text: str) -> list[str]:
    return _pattern(_CLAUSE_START).split(text)


def _holds(rule: str, text: str) -> bool:
    return bool(_pattern(rule).search(text))


def _any_holds(kinds: Mapping[str, Iterable[str]], text: str) -> bool:
    return any(_holds(rule, text) for kind in kinds.values() for rule in kind)


def _plain(text: str) -> str:
    return text.lower().replace("’", "'").replace("…", " ").replace("...", " ")

"""The words that a job ad puts around a skill without narrowing it, by where they stand.

A word is wrapping only in its place: "Kafka platform" asks for Kafka, but "platform security"
asks for more than security. Nouns are in the singular.
"""

import re
from math import ceil

from datspace_contract.search.words import FILLER


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ANYWHERE = FILLER | _words(
    """
    ability able advantage background bonus capable comfort comfortable competence competency
    demonstrable demonstrated desirable equivalent essential etc experienced expertise exposure
    familiar familiarity fluency fluent grasp knowledge least mastery minimum must preferred
    proficiency proficient proven required similar skill skilled understanding using versed
    comparable ideally preferably either another other both participating participation
    focus passion passionate eye commitment
    a1 a2 b1 b2 c1 c2
    """
)
BEFORE = _words(
    """
    advanced basic broad clear common confident considerable decent deep demonstrating direct
    effective excellent exceptional expert extensive good great latest leveraging major min modern
    outstanding popular practical previous prior professional recent related relevant significant
    solid strong substantial thorough utilising utilizing various very well working
    """
)
# "Building" is a verb in "building APIs" and in "experience building bridges", but not in
# "building regulations".
VERBS = _words(
    """
    apply applying build building built conduct conducting create creating deliver delivering
    defining design designing develop developing driving establishing implement implementing
    maintain maintaining operate operating own owning perform performing run running ship
    shipping write writing written
    """
)
BEFORE_A_NAME = VERBS | _words(
    """
    administering apache applied clean commercial complex configuring core deploying idiomatic
    industry leading maintainable manage managing native production reliable robust scalable setting
    sound spoken technical vanilla verbal
    """
)
AFTER = _words("basic concept fundamental principle practice technique")
# What a skill can be an example of.
KINDS = _words(
    """
    ecosystem framework language library method methodology platform provider service software
    solution stack suite system technology tool tooling
    """
)
AFTER_A_NAME = KINDS | _words(
    """
    app application based cluster code codebase coding compliance development engineer environment
    implementation junior level pipeline process processe programming project regulation
    requirement speaker standard usage workflow aa dag issue problem program programme team
    architecture pattern craft job report role session ui
    """
)
# To manage DNS is to work with it. To administer PostgreSQL is more than to use it.
AFTER_A_PRACTICE = _words("administration configuration management")
# Their numbers are no versions.
NUMBERED = _words("http iec iso layer level soc tier")
VERSION = r"v?\d\d?x?|20\d\d|x"

_IDIOMS = (
    r"(?i)\b(?:(?:at|on a) (?:large |massive )?scale"
    r"|(?:in|to|into) (?:a )?production(?: environments?|(?! \w))"
    r"|in an? (?:professional|commercial) (?:setting|environment|context)"
    r"|hands[ -]on|in[ -]depth|real[ -]world|track record|best practices?|production[ -]grade"
    r"|(?:high|production)[ -]quality|(?:expert|senior|advanced|native)[ -]level|day[ -]to[ -]day"
    r"|(?:command|mastery) of|nice[ -]to[ -]have|an? (?:big |strong |huge )?plus|setting up"
    r"|taking part"
    r"|excels? (?=at\b)|(?:go|dive) deep|or (?:later|newer|higher|above)|you(?:['’](?:ve|re|ll))"
    r"|(?:written|verbal|oral|spoken) (?:and|&) (?:written|verbal|oral|spoken))\b"
)
_NUMBERS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_COUNT = rf"\d\d?(?:\.\d)?|{'|'.join(_NUMBERS)}"
YEARS = (
    rf"(?i)(?:\b(?:over|more than|about|around) )?(?<![\w.])(?:({_COUNT})"
    rf"(?: ?(?:\+|plus|or more|\(\d\d?\+?\)|(?:-|–|—|to|or) ?(?:{_COUNT})))*"
    r"[ -]?(years?|yrs?|yoe|y|months?)|an? (year|decade)|(?:several|many|multiple) years)"
    r"\b(?:['’]s?|\+| or more)?"
)


def years_asked(text: str) -> int | None:
    """The least of a range, in whole years."""
    if not (found := re.search(YEARS, text)):
        return None
    count, unit, one = (each.lower() for each in found.groups(""))
    if not count:
        return {"year": 1, "decade": 10}.get(one)
    number = _NUMBERS.index(count) + 1 if count in _NUMBERS else float(count)
    return ceil(number / 12 if unit.startswith("month") else number)


def without_idioms(text: str) -> str:
    """Without its years, and the wrapping that takes several words."""
    return re.sub(_IDIOMS, " ", re.sub(YEARS, " ", text))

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
    a1 a2 ability able advantage another b1 b2 background bonus both c1 c2 capable close comfort
    comfortable commitment comparable competence competency contributing contribution demonstrable
    demonstrated desirable either equivalent essential etc experienced expertise exposure eye
    familiar familiarity fluency fluent focus grasp happy ideally knowledge least mastery minimum
    must other participating participation passion passionate preferably preferred proficiency
    proficient proven required similar skill skilled understanding using versed willing willingness
    """
)
BEFORE = _words(
    """
    advanced basic broad careful clear common confident considerable constructive decent deep
    demonstrating direct effective excellent exceptional expert extensive genuine good great keen
    latest leveraging major min modern outstanding popular practical pragmatic previous prior
    professional recent related relevant rigorous robust sharp significant solid strong substantial
    thorough thoughtful utilising utilizing various very well working
    """
)
# "Building" is a verb in "building APIs" and in "experience building bridges", but not in
# "building regulations".
VERBS = _words(
    """
    apply applying build building built conduct conducting create created creating defining deliver
    delivered delivering design designed designing develop developed developing driving establishing
    give giving implement implemented implementing maintain maintained maintaining operate operated
    operating own owned owning perform performing provide providing run running ship shipped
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
NARROWING = _words(
    """
    architecting auditing automating benchmarking debugging extending hacking hardening hiring
    hosting migrating monitoring optimising optimizing packaging profiling recruiting scaling
    securing selling sharding teaching testing training troubleshooting tuning upgrading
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
    aa app application architecture based cluster code codebase coding compliance craft dag
    development engineer environment implementation integration issue job junior level pattern
    pipeline problem process processe processing program programme programming project regulation
    report requirement role session speaker standard team ui usage workflow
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
    r"|to (?:improve|inform|drive|guide|support|ensure|enable|solve) .*"
    r"|an? \w+ approach to|a habit of|as a matter of course|take part"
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

"""Whether a sentence that has a skill in it says that its writer used that skill.

It does not if it denies it, wishes for it, turns it down, supposes it or gives it to someone else.
Each rule reads the words before the skill in its clause, or those after it. In doubt it is no.
"""

import re
from functools import cache

_SENTENCE_END = r"(?<!\.\.)(?<!e\.g)(?<!i\.e)(?<!\bvs)(?<!\betc)[.?!](?= |$)"
_CLAUSE_START = (
    r";| [-–—] |—|,? \b(?:but|though|although|whereas|so|yet(?= i| we)|because|until|then)\b"
    r"|(?:,|\band\b|:) (?=(?:and )?(?:i|we)\b)|, and\b|, which\b"
)
_MOST_WORDS_OF_AN_ITEM = 3
_WORD = r"[\w.+#/'-]+"
# The other things of a list, as in "never used Scala, Haskell or".
_LIST = rf"(?:(?:{_WORD} ){{0,2}}{_WORD}(?:,? (?:or|and|nor)|,) )*"
_FEW = rf"{_LIST}(?:{_WORD} ){{0,2}}"
_MANY = rf"(?:{_WORD} ){{0,7}}{_LIST}"
_NOT = r"(?:\bnever|\bnot|n't|\bcannot|\bneither|\bnor|\byet to|\bbarely|\bhardly)"
_HARM = r"only|just|once|los[et]|miss\w*|fail\w*|drop\w*|br[eo]\w+|crash\w*|regret\w*|looked back"
_OTHERS = (
    r"(?:colleagues?|co-?workers?|teammates?|friends?|brother|sister|partner|wife|husband|son"
    r"|daughter|contractors?|consultants?|vendors?|agency|freelancers?|manager|boss|predecessor"
    r"|competitors?|someone|somebody|others|they|dbas?|specialists?|designers?|scientists?"
    r"|(?<!my )(?<!our )(?<!the )(?:team|group|squad|department|engineers?|developers?))"
)

_BEFORE = {
    "a denial": (
        rf"{_NOT} (?!{_HARM}){_MANY}$",
        rf"\b(?:no|zero|little|without|lacks?|lacking) (?:{_WORD} ){{0,2}}"
        rf"(?:experience|background|knowledge|exposure|expertise|need)\b.*$",
        rf"\b(?:no|without|unfamiliar with|new to) (?:any |a |an |using |touching )?{_LIST}$",
        r"\bnon-$",
    ),
    "a wish": (
        r"\b(?:wants?|wanting|hop(?:e|es|ing)|plan(?:s|ning)?|intends?|means?|meaning|keen|eager"
        rf"|excited|looking|aims?|aiming|going|(?:'d|would) (?:like|love)|is) to {_MANY}$",
        r"\b(?:curious about|interested in|wish|someday|one day|next year|to learn|to-learn"
        r"|on (?:my|the|our) (?:\w+ )?(?:list|roadmap|radar)|goals? for|resolution)\b.*$",
        r"\b(?:am|'m|currently|started|still|now) (?:\w+ )?(?:learning|studying|reading)\b.*$",
        rf"\b(?:attended|watched|read|reading|listened to|signed up for|enrolled) {_MANY}$",
    ),
    "a thing turned down": (
        r"\b(?:consider(?:ed|ing)|looked (?:at|into)|thought about|debated|weighed|rejected"
        r"|ruled out|decided against|opted against|turned down|passed on|avoid(?:ed|ing)?"
        rf"|skipped|declined|resisted|instead of|rather than|as opposed to|unlike) {_FEW}$",
        rf"\b(?:chose|choose|picked|selected|prefer\w*|went with|opted for) .* over {_FEW}$",
        rf"\b(?:alternatives? to|similar to|inspired by|competitor to|modell?ed on) {_LIST}$",
    ),
    "a supposition": (r"\b(?:if|whether|would|'d|might|should|will|'ll|perhaps|maybe)\b[^,]*$",),
    "another's work": (
        rf"^ ?(?:(?:my|our|an?|the|another) (?:{_WORD} ){{0,2}})?{_OTHERS}\b(?!.*\b(?:i|we|me)\b)",
        rf"\b(?:sat|sit|sitting) (?:next to|beside|near) {_MANY}$",
    ),
}
_AFTER = {
    "a denial": (
        r"^[^,;]*\b(?:is|are|was|were|remains?) (?:still |all )?(?:not (?!only|just)|never|new to"
        r"|outside|beyond|a gap)",
        rf"^[^,;]*\b(?:something|one|things?|areas?|tools?)\b[^,;]*(?:{_NOT}|\bwant|\bhope|'d l)",
        rf"{_NOT} (?:\w+ ){{0,3}}(?:used|tried|touched|adopted|shipped|learn\w+) (?:it|them)\b",
        r"^(?:-like|-style|-inspired|-free)\b",
    ),
    "a wish": (r"^[^,;]*\b(?:is|are|remains?) (?:still )?(?:next|on (?:my|the|our) \w*.?list)",),
    "a thing turned down": (
        r"^[^,;]*\b(?:was|were|got) (?:\w+ )?(?:rejected|ruled out|considered|overkill|vetoed)",
        r"\b(?:decided against|rejected|ruled|passed on|turned) (?:it|them|both)\b",
        r"^[^,;]*\b(?:would|might|could) (?:have|be)\b",
    ),
    "another's work": (
        rf"^[^,;]*\b(?:was|were|is|are) (?:\w+ ){{1,2}}by (?:{_WORD} ){{0,3}}{_OTHERS}\b",
    ),
}
# A trial is evidence, unless the sentence goes on to say that something else won.
_TRIED = rf"\b(?:evaluat|compar|trial|benchmark|assess|explor|tried|investigat)\w* {_MANY}$"
_LOST = r"\b(?:chose|choosing|picked|went with|stay(?:ed|ing)|stuck|kept|settl\w+|opted|decid\w+)\b"


def is_claimed(before: str, after: str) -> bool:
    """Of the skill that stands between these two texts, which may hold other sentences too."""
    *earlier, opening = _pattern(_SENTENCE_END).split(_plain(before[-400:]))
    ending = _pattern(_SENTENCE_END).search(after := _plain(after))
    closing = after[: ending.start()] if ending else after
    if ending and ending[0] == "?":
        return False
    if len(f"{opening} {closing}".split()) < _MOST_WORDS_OF_AN_ITEM:
        # An item of a list belongs to the line that leads the list.
        leads = (each for each in reversed(earlier) if len(each.split()) > _MOST_WORDS_OF_AN_ITEM)
        opening = f"{next(leads, '')} {opening.strip()} ".replace("  ", " ")
    clause = _pattern(_CLAUSE_START).split(opening)[-1]
    if _pattern(_TRIED).search(clause) and _pattern(_LOST).search(closing):
        return False
    against_before, against_after = _rules()
    return not (against_before.search(clause) or against_after.search(closing))


def _plain(text: str) -> str:
    return text.lower().replace("’", "'").replace("…", " ").replace("...", " ")


_pattern = cache(re.compile)


@cache
def _rules() -> list[re.Pattern[str]]:
    """Compiled on first use: only the build, and a skill that the graph lacks, need them."""
    sides = ([rule for rules in side.values() for rule in rules] for side in (_BEFORE, _AFTER))
    return [re.compile("|".join(rules)) for rules in sides]

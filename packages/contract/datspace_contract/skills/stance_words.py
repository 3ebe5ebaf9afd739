"""The lists of words, and the gaps between them, of which `stance_rules` makes its patterns."""


def any_of(words: str) -> str:
    """Any one of these, which have commas between."""
    return rf"\b(?:{'|'.join(words.split(', '))})(?!\w)"


WORD = r"[\w.+#/'\x22&-]{1,30}"


def up_to(most: int) -> str:
    return rf"(?:{WORD} ){{0,{most}}}"


# The other things of a list, as in "never used Scala, Haskell or".
LIST = rf"(?:{up_to(1)}(?!(?:and|or|nor) ){WORD}(?:,? (?:or|and|nor)|,) ){{0,5}}"
# What may stand between a telling word and the skill.
NEXT = rf" (?:any |an? |the |our |my )?{LIST}$"
NEAR = rf" {up_to(3)}{LIST}$"
FAR = rf":? {up_to(8)}{LIST}$"
# The rest of the skill's name or list, up to its verb.
SUBJECT = rf"^[\w.-]{{0,20}}(?:,? {WORD}){{0,7}}?,? "
BE = any_of(r"is|are|was|were, remains?, stay(?:s|ed), got, been, being")

NOT = r"(?:\b(?:never|not|cannot|neither|nor|yet to|barely|hardly)|n't)(?!\w)"
# To deny one of these is to claim a success, or to report a result.
MISHAP = any_of(
    r"only, just, los[et], miss\w*, fail\w*, drop\w*, br[eo][ak]\w*, crash\w*, regret\w*, "
    r"looked back, (?:go|went) down, stopped, exceed\w*, breach\w*, leak\w*, slip\w*, "
    r"ha(?:d|ve) an? (?:outage|incident), significant"
)
DENIES = rf"{NOT}(?! (?:once |ever )?{MISHAP})"
ACQUAINTANCE = any_of(
    "experience, background, knowledge, exposure, expertise, familiarity, need, part, say, role, "
    "involvement, hand, idea, clue, chance, opportunity, occasion, reason, training, skills?, "
    "responsibility, understanding, interest, plans?, use, contact, dealings, attempt"
)
USE = any_of(
    r"use[ds]?, using, tr(?:y|ied), touch\w*, adopt\w*, ship\w*, learn\w*, open\w*, install\w*, "
    r"wr[io]t\w+, work\w*, r[au]n, buil[dt], start\w*, beg[aiu]n, d(?:o|id|one), deploy\w*, "
    r"implement\w*, pursu\w+, kn[oe]w, operat\w+, configur\w+, log\w* in(?:to)?, s[ae][we]n?"
)
THAT = any_of(r"it, them, either, both, that(?= *(?:$|[,;]|myself|yet)), any of, one(?= *$)")
PERSON = any_of(
    r"colleagues?, co-?workers?, teammates?, friends?, brother, sister, partners?, wife, husband, "
    r"son, daughter, cousin, father, mother, (?:room|flat|house)mate, neighbou?r, spouse, "
    r"(?:sub)?contractors?, consultan\w+, vendors?, suppliers?, providers?, agency, freelancers?, "
    r"boss, predecessor, successor, competitors?, someone, somebody, others, they, co-?founder, "
    r"rivals?, firm, studio, third party, speaker, guest, interns?, candidates?, cto, mentor, "
    r"people, folks"
)
ROLE = any_of(
    r"developers?, devs?, engineers?, programmers?, designers?, researchers?, scientists?, "
    r"analysts?, architects?, managers?, leads?, directors?, specialists?, experts?, dbas?, "
    r"admin(?:istrator)?s?, testers?, writers?, owners?, masters?, consultants?, contractors?, "
    r"sres?, coach, officer, auditors?, recruiters?, gurus?, people, folks"
)
TEAM = any_of("teams?, group, squad, department, crew, unit, division")
OTHER = any_of("another, other, separate, different, dedicated, sister, outside, external, central")
OTHERS = rf"(?:{PERSON}|{ROLE}|{OTHER} {up_to(2)}{TEAM})"
OWNER = any_of("my, our, an?, the, their, his, her, another, two, some")
ME = any_of("i, we, me, mine, my (?:lead|direction|guidance|leadership|supervision)")
WISHES = any_of(
    r"wants?, wanted, wanting, hop(?:e|es|ed|ing), plan(?:s|ning)?, intend\w*, mean(?:t|ing), "
    r"keen, eager, excited, looking, aim(?:s|ing)?, going, (?:'d|would) (?:\w+ )?(?:like|love), "
    r"aspir\w+, about, due, scheduled, preparing, willing, ready, happy, itching, tempted, "
    r"supposed, expect(?:s|ing)?, (?:goal|dream|ambition|step|plan|aim|idea) (?:is|was), "
    r"(?:i|we) (?:had |still )?(?:planned|need), waiting, booked, set, promised, offered, resolved"
)
GIVES_UP = any_of(
    r"rejected, dismissed, ruled out, (?:decided|opted|voted|argued|"
    r"advised)(?: \w+ly)? (?:against|not|out), vetoed, "
    r"turned down, passed (?:on|up), declined, postponed, deferred, shelved, put (?:off|"
    r"on hold), refused, skipped, rejecting, declining, ruling out, (?:arguing|advising) against"
)
GIVEN_UP = (
    rf"(?:{GIVES_UP}|"
    + any_of(
        r"considered, shortlisted, proposed, suggested, overkill, cancell?ed, scrapped, descoped"
    )
    + ")"
)
# "Too heavy", "more than we needed": said of a thing, it turns the thing down.
UNFIT = any_of(
    r"too (?:heavy\w*|complex|complicated|much|costly|expensive|risky|immature|young|big), "
    r"overkill, unnecessary, unsuitable, impractical, premature, excessive, needless, "
    r"an? (?:poor|bad) (?:fit|match), the wrong \w+, not worth, "
    r"more (?:\w+ )?than (?:we|i|it) (?:need|want|could|was worth)\w*"
)
CALLED_OFF = any_of("cut, dropped, axed, canned, killed, pulled, abandoned, ditched, parked")
ATTRACTS = any_of(
    r"appeals? to, attracts?, intrigues?, interests?, fascinates?, tempts?, excites?, calls? to"
)
SOME_DAY = any_of(
    r"some ?day, one day, next (?:year|month|quarter|spring|summer|autumn|fall|winter|term|up), "
    r"in the future, (?:wish|bucket|to-?do|to-learn|reading|learning) ?list, to-learn"
)

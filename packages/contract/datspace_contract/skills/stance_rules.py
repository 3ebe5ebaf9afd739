"""The wordings by which a sentence has a skill in it and does not claim it, by kind.

Patterns read lower-case English. `BEFORE` reads the skill's clause up to the skill, `AFTER` the
rest of that clause, and `LATER` the rest of the sentence. No repeat holds an unbounded repeat
that could match the same text, so a hostile passage stays cheap.
"""


def _any(words: str) -> str:
    """Any one of these, which have commas between."""
    return rf"\b(?:{'|'.join(words.split(', '))})(?!\w)"


_WORD = r"[\w.+#/'\x22&-]{1,30}"


def _words(most: int) -> str:
    return rf"(?:{_WORD} ){{0,{most}}}"


# The other things of a list, as in "never used Scala, Haskell or".
_LIST = rf"(?:{_words(1)}(?!(?:and|or|nor) ){_WORD}(?:,? (?:or|and|nor)|,) ){{0,5}}"
# What may stand between a telling word and the skill.
_NEXT = rf" (?:any |an? |the |our |my )?{_LIST}$"
_NEAR = rf" {_words(3)}{_LIST}$"
_FAR = rf":? {_words(8)}{_LIST}$"
# The rest of the skill's name or list, up to its verb.
_SUBJECT = rf"^[\w.-]{{0,20}}(?:,? {_WORD}){{0,7}}?,? "
_BE = _any(r"is|are|was|were, remains?, stay(?:s|ed), got, been, being")

_NOT = r"(?:\b(?:never|not|cannot|neither|nor|yet to|barely|hardly)|n't)(?!\w)"
# To deny one of these is to claim a success, or to report a result.
_MISHAP = _any(
    r"only, just, los[et], miss\w*, fail\w*, drop\w*, br[eo][ak]\w*, crash\w*, regret\w*, "
    r"looked back, (?:go|went) down, stopped, exceed\w*, breach\w*, leak\w*, slip\w*, "
    r"ha(?:d|ve) an? (?:outage|incident), significant"
)
_DENIES = rf"{_NOT}(?! (?:once |ever )?{_MISHAP})"
_ACQUAINTANCE = _any(
    "experience, background, knowledge, exposure, expertise, familiarity, need, part, say, role, "
    "involvement, hand, idea, clue, chance, opportunity, occasion, reason, training, skills?, "
    "responsibility, understanding, interest, plans?, use, contact, dealings, attempt"
)
_USE = _any(
    r"use[ds]?, using, tr(?:y|ied), touch\w*, adopt\w*, ship\w*, learn\w*, open\w*, install\w*, "
    r"wr[io]t\w+, work\w*, r[au]n, buil[dt], start\w*, beg[aiu]n, d(?:o|id|one), deploy\w*, "
    r"implement\w*, pursu\w+, kn[oe]w, operat\w+, configur\w+, log\w* in(?:to)?, s[ae][we]n?"
)
_THAT = _any(r"it, them, either, both, that(?= *(?:$|[,;]|myself|yet)), any of, one(?= *$)")
_PERSON = _any(
    r"colleagues?, co-?workers?, teammates?, friends?, brother, sister, partners?, wife, husband, "
    r"son, daughter, cousin, father, mother, (?:room|flat|house)mate, neighbou?r, spouse, "
    r"(?:sub)?contractors?, consultan\w+, vendors?, suppliers?, providers?, agency, freelancers?, "
    r"boss, predecessor, successor, competitors?, someone, somebody, others, they, co-?founder, "
    r"rivals?, firm, studio, third party, speaker, guest, interns?, candidates?, cto, mentor, "
    r"people, folks"
)
ROLE = _any(
    r"developers?, devs?, engineers?, programmers?, designers?, researchers?, scientists?, "
    r"analysts?, architects?, managers?, leads?, directors?, specialists?, experts?, dbas?, "
    r"admin(?:istrator)?s?, testers?, writers?, owners?, masters?, consultants?, contractors?, "
    r"sres?, coach, officer, auditors?, recruiters?, gurus?, people, folks"
)
_TEAM = _any("teams?, group, squad, department, crew, unit, division")
_OTHER = _any("another, other, separate, different, dedicated, sister, outside, external, central")
_OTHERS = rf"(?:{_PERSON}|{ROLE}|{_OTHER} {_words(2)}{_TEAM})"
_OWNER = _any("my, our, an?, the, their, his, her, another, two, some")
_ME = _any("i, we, me, mine, my (?:lead|direction|guidance|leadership|supervision)")
_WISHES = _any(
    r"wants?, wanted, wanting, hop(?:e|es|ed|ing), plan(?:s|ning)?, intend\w*, mean(?:t|ing), "
    r"keen, eager, excited, looking, aim(?:s|ing)?, going, (?:'d|would) (?:\w+ )?(?:like|love), "
    r"aspir\w+, about, due, scheduled, preparing, willing, ready, happy, itching, tempted, "
    r"supposed, expect(?:s|ing)?, (?:goal|dream|ambition|step|plan|aim|idea) (?:is|was), "
    r"(?:i|we) (?:had |still )?(?:planned|need), waiting, booked, set, promised, offered, resolved"
)
_GIVES_UP = _any(
    r"rejected, dismissed, ruled out, (?:decided|opted|voted|argued|"
    r"advised)(?: \w+ly)? (?:against|not|out), vetoed, "
    r"turned down, passed (?:on|up), declined, postponed, deferred, shelved, put (?:off|"
    r"on hold), refused, skipped, rejecting, declining, ruling out, (?:arguing|advising) against"
)
_GIVEN_UP = (
    rf"(?:{_GIVES_UP}|"
    + _any(
        r"considered, shortlisted, proposed, suggested, overkill, cancell?ed, scrapped, descoped"
    )
    + ")"
)
# "Too heavy", "more than we needed": said of a thing, it turns the thing down.
_UNFIT = _any(
    r"too (?:heavy\w*|complex|complicated|much|costly|expensive|risky|immature|young|big), "
    r"overkill, unnecessary, unsuitable, impractical, premature, excessive, needless, "
    r"an? (?:poor|bad) (?:fit|match), the wrong \w+, not worth, "
    r"more (?:\w+ )?than (?:we|i|it) (?:need|want|could|was worth)\w*"
)
_CALLED_OFF = _any("cut, dropped, axed, canned, killed, pulled, abandoned, ditched, parked")
_ATTRACTS = _any(
    r"appeals? to, attracts?, intrigues?, interests?, fascinates?, tempts?, excites?, calls? to"
)
_SOME_DAY = _any(
    r"some ?day, one day, next (?:year|month|quarter|spring|summer|autumn|fall|winter|term|up), "
    r"in the future, (?:wish|bucket|to-?do|to-learn|reading|learning) ?list, to-learn"
)

BEFORE = {
    "a denial": (
        rf"{_DENIES}(?: {_WORD}){{0,2}}{_FAR}",
        rf"\b(?:no|zero|little|without|lacks?|lacking) {_words(2)}{_ACQUAINTANCE}.*$",
        _any(
            "no, zero, without, unfamiliar with, new to, lack(?:s|ed)?, except(?: for)?, other than"
        )
        + rf"(?: (?:ever|using|touching|writing|needing|knowing|real|prior|hands-on|"
        rf"formal))*{_NEXT}",
        _any(r"none of, nothing (?:about|of|to do|i), at no (?:point|time|stage), nobody, no one")
        + rf"(?! {_MISHAP}){_FAR}",
        _any(r"gaps?(?=:| (?:is|are|include)), out of scope, weak(?:est)? (?:spot|point|area)")
        + _FAR,
        r"\bnon-$",
        _any(r"stranger to, spared, ignorant (?:of|about), clueless about, innocent of") + _NEAR,
        _any(r"(?:stay|steer|kept|keep|sh[iy])\w* (?:well )?(?:away from|clear of|out of)") + _NEAR,
        rf"\b(?:knows?|knew) (?:next to |almost |very )?(?:nothing|little){_FAR}",
        rf"\b(?:no|without) {_words(3)}(?:such as|like){_NEXT}",
    ),
    "a wish": (
        rf"{_WISHES} (?:\w+ly )?to{_FAR}",
        _any(r"curious, interested in, wish, dream(?:s|ing)? of, to learn(?! (?:how|wh\w+))")
        + _FAR,
        _any("aspiring, future, would-be, wannabe, planned:, hoping for, seeking, open to") + _NEXT,
        rf"(?:{_SOME_DAY}|\bon (?:my|the|our) {_words(1)}(?:list|roadmap|radar)|\bgoals? for).*$",
        rf"(?:\bam|'m|\bcurrently|\bjust|\bstill|\bnow|^) ?(?:\w+ )?(?:learning|studying){_NEAR}",
        _any("signed up, enrolled, registered for, studying for, saving up") + _FAR,
        _any(r"next (?:on|for me|thing|skill|language|challenge), (?:still|left|yet) to") + _FAR,
        _any(
            r"wants?, wanted, ask(?:s|ed) for, requested, (?:job|role|ad|posting) (?:requires|"
            r"lists)"
        )
        + _NEXT,
        _any(
            r"bookmarked, complained about, admired, envied, eyed, eyeing, fancied, "
            r"(?:interviewed|applied) for"
        )
        + _NEAR,
        _any(r"plan(?:s|ning|ned)? on, look(?:s|ing)? forward to, keen on, (?:an|my) eye on")
        + _NEAR,
    ),
    "a thing turned down": (
        rf"(?<!n't ){_GIVES_UP}{_NEAR}",
        _any(
            r"consider(?:ed|ing), look(?:ed|ing) (?:at|into), th(?:ought|inking) (?:about|of), "
            r"debated, entertained, mulled, weighed, shortlisted, (?:talked|talk) (?:about|"
            r"of)(?= \w+ing), toyed with, "
            r"contemplat\w+, discussed(?= \w+ing), flirted with, nearly(?= \w+ed), almost(?= \w+ed)"
        )
        + _NEAR,
        _any("talked about, discussed, thought about, asked about, priced up, costed") + _NEXT,
        _any(r"hear(?:d|ing)?, wonder\w*, daydream\w*") + _FAR,
        _any(r"avoid(?:s|ed|ing)?, resisted, instead of, rather than, as opposed to, unlike")
        + rf"(?: \w+ing| (?:bring|take|use|add|adopt|buy|move|build)(?: in| on| to)?)?{_NEXT}",
        _any(r"cho(?:o?se|sen|osing), picked, selected, prefer\w*, went with, opted for")
        + rf" {_words(6)}over{_NEXT}",
        _any("alternatives? to, similar to, inspired by, competitor (?:to|of), modell?ed on")
        + _NEXT,
        _any(
            r"c[ao]me close to, on the (?:verge|fence), (?:dropped|abandoned) (?:the |our )?plans?"
        )
        + _NEAR,
        rf"\b(?:idea|possibility|prospect|option) of{_NEAR}",
        rf"\b(?:talked|argued) {_words(2)}out of{_NEXT}",
        _any(r"(?:compet|lobbi|campaign|push|fought|warn)\w* (?:back )?against, competed with")
        + _NEAR,
        rf"{_GIVES_UP} (?:an?|the) (?:offer|chance|request|invitation){_FAR}",
    ),
    "a supposition": (
        _any("if, whether, unless, would, might, should, will, perhaps, maybe, could have") + _FAR,
        rf"(?:'ll|'d(?! \w+ed\b)){_FAR}",
        r"^ ?(?:imagine|say (?:we|i|you)|let.s say|assum(?:e|ing)|suppose|supposing|"
        r"hypothetically|in theory|ideally|in an? (?:ideal|"
        r"perfect)|had (?:i|we)|were (?:i|we))\b",
    ),
    "a name": (
        # The line of a paper or a talk, as in "Authors: Julia Lee".
        r"^ ?(?:co-?)?(?:author|speaker|editor|host|guest|supervisor|venue|journal|publisher)s?: ",
    ),
    "another's work": (
        _any(
            r"s[ai]t(?:ting)? (?:next to|beside|near|across|in on|through), watched, "
            r"saw(?= an? ), observed, "
            r"heard"
        )
        + _FAR,
        _any(r"attended, listened to, read(?:ing)? (?:about|up|an? (?:\w+ )?(?:book|article))")
        + _FAR,
        _any("play(?:s|ed)?, sold, sells?, selling, resold, marketed, outsourced, benefited from")
        + _NEAR,
        _any(
            r"marketing (?:copy|material\w*|emails?), (?:sales|ad) copy, press releases?, "
            r"brochures?, job (?:ads?|adverts?|postings?), recruit(?:ed|er|ing) for, "
            r"(?:end[ -])?(?:user|consumer) of, (?:relied|rely|depended) on (?:an?other|others)"
        )
        + _FAR,
        rf"\b(?:left|handed|delegated) {_words(3)}to {_words(2)}{_OTHERS}{_FAR}",
        rf"(?:(?<!team of ){_OTHERS}|\b(?:with|from) (?:the|an?) {_TEAM}),? (?:who|"
        rf"that) (?!{_ME}){_words(5)}$",
        _any(r"mandatory, compulsory, (?:was|were) (?:rated|given|assigned)") + _NEXT,
        _any("received, underwent") + _FAR,
        rf"{_PERSON}'s?{_NEXT}",
        rf"^ ?only (?:{_OWNER}|one) {_words(1)}{_OTHERS}{_FAR}",
        rf"^ ?(?:my|our) (?:{_PERSON}|{ROLE}), (?:who is )?an? $",
        _any(r"copy (?:promoting|about|for), (?:advert|campaign|newsletter)s? (?:about|promoting)")
        + _FAR,
        rf"\b(?:catering|venue|travel|tickets|swag|cvs|resumes|invoices) for{_NEAR}",
        rf"\b(?:leave|left){_NEXT}",
        rf"\b(?:joined|arrived|started)\b.*\bafter{_NEAR}",
        rf"\b(?:hired|paid|asked|got|commissioned|engaged) {_words(3)}{_OTHERS} (?:to|for){_FAR}",
    ),
}
AFTER = {
    "a denial": (
        rf"{_SUBJECT}(?<!who )(?<!that )(?<!which )(?:{_BE}|has|have|had) ?(?:still |all |"
        rf"simply )?{_DENIES}",
        rf"{_SUBJECT}{_BE} (?:\w+ )?"
        + _any(
            "new to, outside, beyond, out of (?:my |our )?(?:scope|reach), a (?:gap|mystery), "
            "foreign, unfamiliar, unknown, a blind spot, a closed book, off the table, absent"
        ),
        rf"{_SUBJECT}{_DENIES} (?:\w+ )?(?:c[ao]me up|made it|happen|featur|appl|materiali|got)",
        rf"{_SUBJECT}(?:plays?|played|forms?|formed|had) no\b",
        rf"{_SUBJECT}(?:something|one|things?|areas?|tools?|languages?) {_words(4)}(?:{_NOT}|"
        rf"{_WISHES})",
        rf"^,? {_words(2)}(?:i|we) ?(?:'ve |have |had |did|do|have)? ?{_DENIES} "
        rf"{_USE}(?: with)? ?(?:$|,)",
        rf"^ ?{_words(1)}[:(] ?(?:none|no(?: experience)? ?(?:$|\))|not yet|never|n/a|planned)",
        r"^-(?:like|style|inspired|free|less|curious)\b",
    ),
    "a wish": (
        rf"{_SUBJECT}{_BE} (?:\w+ )?(?:next|planned|pencill?ed|a (?:goal|dream)|my next|"
        rf"the next)\b",
        rf"{_SUBJECT}on (?:my|the|our) {_words(2)}(?:list|plan|radar|horizon|roadmap|"
        rf"backlog)\b",
        rf"{_SUBJECT}(?:{_SOME_DAY}|(?:will|can|has to|had to) (?:have to )?(?:wait|come))",
        r"^ (?:sounds|seems|looks) (?:fun|interesting|promising|great|like|appealing)",
        rf"^ {_words(3)}{_ATTRACTS} me\b",
        rf"{_SUBJECT}(?:top of my|(?:things?|skills?) to learn)",
    ),
    "a thing turned down": (
        rf"{_SUBJECT}{_BE} (?:\w+ )?{_GIVEN_UP}",
        rf"^ (?:(?!that |which ){_WORD} )?(?:(?:{_BE}|seemed|felt|looked|proved|to be|as) )?"
        rf"(?:far |much |simply |just )?{_UNFIT}",
        # Not "was cut by half", nor "was dropped into place".
        rf"^ {_words(2)}{_BE} {_CALLED_OFF}(?: before| early| for| from (?:the )?"
        r"(?:scope|plan|roadmap|release)| ?$|,)",
        rf"{_SUBJECT}(?:came up|lost (?:out|to)|(?:would|might|could) (?:\w+ )?(?:have|be)\b)",
        rf"{_SUBJECT}(?:on|made) (?:the|our|my) shortlist",
        r"^ (?:out|down) (?:early|as|quickly|for|after|on)\b|^ (?:out|down)$",
        rf"{_SUBJECT}(?:on (?:ice|hold|the back burner)|stalled before|fell through|fizzled)",
    ),
    "another's work": (
        rf"{_SUBJECT}(?:(?!used|adopted|reviewed|approved)\w+ed|built|written|run|done|"
        rf"carried out|looked after|made|"
        rf"set up|kept|taught|drawn) (?:\w+ly |"
        rf"for (?:us|me) )?"
        rf"by (?!{_ME}|my team|our team){_words(3)}(?:{_OTHERS}|{_TEAM}|leadership|it\b)",
        rf"{_SUBJECT}{_BE} (?:\w+ )?the work of (?!{_ME})",
        rf"^ by (?!{_ME}|\w+ing ){_OWNER} {_words(2)}{_OTHERS}",
        rf"{_SUBJECT}(?:{_BE} (?:\w+ly )?(?:left to|outsourced)|belong\w+ to|fell to) (?!{_ME})",
        rf"{_SUBJECT}{_BE} {_words(2)}(?:{_OTHERS}|{_TEAM}|else)'s?\b",
        rf"{_SUBJECT}(?:that |which )?(?:{_OWNER} {_words(1)})?(?:{_PERSON}|{_OTHER} "
        rf"{_TEAM})(?: else)? "
        r"(?:had )?(?:\w+ed|built|wrote|made|ran|runs?|maintain\w*|own\w*|set up)\b",
        rf"{_SUBJECT}(?:after i (?:had )?left|before (?:i (?:joined|arrived)|my time))",
        rf"{_SUBJECT}(?:came|comes?|arrived?) from {_words(2)}{_OTHERS}",
        rf"^ {_words(1)}for (?:us|me)$",
        rf"^ {_words(3)}only (?:(?:by|to) )?(?:{_OWNER}|one) {_words(1)}{_OTHERS}",
        rf"^ {_words(2)}(?:that|which) {_OWNER} {_words(1)}(?:{_PERSON}|{ROLE}|{_WORD} {_TEAM}) "
        r"(?:built|wr[io]tes?|ma[dk]es?|ran|runs?|maintain|own|manag|set up)",
    ),
}
LATER = {
    "a denial": (
        rf"(?<!that had )(?<!who had ){_DENIES} {_words(3)}{_USE} (?:with |on |in |to )?{_THAT}",
        rf"{_DENIES} (?:\w+ )?(?:involved|my (?:\w+ )?(?:job|area|work|doing)|mine|by me|me\b"
        r"|got (?:a?round|to it|past)|happened|took place|materiali[sz]ed|went ahead|"
        r"started ?(?:yet|$)|"
        r"yet ?$)",
        r"\b(?:no (?:part|hand|say|role|involvement) in|nothing to do with|nothing came of)\b",
        r"\b(?:i|my \w+) (?:was |were |am |is )?(?:only|just|merely) "
        r"(?:wrote|did|read|used|watched|consumed|saw|took|looked|handled|made|called|the|an?)\b",
        rf"\b(?:which|that|but|and) (?:i|we) ?{_words(2)}(?:\w*{_NOT}|lack) ?(?:have|know|"
        rf"{_USE})?(?: yet| to)?$",
        r"\b(?:said no|unopened|untouched|unread|untried|in name only|only in theory)\b",
        # Whatever is denied after a "but" may be the skill.
        _any("but, although, though, yet, concluded, decided, reali[sz]ed")
        + rf"[^;]{{0,40}}(?:{_DENIES}|\b(?:nobody|no one|none)\b)",
        rf"\b(?:dream|hope|wish)\w* (?:of|to) \w+ {_THAT}",
        r"\bno access to (?:it|them)\b",
        rf"\bwithout (?:ever|actually|myself) {_USE}|\bfrom (?:afar|a distance|the sidelines)\b",
    ),
    "a thing turned down": (
        rf"\b(?:but|and|then|before) {_words(2)}{_GIVES_UP}(?: to\b| {_THAT}| the (?:idea|plan)|"
        rf",| ?$)",
        rf"(?:{_GIVES_UP}|\b(?:turned|ruled)) (?:it|them|both|the idea)\b",
        rf"\b(?:it|that|idea|plan|proposal|which) {_BE} (?:\w+ )?{_GIVEN_UP}",
        r"\b(?:before (?:picking|choosing|settling|opting|going with)|(?:and|but) (?:we |i )?"
        r"(?:went with|settled for|opted for|(?:stayed|stuck) with))\b(?! it\b)",
        r"\b(?:chose|decided|opted|preferred|voted|agreed) (?:not\b|to (?:stay|stick|keep|wait))",
        r"\bwithout (?:ever )?(?:trial+|tr[iy]|us|adopt|install|test)\w* (?:it|them)\b",
    ),
}

# A clause whose subject is someone else, unless the writer joins in or leads them.
OTHERS_CLAUSE = (
    rf"^ ?(?:when |after |as )?(?:(?:at|in|on) {_words(2)}{_WORD}, )?(?:{_OWNER} "
    rf"{_words(3)}{_OTHERS}"
    rf"|(?:{_OTHER} )?(?:{_PERSON}|{_TEAM}(?= \w+ed\b))|{_OTHER} {_words(2)}{_TEAM}"
    rf"|(?:the|an?|their) {_words(2)}{_WORD} {_TEAM}|our (?!own ){_WORD} {_TEAM})"
    r"(?! (?:with|who|at|of|for|in|and|to|by|turned|\w+ing|\w+ (?:is|was))\b|[,-])"
)
WRITER = _ME
AS_A_RECIPIENT = r"\bas (?:an?|the) (?:candidate|applicant|customer|patient|attendee|spectator)\b"
# Someone else's title has the skill in it: "worked with the tech lead", "hired Java developers".
BEFORE_ANOTHERS_TITLE = (
    _any(
        r"with, alongside, beside, under, by, from, (?:report\w*|handed|went|assistant) to, for, "
        r"hired, hiring, recruit\w*, sourced, placed, interviewed, assisted, supported, shadowed, "
        r"asked, met, thanks to, our, my, their"
    )
    + rf" (?:{_OWNER} )?(?:(?!(?:as|and|to|then)\b){_WORD} ){{0,2}}$"
)
TITLE_END = rf"(?:{ROLE}|{_TEAM}|\b(?:positions|openings|vacancies|candidates|talent)\b)"
LEADS = _any(
    r"led, leads?, leading, managed, ran, headed, founded, joined, built, grew, as, am, was"
)
# A trial is evidence, unless the sentence goes on to say that something else won.
TRIED = _any(r"(?:evaluat|compar|trial|assess|explor|investigat|propos|suggest|pitch)\w*") + _FAR
ANOTHER_WON = _any(
    r"(?:chose|choosing|picked|went with|settl\w+ on|opted for)(?! (?:it|the former))"
    r", (?:stay\w+|stuck) (?:with|on), but (?:we |i )?kept, instead(?! of)"
)
LED_BY_WRITER = _any(
    r"i (?:led|lead|managed?|ran|run|head\w*|built), under (?:me|my), with me, reporting to me"
)
# The skill is the subject of "is" or the like, and what follows says whether it was used.
BEFORE_A_SUBJECT = rf"^ ?(?:(?:the|my) (?:\w+ (?:of|to|with) )?)?{_LIST}$"
DESCRIBED = rf"^(?:,? (?:and |or )?{_WORD}){{0,2}}? (?:is|are|was|were|remains?|has \w+ been)\b"
IN_USE = _any(
    r"main, primary, daily, every, everyday, go-to, favou?rite, strong\w*, speciali?ty, choice, "
    r"focus, core, backbone, bread, job, mine, responsibility, years, first, native, fluent, "
    r"(?:my|our) (?!list)\w+, (?:i|we)(?:'ve)? \w+, \d+, behind, in production, heart, "
    r"(?:is|are|was|were|been) (?:\w+ly |all |now )?(?:\w{2,}ed|built|written|run|set up|kept|"
    r"\w+ing)"
)

_DID = _any(
    r"\w{2,}ed, built, wrote, written, ran, led, made, set, cut, took, drove, grew, kept, taught, "
    r"gave, chose, brought, rebuilt, rewrote, put, won, spent, split, found, drew, oversaw, sped, "
    r"broke, held, did(?! not), shrank, caught, sent, spoke, laid, spread, hid, swept, "
    r"(?:build|write|run|lead|own|use|maintain|manage|design|develop|work|teach|mentor|keep)s?"
)
_I = _any("i, we, he, she, (?:my|our) team")
# The clause starts by telling what its writer did, as a CV's bullet does.
DEED = rf"^\W*(?:[^,]{{1,80}}, )?(?:and )?(?:{_I}(?:'ve| have| has)? )?(?:also |\w+ly )?{_DID}"
OWN_DEED = rf"^ {_words(2)}{_I} {_DID}"
DOUBTS = {
    "a denial": (
        rf"{_DENIES}(?! (?:\w+ )?{_MISHAP})",
        _any(
            r"no(?! (?:\w+ )?(?:downtime|outage|loss|incident|error|dependenc)), none, nothing, "
            r"nobody"
        ),
        _any(r"lack\w*, outside (?:of )?my, beyond m[ey], unfamiliar, ignoran\w+, second-?hand"),
        _any(r"reputation, hearsay, vaguely, forgotten, mystery, alien, eluded, escaped me"),
    ),
    "a wish": (
        _any(r"hop\w+, wish\w*, want\w*, eventually, soon, todo, upcoming, ambition, tempt\w+"),
        _any(r"to (?:try|learn|study|explore|pick up), starting an?, booked, beginner"),
        _SOME_DAY,
    ),
    "a thing turned down": (
        _any(r"suggest\w+, propos\w+, floated, recommend\w+, idea, option, candidate, shortlist"),
        _GIVES_UP,
    ),
    "a supposition": (
        _any("could, would, might, may, should, suppose, guess, probably, apparently"),
    ),
    "another's work": (
        _any(
            r"its own, other people, whoever, every(?:one|body), else, (?:many|most|some|"
            r"other) (?:compan|team|shop)\w+"
        ),
        rf"^ ?(?:\w+ )?(?=\w+s\b){ROLE} (?:\w+ )?{_DID}",
        rf"\b(?:by|through|from|to|(?:sat|sits|lay|rested) with) {_OWNER} "
        rf"{_words(2)}(?:{_PERSON}|{ROLE}|{_TEAM})",
        _any(r"grateful, thanks to, (?:i|we) (?:got|received)"),
    ),
}
# What follows this tells why it was done, and casts no doubt.
PURPOSE = r"\b(?:so(?! far)|because)\b"

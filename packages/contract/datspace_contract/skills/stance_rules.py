"""The wordings by which a sentence has a skill in it and does not claim it, by kind.

Patterns read lower-case English. `BEFORE` reads the skill's clause up to the skill, `AFTER` the
rest of that clause, and `LATER` the rest of the sentence. No repeat holds an unbounded repeat
that could match the same text, so a hostile passage stays cheap.
"""

from datspace_contract.skills.stance_words import (
    ACQUAINTANCE,
    ATTRACTS,
    BE,
    CALLED_OFF,
    DENIES,
    FAR,
    GIVEN_UP,
    GIVES_UP,
    LIST,
    ME,
    MISHAP,
    NEAR,
    NEXT,
    NOT,
    OTHER,
    OTHERS,
    OWNER,
    PERSON,
    ROLE,
    SOME_DAY,
    SUBJECT,
    TEAM,
    THAT,
    UNFIT,
    USE,
    WISHES,
    WORD,
    any_of,
    up_to,
)

BEFORE = {
    "a denial": (
        rf"{DENIES}(?: {WORD}){{0,2}}{FAR}",
        rf"\b(?:no|zero|little|without|lacks?|lacking) {up_to(2)}{ACQUAINTANCE}.*$",
        any_of(
            "no, zero, without, unfamiliar with, new to, lack(?:s|ed)?, except(?: for)?, other than"
        )
        + rf"(?: (?:ever|using|touching|writing|needing|knowing|real|prior|hands-on|"
        rf"formal))*{NEXT}",
        any_of(r"none of, nothing (?:about|of|to do|i), at no (?:point|time|stage), nobody, no one")
        + rf"(?! {MISHAP}){FAR}",
        any_of(r"gaps?(?=:| (?:is|are|include)), out of scope, weak(?:est)? (?:spot|point|area)")
        + FAR,
        r"\bnon-$",
        any_of(r"stranger to, spared, ignorant (?:of|about), clueless about, innocent of") + NEAR,
        any_of(r"(?:stay|steer|kept|keep|sh[iy])\w* (?:well )?(?:away from|clear of|out of)")
        + NEAR,
        rf"\b(?:knows?|knew) (?:next to |almost |very )?(?:nothing|little){FAR}",
        rf"\b(?:no|without) {up_to(3)}(?:such as|like){NEXT}",
    ),
    "a wish": (
        rf"{WISHES} (?:\w+ly )?to{FAR}",
        any_of(r"curious, interested in, wish, dream(?:s|ing)? of, to learn(?! (?:how|wh\w+))")
        + FAR,
        any_of("aspiring, future, would-be, wannabe, planned:, hoping for, seeking, open to")
        + NEXT,
        rf"(?:{SOME_DAY}|\bon (?:my|the|our) {up_to(1)}(?:list|roadmap|radar)|\bgoals? for).*$",
        rf"(?:\bam|'m|\bcurrently|\bjust|\bstill|\bnow|^) ?(?:\w+ )?(?:learning|studying){NEAR}",
        any_of("signed up, enrolled, registered for, studying for, saving up") + FAR,
        any_of(r"next (?:on|for me|thing|skill|language|challenge), (?:still|left|yet) to") + FAR,
        any_of(
            r"wants?, wanted, ask(?:s|ed) for, requested, (?:job|role|ad|posting) (?:requires|"
            r"lists)"
        )
        + NEXT,
        any_of(
            r"bookmarked, complained about, admired, envied, eyed, eyeing, fancied, "
            r"(?:interviewed|applied) for"
        )
        + NEAR,
        any_of(r"plan(?:s|ning|ned)? on, look(?:s|ing)? forward to, keen on, (?:an|my) eye on")
        + NEAR,
    ),
    "a thing turned down": (
        rf"(?<!n't ){GIVES_UP}{NEAR}",
        any_of(
            r"consider(?:ed|ing), look(?:ed|ing) (?:at|into), th(?:ought|inking) (?:about|of), "
            r"debated, entertained, mulled, weighed, shortlisted, (?:talked|talk) (?:about|"
            r"of)(?= \w+ing), toyed with, "
            r"contemplat\w+, discussed(?= \w+ing), flirted with, nearly(?= \w+ed), almost(?= \w+ed)"
        )
        + NEAR,
        any_of("talked about, discussed, thought about, asked about, priced up, costed") + NEXT,
        any_of(r"hear(?:d|ing)?, wonder\w*, daydream\w*") + FAR,
        any_of(r"avoid(?:s|ed|ing)?, resisted, instead of, rather than, as opposed to, unlike")
        + rf"(?: \w+ing| (?:bring|take|use|add|adopt|buy|move|build)(?: in| on| to)?)?{NEXT}",
        any_of(r"cho(?:o?se|sen|osing), picked, selected, prefer\w*, went with, opted for")
        + rf" {up_to(6)}over{NEXT}",
        any_of("alternatives? to, similar to, inspired by, competitor (?:to|of), modell?ed on")
        + NEXT,
        any_of(
            r"c[ao]me close to, on the (?:verge|fence), (?:dropped|abandoned) (?:the |our )?plans?"
        )
        + NEAR,
        rf"\b(?:idea|possibility|prospect|option) of{NEAR}",
        rf"\b(?:talked|argued) {up_to(2)}out of{NEXT}",
        any_of(r"(?:compet|lobbi|campaign|push|fought|warn)\w* (?:back )?against, competed with")
        + NEAR,
        rf"{GIVES_UP} (?:an?|the) (?:offer|chance|request|invitation){FAR}",
    ),
    "a supposition": (
        any_of("if, whether, unless, would, might, should, will, perhaps, maybe, could have") + FAR,
        rf"(?:'ll|'d(?! \w+ed\b)){FAR}",
        r"^ ?(?:imagine|say (?:we|i|you)|let.s say|assum(?:e|ing)|suppose|supposing|"
        r"hypothetically|in theory|ideally|in an? (?:ideal|"
        r"perfect)|had (?:i|we)|were (?:i|we))\b",
    ),
    "a name": (
        # The line of a paper or a talk, as in "Authors: Julia Lee".
        r"^ ?(?:co-?)?(?:author|speaker|editor|host|guest|supervisor|venue|journal|publisher)s?: ",
    ),
    "another's work": (
        any_of(
            r"s[ai]t(?:ting)? (?:next to|beside|near|across|in on|through), watched, "
            r"saw(?= an? ), observed, "
            r"heard"
        )
        + FAR,
        any_of(r"attended, listened to, read(?:ing)? (?:about|up|an? (?:\w+ )?(?:book|article))")
        + FAR,
        any_of("play(?:s|ed)?, sold, sells?, selling, resold, marketed, outsourced, benefited from")
        + NEAR,
        any_of(
            r"marketing (?:copy|material\w*|emails?), (?:sales|ad) copy, press releases?, "
            r"brochures?, job (?:ads?|adverts?|postings?), recruit(?:ed|er|ing) for, "
            r"(?:end[ -])?(?:user|consumer) of, (?:relied|rely|depended) on (?:an?other|others)"
        )
        + FAR,
        rf"\b(?:left|handed|delegated) {up_to(3)}to {up_to(2)}{OTHERS}{FAR}",
        rf"(?:(?<!team of ){OTHERS}|\b(?:with|from) (?:the|an?) {TEAM}),? (?:who|"
        rf"that) (?!{ME}){up_to(5)}$",
        any_of(r"mandatory, compulsory, (?:was|were) (?:rated|given|assigned)") + NEXT,
        any_of("received, underwent") + FAR,
        rf"{PERSON}'s?{NEXT}",
        rf"^ ?only (?:{OWNER}|one) {up_to(1)}{OTHERS}{FAR}",
        rf"^ ?(?:my|our) (?:{PERSON}|{ROLE}), (?:who is )?an? $",
        any_of(
            r"copy (?:promoting|about|for), (?:advert|campaign|newsletter)s? (?:about|promoting)"
        )
        + FAR,
        rf"\b(?:catering|venue|travel|tickets|swag|cvs|resumes|invoices) for{NEAR}",
        rf"\b(?:leave|left){NEXT}",
        rf"\b(?:joined|arrived|started)\b.*\bafter{NEAR}",
        rf"\b(?:hired|paid|asked|got|commissioned|engaged) {up_to(3)}{OTHERS} (?:to|for){FAR}",
    ),
}
AFTER = {
    "a denial": (
        rf"{SUBJECT}(?<!who )(?<!that )(?<!which )(?:{BE}|has|have|had) ?(?:still |all |"
        rf"simply )?{DENIES}",
        rf"{SUBJECT}{BE} (?:\w+ )?"
        + any_of(
            "new to, outside, beyond, out of (?:my |our )?(?:scope|reach), a (?:gap|mystery), "
            "foreign, unfamiliar, unknown, a blind spot, a closed book, off the table, absent"
        ),
        rf"{SUBJECT}{DENIES} (?:\w+ )?(?:c[ao]me up|made it|happen|featur|appl|materiali|got)",
        rf"{SUBJECT}(?:plays?|played|forms?|formed|had) no\b",
        rf"{SUBJECT}(?:something|one|things?|areas?|tools?|languages?) {up_to(4)}(?:{NOT}|"
        rf"{WISHES})",
        rf"^,? {up_to(2)}(?:i|we) ?(?:'ve |have |had |did|do|have)? ?{DENIES} "
        rf"{USE}(?: with)? ?(?:$|,)",
        rf"^ ?{up_to(1)}[:(] ?(?:none|no(?: experience)? ?(?:$|\))|not yet|never|n/a|planned)",
        r"^-(?:like|style|inspired|free|less|curious)\b",
    ),
    "a wish": (
        rf"{SUBJECT}{BE} (?:\w+ )?(?:next|planned|pencill?ed|a (?:goal|dream)|my next|"
        rf"the next)\b",
        rf"{SUBJECT}on (?:my|the|our) {up_to(2)}(?:list|plan|radar|horizon|roadmap|"
        rf"backlog)\b",
        rf"{SUBJECT}(?:{SOME_DAY}|(?:will|can|has to|had to) (?:have to )?(?:wait|come))",
        r"^ (?:sounds|seems|looks) (?:fun|interesting|promising|great|like|appealing)",
        rf"^ {up_to(3)}{ATTRACTS} me\b",
        rf"{SUBJECT}(?:top of my|(?:things?|skills?) to learn)",
    ),
    "a thing turned down": (
        rf"{SUBJECT}{BE} (?:\w+ )?{GIVEN_UP}",
        rf"^ (?:(?!that |which ){WORD} )?(?:(?:{BE}|seemed|felt|looked|proved|to be|as) )?"
        rf"(?:far |much |simply |just )?{UNFIT}",
        # Not "was cut by half", nor "was dropped into place".
        rf"^ {up_to(2)}{BE} {CALLED_OFF}(?: before| early| for| from (?:the )?"
        r"(?:scope|plan|roadmap|release)| ?$|,)",
        rf"{SUBJECT}(?:came up|lost (?:out|to)|(?:would|might|could) (?:\w+ )?(?:have|be)\b)",
        rf"{SUBJECT}(?:on|made) (?:the|our|my) shortlist",
        r"^ (?:out|down) (?:early|as|quickly|for|after|on)\b|^ (?:out|down)$",
        rf"{SUBJECT}(?:on (?:ice|hold|the back burner)|stalled before|fell through|fizzled)",
    ),
    "another's work": (
        rf"{SUBJECT}(?:(?!used|adopted|reviewed|approved)\w+ed|built|written|run|done|"
        rf"carried out|looked after|made|"
        rf"set up|kept|taught|drawn) (?:\w+ly |"
        rf"for (?:us|me) )?"
        rf"by (?!{ME}|my team|our team){up_to(3)}(?:{OTHERS}|{TEAM}|leadership|it\b)",
        rf"{SUBJECT}{BE} (?:\w+ )?the work of (?!{ME})",
        rf"^ by (?!{ME}|\w+ing ){OWNER} {up_to(2)}{OTHERS}",
        rf"{SUBJECT}(?:{BE} (?:\w+ly )?(?:left to|outsourced)|belong\w+ to|fell to) (?!{ME})",
        rf"{SUBJECT}{BE} {up_to(2)}(?:{OTHERS}|{TEAM}|else)'s?\b",
        rf"{SUBJECT}(?:that |which )?(?:{OWNER} {up_to(1)})?(?:{PERSON}|{OTHER} "
        rf"{TEAM})(?: else)? "
        r"(?:had )?(?:\w+ed|built|wrote|made|ran|runs?|maintain\w*|own\w*|set up)\b",
        rf"{SUBJECT}(?:after i (?:had )?left|before (?:i (?:joined|arrived)|my time))",
        rf"{SUBJECT}(?:came|comes?|arrived?) from {up_to(2)}{OTHERS}",
        rf"^ {up_to(1)}for (?:us|me)$",
        rf"^ {up_to(3)}only (?:(?:by|to) )?(?:{OWNER}|one) {up_to(1)}{OTHERS}",
        rf"^ {up_to(2)}(?:that|which) {OWNER} {up_to(1)}(?:{PERSON}|{ROLE}|{WORD} {TEAM}) "
        r"(?:built|wr[io]tes?|ma[dk]es?|ran|runs?|maintain|own|manag|set up)",
    ),
}
LATER = {
    "a denial": (
        rf"(?<!that had )(?<!who had ){DENIES} {up_to(3)}{USE} (?:with |on |in |to )?{THAT}",
        rf"{DENIES} (?:\w+ )?(?:involved|my (?:\w+ )?(?:job|area|work|doing)|mine|by me|me\b"
        r"|got (?:a?round|to it|past)|happened|took place|materiali[sz]ed|went ahead|"
        r"started ?(?:yet|$)|"
        r"yet ?$)",
        r"\b(?:no (?:part|hand|say|role|involvement) in|nothing to do with|nothing came of)\b",
        r"\b(?:i|my \w+) (?:was |were |am |is )?(?:only|just|merely) "
        r"(?:wrote|did|read|used|watched|consumed|saw|took|looked|handled|made|called|the|an?)\b",
        rf"\b(?:which|that|but|and) (?:i|we) ?{up_to(2)}(?:\w*{NOT}|lack) ?(?:have|know|"
        rf"{USE})?(?: yet| to)?$",
        r"\b(?:said no|unopened|untouched|unread|untried|in name only|only in theory)\b",
        # Whatever is denied after a "but" may be the skill.
        any_of("but, although, though, yet, concluded, decided, reali[sz]ed")
        + rf"[^;]{{0,40}}(?:{DENIES}|\b(?:nobody|no one|none)\b)",
        rf"\b(?:dream|hope|wish)\w* (?:of|to) \w+ {THAT}",
        r"\bno access to (?:it|them)\b",
        rf"\bwithout (?:ever|actually|myself) {USE}|\bfrom (?:afar|a distance|the sidelines)\b",
    ),
    "a thing turned down": (
        rf"\b(?:but|and|then|before) {up_to(2)}{GIVES_UP}(?: to\b| {THAT}| the (?:idea|plan)|"
        rf",| ?$)",
        rf"(?:{GIVES_UP}|\b(?:turned|ruled)) (?:it|them|both|the idea)\b",
        rf"\b(?:it|that|idea|plan|proposal|which) {BE} (?:\w+ )?{GIVEN_UP}",
        r"\b(?:before (?:picking|choosing|settling|opting|going with)|(?:and|but) (?:we |i )?"
        r"(?:went with|settled for|opted for|(?:stayed|stuck) with))\b(?! it\b)",
        r"\b(?:chose|decided|opted|preferred|voted|agreed) (?:not\b|to (?:stay|stick|keep|wait))",
        r"\bwithout (?:ever )?(?:trial+|tr[iy]|us|adopt|install|test)\w* (?:it|them)\b",
    ),
}

# A clause whose subject is someone else, unless the writer joins in or leads them.
OTHERS_CLAUSE = (
    rf"^ ?(?:when |after |as )?(?:(?:at|in|on) {up_to(2)}{WORD}, )?(?:{OWNER} "
    rf"{up_to(3)}{OTHERS}"
    rf"|(?:{OTHER} )?(?:{PERSON}|{TEAM}(?= \w+ed\b))|{OTHER} {up_to(2)}{TEAM}"
    rf"|(?:the|an?|their) {up_to(2)}{WORD} {TEAM}|our (?!own ){WORD} {TEAM})"
    r"(?! (?:with|who|at|of|for|in|and|to|by|turned|\w+ing|\w+ (?:is|was))\b|[,-])"
)
WRITER = ME
AS_A_RECIPIENT = r"\bas (?:an?|the) (?:candidate|applicant|customer|patient|attendee|spectator)\b"
# Someone else's title has the skill in it: "worked with the tech lead", "hired Java developers".
BEFORE_ANOTHERS_TITLE = (
    any_of(
        r"with, alongside, beside, under, by, from, (?:report\w*|handed|went|assistant) to, for, "
        r"hired, hiring, recruit\w*, sourced, placed, interviewed, assisted, supported, shadowed, "
        r"asked, met, thanks to, our, my, their"
    )
    + rf" (?:{OWNER} )?(?:(?!(?:as|and|to|then)\b){WORD} ){{0,2}}$"
)
TITLE_END = rf"(?:{ROLE}|{TEAM}|\b(?:positions|openings|vacancies|candidates|talent)\b)"
LEADS = any_of(
    r"led, leads?, leading, managed, ran, headed, founded, joined, built, grew, as, am, was"
)
# A trial is evidence, unless the sentence goes on to say that something else won.
TRIED = any_of(r"(?:evaluat|compar|trial|assess|explor|investigat|propos|suggest|pitch)\w*") + FAR
ANOTHER_WON = any_of(
    r"(?:chose|choosing|picked|went with|settl\w+ on|opted for)(?! (?:it|the former))"
    r", (?:stay\w+|stuck) (?:with|on), but (?:we |i )?kept, instead(?! of)"
)
LED_BY_WRITER = any_of(
    r"i (?:led|lead|managed?|ran|run|head\w*|built), under (?:me|my), with me, reporting to me"
)
# The skill is the subject of "is" or the like, and what follows says whether it was used.
BEFORE_A_SUBJECT = rf"^ ?(?:(?:the|my) (?:\w+ (?:of|to|with) )?)?{LIST}$"
DESCRIBED = rf"^(?:,? (?:and |or )?{WORD}){{0,2}}? (?:is|are|was|were|remains?|has \w+ been)\b"
IN_USE = any_of(
    r"main, primary, daily, every, everyday, go-to, favou?rite, strong\w*, speciali?ty, choice, "
    r"focus, core, backbone, bread, job, mine, responsibility, years, first, native, fluent, "
    r"(?:my|our) (?!list)\w+, (?:i|we)(?:'ve)? \w+, \d+, behind, in production, heart, "
    r"(?:is|are|was|were|been) (?:\w+ly |all |now )?(?:\w{2,}ed|built|written|run|set up|kept|"
    r"\w+ing)"
)

_DID = any_of(
    r"\w{2,}ed, built, wrote, written, ran, led, made, set, cut, took, drove, grew, kept, taught, "
    r"gave, chose, brought, rebuilt, rewrote, put, won, spent, split, found, drew, oversaw, sped, "
    r"broke, held, did(?! not), shrank, caught, sent, spoke, laid, spread, hid, swept, "
    r"(?:build|write|run|lead|own|use|maintain|manage|design|develop|work|teach|mentor|keep)s?"
)
_I = any_of("i, we, he, she, (?:my|our) team")
# The clause starts by telling what its writer did, as a CV's bullet does.
DEED = rf"^\W*(?:[^,]{{1,80}}, )?(?:and )?(?:{_I}(?:'ve| have| has)? )?(?:also |\w+ly )?{_DID}"
OWN_DEED = rf"^ {up_to(2)}{_I} {_DID}"
DOUBTS = {
    "a denial": (
        rf"{DENIES}(?! (?:\w+ )?{MISHAP})",
        any_of(
            r"no(?! (?:\w+ )?(?:downtime|outage|loss|incident|error|dependenc)), none, nothing, "
            r"nobody"
        ),
        any_of(r"lack\w*, outside (?:of )?my, beyond m[ey], unfamiliar, ignoran\w+, second-?hand"),
        any_of(r"reputation, hearsay, vaguely, forgotten, mystery, alien, eluded, escaped me"),
    ),
    "a wish": (
        any_of(r"hop\w+, wish\w*, want\w*, eventually, soon, todo, upcoming, ambition, tempt\w+"),
        any_of(r"to (?:try|learn|study|explore|pick up), starting an?, booked, beginner"),
        SOME_DAY,
    ),
    "a thing turned down": (
        any_of(r"suggest\w+, propos\w+, floated, recommend\w+, idea, option, candidate, shortlist"),
        GIVES_UP,
    ),
    "a supposition": (
        any_of("could, would, might, may, should, suppose, guess, probably, apparently"),
    ),
    "another's work": (
        any_of(
            r"its own, other people, whoever, every(?:one|body), else, (?:many|most|some|"
            r"other) (?:compan|team|shop)\w+"
        ),
        rf"^ ?(?:\w+ )?(?=\w+s\b){ROLE} (?:\w+ )?{_DID}",
        rf"\b(?:by|through|from|to|(?:sat|sits|lay|rested) with) {OWNER} "
        rf"{up_to(2)}(?:{PERSON}|{ROLE}|{TEAM})",
        any_of(r"grateful, thanks to, (?:i|we) (?:got|received)"),
    ),
}
# What follows this tells why it was done, and casts no doubt.
PURPOSE = r"\b(?:so(?! far)|because)\b"

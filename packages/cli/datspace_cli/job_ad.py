"""Finds the requirements in the text of a job ad, by rules of thumb for English."""

import re
import sqlite3
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import closing, nullcontext
from functools import partial
from pathlib import Path

from datspace_cli.failure import Misuse
from datspace_cli.terminal import one_line
from datspace_contract.search.everyday import reads_as_name
from datspace_contract.search.names import opening_name
from datspace_contract.skills import wrapping
from datspace_contract.skills.parts import Lookup, Piece, pieces_of
from datspace_contract.skills.requirements import read_requirement
from datspace_contract.skills.tools import LONGEST_SKILL
from datspace_site.skills.skill_graph import graph_with

MOST_BYTES, MOST_REQUIREMENTS = 100_000, 150
_OTHER_FORMATS = {
    "a PDF": (b"%PDF",),
    "a word processor's file": (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf"),
    "a web page": (b"<!DOCTYPE", b"<!doctype", b"<html"),
}
_BULLET = re.compile(r"(?:[-*+–—]\s|[•·▪◦●○■►✓✔\uf0b7]|\d\d?[.)]\s)\s*")
_WANTED = re.compile(
    r"(?i)requirement|qualification|skills|experience|must.have|nice.to.have|bonus points|preferred"
    r"|desirable|essential|looking for|about you\b|who you are"
    r"|you.{0,6} (?:bring|have|need)|profile"
)
_DUTIES = re.compile(r"(?i)responsibilit|duties|\brole\b|\bjob\b|you.{0,9} do|stack|day.to.day")
_SKIPPED = re.compile(
    r"(?i)benefit|perks|we offer|you.{0,6} get|in it for|compensation|salary|^about\b|who we are"
    r"|^why\b|^our (?:company|mission|values|story|culture)|equal|diversity|privacy notice|legal"
    r"|to apply|(?:interview|hiring|application) process|^location|^life at"
)
_HEADING_OPENING = re.compile(r"(?i)(?:about|why|what|who|how to|life at|our|we|equal)\b")
_HEADING_WORDS = frozenset(
    """
    additional and application basic be benefits bonus bring compensation day description desirable
    desired diversity duties essential experience for have haves hiring inclusion interview job key
    legal ll location looking main minimum must need nice notice perks points preferred privacy
    process profile qualifications required requirements responsibilities role salary skills stack
    tech technical the to will you your
    """.split()  # noqa: SIM905
)
_SMALL_PRINT = re.compile(
    r"(?i)equal.opportunit|regard(?:less)? (?:to|of) (?:race|age|gender)|reasonable accommodation"
    r"|privacy (?:policy|notice)|your (?:personal data|application)|we offer|salary|401\(?k"
    r"|paid (?:time|leave|holiday)|(?:health|dental) insurance|(?:learning|training) budget"
    r"|(?:right|authori[sz]ed) to work|visa sponsor"
)
# Outside the requirements, only a sentence that speaks of the candidate has any.
_OF_THE_CANDIDATE = re.compile(
    r"(?i)\b(?:you|your|candidate|looking for|seeking|experience|must|required|a plus|our stack)\b"
)
_LONGEST_HEADING, _LONGEST_UNKNOWN, _MOST_NARROWING = 7, 6, 1


def read_ad(path: str) -> str:
    name = "The piped text" if path == "-" else one_line(path)
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise Misuse(f"{name} cannot be read: {error.strerror}.") from None
    for kind, openings in _OTHER_FORMATS.items():
        if data.startswith(openings):
            raise Misuse(f"{name} is {kind}. Copy the ad's text into a plain text file.")
    if len(data) > MOST_BYTES:
        raise Misuse(f"{name} is over {MOST_BYTES // 1000} KB. Give the text of one ad.")
    text = data.decode("utf-8-sig", "replace")
    if "\ufffd" in text or "\0" in text:
        raise Misuse(f"{name} is not UTF-8 text. Save it as UTF-8.")
    return text


def requirements_in(ad: str) -> list[str]:
    """In the ad's order and words, each once."""
    found: dict[object, str] = {}
    with closing(sqlite3.connect(":memory:")) as db:
        db.deserialize(graph_with({}, {}).database)
        lookup = partial(opening_name, db)
        for sentence, is_item in _sentences(ad):
            for text in _asked_in(sentence, is_item, lookup):
                asked = read_requirement(text, lookup)
                needs = frozenset(frozenset(part[1:] for part in need) for need in asked.needs)
                if asked.years or needs not in found:
                    found[needs] = text
    if not found:
        raise Misuse("No requirements were found in the ad. Name them: datspace skills A,B")
    if len(found) > MOST_REQUIREMENTS:
        raise Misuse(f"The text has over {MOST_REQUIREMENTS} requirements. Give one ad.")
    return list(found.values())


def _sentences(ad: str) -> Iterator[tuple[str, bool]]:
    """Those that may ask for something, and whether each is an item of a list of requirements."""
    section = None
    for line, is_bullet in _lines(ad):
        label, colon, rest = line.partition(":")
        here: re.Pattern[str] | None
        is_short = len(label.split()) <= _LONGEST_HEADING and not label.endswith(".")
        if is_short and not is_bullet and (kind := _section_of(label, is_marked=bool(colon))):
            if not rest:
                section = kind
                continue
            # As in "Location: Berlin", which says nothing of the lines that follow.
            here, text = kind, rest
        else:
            here, text = section, line
        if here is _SKIPPED:
            continue
        for sentence in re.split(r"(?<!e\.g\.)(?<!i\.e\.)(?<=[.!?;]) (?=[A-Z\d])", text.strip()):
            is_item = here is _WANTED or (is_bullet and here is None)
            is_asking = is_item or here is _DUTIES or _OF_THE_CANDIDATE.search(sentence)
            if is_asking and not _SMALL_PRINT.search(sentence):
                yield sentence.rstrip(".;, "), is_item and not sentence.endswith(":")


def _section_of(heading: str, *, is_marked: bool) -> re.Pattern[str] | None:
    """With no colon or markup, "Your experience" is a heading, but "Kafka experience" is not."""
    words = re.findall(r"\w+", heading.lower())
    if not (is_marked or _HEADING_OPENING.match(heading) or _HEADING_WORDS.issuperset(words)):
        return None
    return next((kind for kind in (_WANTED, _DUTIES, _SKIPPED) if kind.search(heading)), None)


def _lines(ad: str) -> list[tuple[str, bool]]:
    """Without markup, with wrapped lines joined, and whether each had a bullet."""
    lines: list[tuple[str, bool]] = []
    for raw in unicodedata.normalize("NFKC", ad).splitlines():
        shown = "".join(c for c in " ".join(raw.split()) if c.isprintable() or c == "\uf0b7")
        bullet = _BULLET.match(shown)
        text = re.sub(
            r"^#+ |\*+|`|__|https?://\S+|\S+@\S+", "", shown[bullet.end() if bullet else 0 :]
        )
        if re.fullmatch(r"#+ .*|\*\*[^*]*\*\*", shown):
            text = f"{text.rstrip(':')}:"
        before, had_bullet = lines[-1] if lines else ("", False)
        is_open = re.search(r"(?:,|\b(?:and|or|of|with|in|as|the|to))$", before[-5:])
        if text and before and not bullet and (is_open or (text[0].islower() and " " in text)):
            lines[-1] = f"{before} {text}", had_bullet
        else:
            lines.append((text.strip(), bool(bullet)))
    return [line for line in lines if line[0]]


def _asked_in(sentence: str, is_item: bool, lookup: Lookup) -> Iterator[str]:
    """A short item as it is. Of any other sentence, the skills that it names."""
    if is_item and len(sentence) <= LONGEST_SKILL:
        parts = read_requirement(sentence, lookup).parts
        is_known = any(part.names for part in parts)
        is_plain = sum(len(part.words) for part in parts) <= _MOST_NARROWING
        if parts and (is_plain if is_known else len(sentence.split()) <= _LONGEST_UNKNOWN):
            yield sentence
            return
    starts = [found.start() for found in re.finditer(wrapping.YEARS, sentence)]
    for start, end in zip([0, *starts], [*starts, None], strict=True):
        years = re.match(wrapping.YEARS, clause := sentence[start:end])
        for number, run in enumerate(_runs_of_names(clause, lookup)):
            prefix = f"{years[0]} of " if years and not number else ""
            is_choice = re.search(r"\bor\b|/", run) and len(prefix + run) <= LONGEST_SKILL
            for text in [run] if is_choice else re.split(r",? (?:and|or) |, ", run):
                yield (prefix + text)[:LONGEST_SKILL]


def _runs_of_names(clause: str, lookup: Lookup) -> Iterator[str]:
    """Each list of names, such as "Go, Rust or C++"."""
    run, joint, at = "", "", 0
    for piece in pieces_of(clause, lookup):
        at = max(clause.find(piece.written, at), at)
        if _is_skill(piece, clause, at):
            joint += piece.gap
            if run and not re.fullmatch(r",? (?:and/or |and |or )?| ?/ ?", joint):
                yield run
                run = ""
            run, joint = (run + joint if run else "") + piece.written, ""
        else:
            joint += piece.gap + piece.written
        at += len(piece.written)
    if run:
        yield run


def _is_skill(piece: Piece, clause: str, at: int) -> bool:
    if not piece.name or piece.is_in(wrapping.AFTER_A_NAME) or piece.is_in(wrapping.VERBS):
        return False
    capitals = piece.name.capitals
    return not capitals or reads_as_name(clause, at, at + len(piece.written), capitals)

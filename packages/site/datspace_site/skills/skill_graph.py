"""The graph of skills: the rows of the files in `graph/`, and an owner's, joined and linked."""

import sqlite3
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import chain
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, ConfigDict, with_config
from typing_extensions import TypedDict

from datspace_contract.content.site import Spelling as Written
from datspace_contract.search import names
from datspace_contract.search.wording import Spelling, singular, spelling_of
from datspace_contract.search.words import FILLER, STOP_WORDS, is_unspaced
from datspace_site.search.stems import stems_of
from datspace_site.skills.phrases import Phrase, Phrases, check_phrase, phrase_of, words_of

FOLDER = Path(__file__).parent / "graph"
# In a wider family, such as the languages, two members have little to do with each other.
_LARGEST_FAMILY = 30
# A word that this many skills have is a word of working life.
_SEVERAL = 5
# The graph's phrases have these, and so does any story of one's life.
_PLAIN = FILLER.union(
    spelling_of(
        "my our me we wrote write written read made took gave got had went saw met played told "
        "spent one two three four five six ten first last every each day week weekend month year "
        "morning night time home house party lunch story across around back long small "
        "after before over while up out off new old great"
    )
)
PhraseText = Annotated[str, AfterValidator(check_phrase)]


@with_config(ConfigDict(extra="forbid"))
class Row(TypedDict, total=False):
    aliases: list[Written]
    asked_as: list[Written]
    implies: list[Written]
    related: list[Written]
    shown_by: list[PhraseText]
    signs: list[PhraseText]
    everyday: list[Written]
    unless: list[Written]


def _check_spellings(rows: dict[str, Row]) -> dict[str, Row]:
    for label, row in rows.items():
        spellings = [label, *row.get("aliases", ())]
        if any(len(spelling_of(name)) > names.LONGEST_NAME for name in spellings):
            raise ValueError(f"{label}: a name may have at most {names.LONGEST_NAME} words")
        if not set(row.get("everyday", ())) <= set(spellings):
            raise ValueError(f"{label}: each of everyday must be its name or one of its aliases")
    return rows


Rows = list[tuple[str, Row]]
GraphFile = Annotated[dict[Written, Row], AfterValidator(_check_spellings)]


@dataclass(eq=False)
class Skill:
    label: str
    rows: list[Row]
    # Each with its capitals, if it is an everyday word too.
    spellings: dict[Spelling, str | None]
    implies: list["Skill"] = field(default_factory=list)
    related: list["Skill"] = field(default_factory=list)
    # Those whose family it is.
    members: list["Skill"] = field(default_factory=list)

    @cached_property
    def implied(self) -> list["Skill"]:
        """In any number of steps, the nearest first."""
        found = [self]
        for skill in found:
            found += [other for other in skill.implies if other not in found]
        return found[1:]

    @cached_property
    def unless(self) -> list[str]:
        return [w for row in self.rows for each in row.get("unless", []) for w in spelling_of(each)]

    def has_other_sense(self, spelling: Spelling) -> bool:
        """Whether it is a product, and this one word is also a person, a title or the like."""
        if spelling[1:] or self.label.islower():
            return False
        is_guarded = self.unless and spelling == spelling_of(self.label)
        return bool(is_guarded or self.spellings.get(spelling))

    def near(self) -> list[list["Skill"]]:
        """Its neighbours, the nearest first: the related, its siblings and its own family."""
        family = self.implies[0].members if self.implies else []
        return [self.related, *map(_if_small, (family, self.members))]


class Graph:
    def __init__(self, rows: Rows) -> None:
        self.by_spelling: dict[Spelling, Skill] = {}
        for label, row in rows:
            self._add(label, row)
        self.skills = list(dict.fromkeys(self.by_spelling.values()))
        for skill in self.skills:
            self._link(skill)

    def named(self, name: str) -> Skill | None:
        return self.by_spelling.get(spelling_of(name))

    @cached_property
    def by_first_word(self) -> dict[str, list[Spelling]]:
        found = defaultdict(list)
        for spelling in self.by_spelling:
            found[spelling[0]].append(spelling)
        return found

    @cached_property
    def unspaced_first_words(self) -> list[str]:
        return list(filter(is_unspaced, self.by_first_word))

    @cached_property
    def working_words(self) -> set[str]:
        """The words that several skills have in their names or phrases, each in the singular."""
        counts = Counter[str]()
        for skill in self.skills:
            phrases = (row.get("shown_by", []) + row.get("signs", []) for row in skill.rows)
            words = set(map(singular, words_of(" ".join(chain(*phrases)))))
            counts.update(words.union(*skill.spellings))
        return {word for word, count in counts.items() if count >= _SEVERAL} - STOP_WORDS - _PLAIN

    def phrases_ending_in(self, stems: Iterable[str]) -> dict[Skill, Phrases]:
        """So that a small text is not tried against every phrase."""
        found: dict[Skill, Phrases] = defaultdict(lambda: Phrases([], []))
        every = dict.fromkeys(each for stem in stems for each in self._by_last_stem.get(stem, ()))
        for skill, phrase, is_sign in every:
            (found[skill].signs if is_sign else found[skill].shown_by).append(phrase)
        return found

    @cached_property
    def _by_last_stem(self) -> dict[str, list[tuple[Skill, Phrase, bool]]]:
        texts = [
            (skill, text, is_sign)
            for skill in self.skills
            for row in skill.rows
            for is_sign in (False, True)
            for text in (row.get("signs", []) if is_sign else row.get("shown_by", []))
        ]
        stems = stems_of(words_of(" ".join(text for _, text, _ in texts)))
        found = defaultdict(list)
        for skill, text, is_sign in texts:
            phrase = phrase_of(text, stems)
            for stem in phrase[-1].stems:
                found[stem].append((skill, phrase, is_sign))
        return found

    @cached_property
    def database(self) -> bytes:
        """A catalog that has only the table of names."""
        rows: dict[str, tuple[str | None, ...]] = {}
        for skill in self.skills:
            for name in (name for row in skill.rows for name in row.get("asked_as", ())):
                _add_name(rows, spelling_of(name), skill.label, name if name.istitle() else None)
        for spelling, skill in self.by_spelling.items():
            _add_name(rows, spelling, skill.label, skill.spellings[spelling])
        with closing(sqlite3.connect(":memory:")) as db:
            # Many rows of a catalog are just over half of the usual page.
            db.execute("PRAGMA page_size = 16384")
            db.execute(names.SCHEMA)
            values = ((spelling, *rows[spelling]) for spelling in sorted(rows))
            db.executemany("INSERT INTO names VALUES (?, ?, ?)", values)
            db.commit()
            return db.serialize()

    def _add(self, label: str, row: Row) -> None:
        """Rows that share a spelling are one skill, under the first one's name."""
        spellings: dict[Spelling, str | None] = {
            spelling_of(name): name if name in row.get("everyday", ()) else None
            for name in (label, *row.get("aliases", ()))
        }
        known = list(dict.fromkeys(filter(None, map(self.by_spelling.get, spellings))))
        for other in known:
            spellings |= {each: own or spellings.get(each) for each, own in other.spellings.items()}
        rows = [*(each for other in known for each in other.rows), row]
        skill = Skill(known[0].label if known else label, rows, spellings)
        self.by_spelling.update(dict.fromkeys(spellings, skill))

    def _link(self, skill: Skill) -> None:
        def others(given: Iterable[str]) -> list[Skill]:
            return [
                each for each in dict.fromkeys(map(self.named, given)) if each and each != skill
            ]

        skill.implies = others(name for row in skill.rows for name in row.get("implies", ()))
        for family in skill.implies[:1]:
            family.members.append(skill)
        for other in others(name for row in skill.rows for name in row.get("related", ())):
            skill.related.append(other)
            other.related.append(skill)


def _add_name(
    rows: dict[str, tuple[str | None, ...]], spelling: Spelling, *name: str | None
) -> None:
    for length in range(1, len(spelling)):
        rows.setdefault(" ".join(spelling[:length]), (None, None))
    rows[" ".join(spelling)] = name


def _if_small(family: list[Skill]) -> list[Skill]:
    return family if len(family) <= _LARGEST_FAMILY else []


@cache
def built_in_rows() -> Rows:
    files = (tomllib.loads(path.read_text("utf-8")) for path in sorted(FOLDER.glob("*.toml")))
    return [row for rows in files for row in rows.items()]


@cache
def _built_in() -> Graph:
    return Graph(built_in_rows())


def graph_with(own: Mapping[str, Row], aliases: Mapping[str, list[str]]) -> Graph:
    """`own` is content/skills.toml, and `aliases` the table in site.toml."""
    rows = [*own.items(), *((name, Row(aliases=others)) for name, others in aliases.items())]
    if not rows:
        return _built_in()
    # What an owner's row points to is a skill, though it has no row.
    targets = [
        name for row in own.values() for name in row.get("implies", []) + row.get("related", [])
    ]
    return Graph([*built_in_rows(), *rows, *((name, Row()) for name in targets)])

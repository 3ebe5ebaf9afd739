"""Judges every sighting of a skill, and writes what `check_skills` answers from."""

import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice, product
from operator import attrgetter

from pydantic_core import to_json

from datspace_contract.content.entry import Entry
from datspace_contract.content.post import POST
from datspace_contract.content.work import WORK
from datspace_contract.cv.sections import JOB
from datspace_contract.search.names import Name
from datspace_contract.skills.evidence import SCHEMA, Judged
from datspace_contract.skills.findings import MOST_MENTIONS, MOST_RELATED
from datspace_contract.skills.records import Record
from datspace_contract.skills.sources import Hit, Line, Rank, Sources
from datspace_site.search.text import Occurrences, Passages
from datspace_site.skills.sightings import Sightings
from datspace_site.skills.skill_graph import Graph, Skill

# A skill keeps this many passages of each rank, and of one entry.
_KEPT_OF_A_RANK, _KEPT_OF_AN_ENTRY = 24, 4
# Posts are read newest first, and older ones add nothing to a skill that has this many hits.
_JUDGED_IN_POSTS = 50
_MOST_IN_INVENTORY = 300
_SHORTEST_TITLE = 3
_MOST_WORDINGS = 20


def search_terms(sightings: Sightings) -> Occurrences:
    """For search: where each skill is written, and where what implies it is."""
    terms: Occurrences = defaultdict(list)
    for place, every in sightings.at.items():
        keys = [Name(one.skill.label).key for one in every if one.is_named]
        implied = {other for one in every for other in one.skill.implied}
        implied |= {one.skill for one in every if not one.is_named}
        for key in keys + [Name(skill.label).implied_key for skill in implied]:
            terms[key] += [place] * sightings.text.weights.get(place, 1)
    return dict(sorted(terms.items()))


def write_wordings(db: sqlite3.Connection, sightings: Sightings) -> None:
    """For the search page to mark: the words that stand for each of `search_terms`."""
    written: dict[tuple[Skill, bool], set[str]] = defaultdict(set)
    for place, every in sightings.at.items():
        for skill, span, is_named in every:
            written[skill, is_named].add(sightings.wording(place).text[slice(*span)])
    rows: list[tuple[str, str]] = []
    for (skill, is_named), wordings in written.items():
        keys = [Name(skill.label).key if is_named else Name(skill.label).implied_key]
        keys += [Name(other.label).implied_key for other in skill.implied]
        rows += product(keys, sorted(sorted(wordings), key=len)[:_MOST_WORDINGS])
    db.executemany("INSERT OR IGNORE INTO search_wordings VALUES (?, ?)", sorted(rows))


def jobs_of_works(
    graph: Graph, entries: Iterable[Entry], records: Sequence[Record]
) -> dict[str, list[int]]:
    """The jobs that name each work or project, by its key."""
    works = [(entry.id, entry.title) for entry in entries if entry.kind == WORK.name]
    works += [(str(at), each.title) for at, each in enumerate(records) if each.kind == "project"]
    jobs = {at: ". ".join(each.sentences) for at, each in enumerate(records) if each.kind == JOB}
    found = {}
    for key, title in works:
        name = re.split(r": | [-–—] | \(", title)[0]
        # A work called "Kafka" or "Search" is not what a job means by that word.
        if len(name) >= _SHORTEST_TITLE and not graph.named(name):
            named = rf"(?<=[^.] ){re.escape(name)}(?![\w-])"
            found[key] = [
                at for at, text in jobs.items() if name in text and re.search(named, text)
            ]
    return {key: numbers for key, numbers in found.items() if numbers}


def write_skills(
    db: sqlite3.Connection, graph: Graph, sources: Sources, entries: Sightings, listed: list[str]
) -> dict[str, list[str]]:
    """Adds the table `skills`, and gives the inventory."""
    judge = _Judge(sources)
    judge.read(Sightings(graph, _passages(sources.lines)), first_place=-len(sources.lines))
    judge.read(entries, first_place=0)
    hits = {skill: judge.best(skill) for skill in judge.hits}
    # The best shown first, which is the order of the inventory and of a skill's neighbours.
    hits = dict(sorted(hits.items(), key=lambda each: (each[1][0].rank, -len(each[1]))))
    claimed = _listed_as(graph, listed)
    related = _related(hits)
    db.execute(SCHEMA)
    for skill in dict.fromkeys([*hits, *judge.mentions, *claimed, *related]):
        mentions = list(judge.mentions.get(skill, ()))[:MOST_MENTIONS]
        judged = Judged(hits.get(skill, []), mentions, claimed.get(skill), related.get(skill, []))
        db.execute("INSERT INTO skills VALUES (?, ?)", (skill.label, to_json(judged).decode()))
    named = [skill for skill, every in hits.items() if any(hit.is_named for hit in every)]
    inventory = {
        "named": [skill.label for skill in named],
        "implied": [skill.label for skill in hits if skill not in named],
        "listed": [
            name for name in dict.fromkeys(listed) if name and graph.named(name) not in hits
        ],
    }
    return {grade: labels[:_MOST_IN_INVENTORY] for grade, labels in inventory.items()}


class _Judge:
    def __init__(self, sources: Sources) -> None:
        self._sources = sources
        self.hits: dict[Skill, dict[int, Hit]] = defaultdict(dict)
        # The ids of the entries that only mention a skill, and the sources that disclaim it.
        self.mentions: dict[Skill, dict[str, None]] = defaultdict(dict)
        self._in_posts = Counter[Skill]()
        self._disclaimed: set[tuple[Skill, str]] = set()

    def read(self, sightings: Sightings, first_place: int) -> None:
        # Labels last: the tag of a post on why one has never used Scala is no evidence of it.
        for is_label, at in sorted((at in sightings.text.labels, at) for at in sightings.at):
            place, wording = first_place + at, sightings.wording(at)
            source = self._sources.at(place)
            is_post = source.kind == POST.name
            for one in sorted(sightings.at[at], key=lambda one: not one.is_named):
                skill, span, is_named = one
                there = self.hits.get(skill, {}).get(place)
                is_settled = there and not there.via
                is_settled = is_settled or (is_post and self._in_posts[skill] > _JUDGED_IN_POSTS)
                if is_settled or (is_label and (skill, source.key) in self._disclaimed):
                    continue
                if source.only_mentions or not self._sources.claims(place, wording, span):
                    if is_named:
                        self.mentions[skill][source.id] = None
                        self._disclaimed.add((skill, source.key))
                    continue
                if sightings.is_in_doubt(at, one):
                    self.mentions[skill][source.id] = None
                    continue
                hit = self._sources.hit(place, wording.text[slice(*span)].lower())
                self.hits[skill][place] = hit._replace(is_named=is_named)
                self._in_posts[skill] += is_post and is_named
                implied = hit._replace(is_named=False, via=skill.label)
                for other in skill.implied:
                    self.hits[other].setdefault(place, implied)

    def best(self, skill: Skill) -> list[Hit]:
        every = list(self.hits[skill].values())
        every.sort(key=lambda hit: (hit.rank, not hit.is_named, self._sources.is_label(hit.place)))
        kept: list[Hit] = []
        for rank, hits in groupby(_few_of_each_source(every), attrgetter("rank")):
            # Years count every job, and the last use is the newest entry's.
            of_rank = list(hits)
            newest = max(of_rank, key=lambda hit: hit.date or "")
            chosen = list(islice(of_rank, None if rank <= Rank.LABEL_OF_A_JOB else _KEPT_OF_A_RANK))
            kept += chosen + [newest] * (newest not in chosen)
        return kept


def _few_of_each_source(hits: Iterable[Hit]) -> Iterator[Hit]:
    counts = Counter[str]()
    for hit in hits:
        counts[hit.source] += 1
        if counts[hit.source] <= _KEPT_OF_AN_ENTRY:
            yield hit


def _passages(lines: Iterable[Line]) -> Passages:
    text = Passages()
    for line in lines:
        text.add(line.text, is_label=line.is_label)
    return text


def _listed_as(graph: Graph, listed: list[str]) -> dict[Skill, str]:
    sightings = Sightings(graph, _passages(Line(0, label, True) for label in listed))
    own = [one.skill for every in sightings.at.values() for one in every if one.is_named]
    implied = {other: skill.label for skill in reversed(own) for other in skill.implied}
    return implied | {skill: skill.label for skill in own}


def _related(hits: dict[Skill, list[Hit]]) -> dict[Skill, list[str]]:
    """For each skill with no evidence, the nearest that have some."""
    near: dict[Skill, dict[str, None]] = defaultdict(dict)
    for ring in zip(*map(Skill.near, hits), strict=True):
        for shown, neighbours in zip(hits, ring, strict=True):
            for skill in neighbours:
                near[skill][shown.label] = None
    return {skill: [*labels][:MOST_RELATED] for skill, labels in near.items() if skill not in hits}

"""Writes the catalog: the entries, the search index and what the content shows of each skill."""

import sqlite3
from collections.abc import Mapping, Sequence

from pydantic_core import to_json

from datspace_contract.content import catalog_file
from datspace_contract.content.bundle import Bundle
from datspace_contract.content.entry import Entry, Kind
from datspace_contract.content.work import WORK
from datspace_contract.content.work_tools import Edge, Graph, Node
from datspace_contract.hosting.hosts import BANDS
from datspace_contract.search.index import Index
from datspace_contract.skills.records import listed_in, records_of
from datspace_contract.skills.sources import Sources
from datspace_site.search.text import Document, Text
from datspace_site.search.writer import write_index
from datspace_site.skills.sightings import Sightings
from datspace_site.skills.skill_graph import Row, graph_with
from datspace_site.skills.writer import jobs_of_works, search_terms, write_skills, write_wordings

_MOST_TAGS = 100


def write_catalog(
    db: sqlite3.Connection,
    entries: Sequence[Entry],
    bundle: Bundle,
    kinds: Mapping[str, Kind],
    own_skills: Mapping[str, Row],
) -> None:
    graph = graph_with(own_skills, bundle.site.aliases)
    db.deserialize(graph.database)
    catalog_file.write_entries(db, entries, kinds)
    listed = {row: entry for row, entry in enumerate(entries, 1) if not entry.is_unlisted}
    text = Text(
        Document(row, entry.title, entry.summary, entry.tags, entry.text, entry.date)
        for row, entry in listed.items()
    )
    sightings = Sightings(graph, text)
    write_index(db, text, search_terms(sightings))
    write_wordings(db, sightings)

    records = records_of(bundle.profile, bundle.cv_dates)
    jobs_of = jobs_of_works(graph, listed.values(), records)
    sources = Sources(Index(db), records, jobs_of)
    inventory = write_skills(db, graph, sources, sightings, listed_in(bundle.profile))
    tags = catalog_file.count_tags(db, "true", [], _MOST_TAGS)
    inventory["tags"] = [tag for tag in tags if not graph.named(tag)]

    prepared = {"graph": _dial_graph(entries, bundle), "jobs_of": jobs_of, "inventory": inventory}
    db.execute("CREATE TABLE prepared (name TEXT PRIMARY KEY, json TEXT)")
    values = ((name, to_json(value).decode()) for name, value in prepared.items())
    db.executemany("INSERT INTO prepared VALUES (?, ?)", values)
    db.commit()


def _dial_graph(entries: Sequence[Entry], bundle: Bundle) -> Graph:
    site = bundle.site
    domains = [site.label(band) for band in BANDS if band in site.bands]
    nodes = [Node(id=domain, kind="domain", label=domain) for domain in domains]
    edges = []
    for work in entries:
        if work.kind != WORK.name or work.is_unlisted:
            continue
        nodes.append(Node(id=work.slug, kind="work", label=work.title))
        home = work.fields["domain"]
        facets = [label for label in map(site.label, work.fields["facets"]) if label != home]
        for kind, to in [("lives-on", home), *(("facet", label) for label in facets)]:
            edges.append(Edge.model_validate({"from": work.slug, "to": to, "kind": kind}))
    return Graph(nodes=nodes, edges=edges)

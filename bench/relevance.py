"""Ranking against plain BM25, on test collections in the SMART format (CISI, Medline, CACM).

`COLLECTIONS` names a folder with `NAME.ALL`, `NAME.QRY` and `NAME.REL` for each.
"""

import math
import os
import re
import sqlite3
from collections import defaultdict
from pathlib import Path
from statistics import mean

from datspace_contract.search.index import Index
from datspace_contract.search.ranking import Ranking
from datspace_contract.search.words import STOP_WORDS
from datspace_site.search.text import Document, Text
from datspace_site.search.writer import write_index
from datspace_site.skills.sightings import Sightings
from datspace_site.skills.skill_graph import graph_with
from datspace_site.skills.writer import search_terms

LONGEST_QUERY = 200


def records(path):
    """By number, each with its title (T) and text (W)."""
    found = {}
    for record in re.split(r"(?m)^\.I +", path.read_text("latin-1"))[1:]:
        number, *parts = re.split(r"(?m)^\.([A-Z]) *$", record)
        fields = {
            name: " ".join(text.split()) for name, text in zip(parts[::2], parts[1::2], strict=True)
        }
        found[int(number)] = (fields.get("T", ""), fields.get("W", ""))
    return found


def collection(path):
    """The documents, and each judged query, cut to the tool's limit, with its right answers."""
    relevant = defaultdict(set)
    for line in path.with_suffix(".REL").read_text().splitlines():
        query, document = line.split()[:2]
        relevant[int(query)].add(int(document))
    queries = records(path.with_suffix(".QRY"))
    cases = [(cut(" ".join(queries[n]).strip()), right) for n, right in relevant.items()]
    return records(path), cases


def cut(query):
    return f"{query} "[: LONGEST_QUERY + 1].rpartition(" ")[0]


def plain_bm25(documents):
    """FTS5's own, with Porter's stemmer, over any of the query's words but the stop words."""
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE plain USING fts5(text, tokenize = 'porter unicode61')")
    rows = [(number, " ".join(fields)) for number, fields in documents.items()]
    db.executemany("INSERT INTO plain (rowid, text) VALUES (?, ?)", rows)

    def search(query):
        words = [
            f'"{word}"' for word in re.findall(r"\w+", query.lower()) if word not in STOP_WORDS
        ]
        found = db.execute("SELECT rowid FROM plain(?) ORDER BY rank", [" OR ".join(words)])
        return [number for (number,) in found]

    return search


def ours(documents):
    db = sqlite3.connect(":memory:")
    graph = graph_with({}, {})
    db.deserialize(graph.database)
    text = Text(Document(n, title, "", [], text) for n, (title, text) in documents.items())
    write_index(db, text, search_terms(Sightings(graph, text)))
    index = Index(db)
    return lambda query: [index.rows[each] for each in Ranking(index, query).documents]


def ndcg_at_10(ranked, right):
    gains = [1 / math.log2(place + 2) for place in range(10)]
    found = sum(gain for gain, each in zip(gains, ranked, strict=False) if each in right)
    return found / sum(gains[: len(right)])


def relevance(_folder):
    if "COLLECTIONS" not in os.environ:
        yield "skipped", "COLLECTIONS names no folder of test collections"
        return
    for path in sorted(Path(os.environ["COLLECTIONS"]).glob("*.ALL")):
        documents, cases = collection(path)
        plain, search = plain_bm25(documents), ours(documents)
        before = mean(ndcg_at_10(plain(query), right) for query, right in cases)
        after = mean(ndcg_at_10(search(query), right) for query, right in cases)
        unanswered = sum(not search(query) for query, _ in cases)
        yield (
            f"{path.stem}, {len(cases)} queries",
            f"nDCG@10 {after:.3f}, BM25 {before:.3f}, {after / before - 1:+.1%}; "
            f"{unanswered} unanswered",
        )

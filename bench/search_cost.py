"""What indexing and searching cost on CPython, with made-up entries of 5 KB."""

import random
import time
from datetime import date
from pathlib import Path
from statistics import median
from types import SimpleNamespace

from large import BYTES_EACH, Author

from datspace_contract.search.tools import SEARCH
from datspace_contract.search.words import FILLER
from datspace_contract.skills.tools import CHECK_SKILLS
from datspace_site.loading.content import load
from datspace_site.skills.skill_graph import built_in_rows
from support.searchable import catalog_of, entry

ROOT = Path(__file__).parents[1]
PAIRS = ROOT / "tests/unit/site/skills/pairs.tsv"
REAL_SKILLS = (
    "Python, Go, Java, Rust, TypeScript, React, Kubernetes, Docker, Terraform, AWS, PostgreSQL, "
    "Kafka, Redis, GraphQL, CI/CD, machine learning, mentoring, observability, accessibility, "
    "Swift, Kotlin, SQL, Linux, security, microservices, Spark, Django, Figma, hiring, Scala"
)


def entries(count, author):
    """Plain text, which is more to index than as many bytes of Markdown."""
    for number in range(count):
        text = ". ".join(author.phrase(8, 24) for _ in range(70))[:BYTES_EACH]
        id = f"{'post' if number % 5 else 'work'}:entry-{number}"
        yield entry(id, text, title=author.phrase(3, 7), summary=author.phrase(10, 20))


def technical_entries(count):
    """Of sentences as a CV has them, nearly each of which names or shows a skill."""
    lines = PAIRS.read_text("utf-8").splitlines()
    sentences = [line.split("\t")[2] for line in lines if line.startswith(("yes", "no"))]
    chance = random.Random(1)
    for number in range(count):
        text = " ".join(chance.sample(sentences, 70))[:BYTES_EACH]
        yield entry(f"{'post' if number % 5 else 'work'}:entry-{number}", text)


def costs(catalog, tool, calls):
    """Milliseconds of CPU for each call, from its arguments to its JSON.

    The calls take turns, and each is given its least time, so that a busy spell misleads no ratio.
    """
    source = SimpleNamespace(catalog=catalog, origin="https://example.com", today=date.today())

    def cost(arguments):
        start = time.process_time()
        tool.run(source, tool.input(**arguments)).model_dump_json()
        return (time.process_time() - start) * 1000

    rounds = [[cost(arguments) for arguments in calls] for _ in range(7)]
    return [min(times) for times in zip(*rounds, strict=True)]


def costly_queries(words, chance):
    common = [word for word in words if word not in FILLER][:60]
    yield "thes ofs tos ands ins bes its thats withs fors ons ass ors bys thi ans?"
    yield " ".join(words[:60])
    yield " ".join(sorted(FILLER, key=len))
    yield " ".join(common)
    yield "".join(map(chr, range(0x4E00, 0x4E00 + 200)))
    yield "\ufdfa" * 200
    yield "a" * 200
    yield " ".join(name for _, row in built_in_rows() for name in row.get("everyday", ()))
    for _ in range(20):
        starts = [chance.choice(common)[: chance.randint(3, 5)] for _ in range(3)]
        typos = [f"{chance.choice(common)}e" for _ in range(3)]
        yield " ".join(starts)
        yield " ".join(typos + chance.sample(common, 30))
        yield " ".join(starts + chance.sample(words[200:2000], 30))


def search_cost(_folder):
    default = load(ROOT).network.catalog
    titles = [each.title for each in default.entries()]
    usual = median(costs(default, SEARCH, [{"query": title} for title in titles]))
    yield f"a search, {len(titles)} entries", f"{usual:.2f} ms"

    author = Author()
    words, chance = author.vocabulary, author.random
    content = list(entries(1000, author))
    start = time.process_time()
    catalog = catalog_of(*content)
    yield "writing 1,000 entries", f"{time.process_time() - start:.2f} s"

    ordinary = [{"query": " ".join(chance.sample(words[100:2000], 2))} for _ in range(30)]
    costly = [{"query": query[:200], "limit": 20} for query in costly_queries(words, chance)]
    times = costs(catalog, SEARCH, ordinary + costly)
    usual, most = median(times[: len(ordinary)]), max(times)
    yield "a search of two words", f"{usual:.2f} ms"
    yield "the costliest search", f"{most:.2f} ms, {most / usual:.1f} times as much"

    common = [word for word in words if word not in FILLER]
    phrases = [" ".join(chance.sample(common[:20], 4)) for _ in range(30)]
    lists = (common[100:103], common[:30], phrases)
    three, *thirty = costs(catalog, CHECK_SKILLS, [{"skills": each} for each in lists])
    yield "three skills; the costliest 30", f"{three:.1f} ms; {max(thirty):.1f} ms"

    content = list(technical_entries(1000))
    start = time.process_time()
    catalog = catalog_of(*content)
    yield "writing 1,000 entries of technical prose", f"{time.process_time() - start:.2f} s"
    (real,) = costs(catalog, CHECK_SKILLS, [{"skills": REAL_SKILLS.split(", ")}])
    yield "thirty real skills in them", f"{real:.1f} ms"

    size = len(catalog_of(*entries(4000, author)).db.serialize())
    yield "the catalog of 20 MB of text", f"{size / 2**20:.1f} MiB"

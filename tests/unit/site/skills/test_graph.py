"""The form of the built-in graph, and an owner's rows."""

from collections import defaultdict
from datetime import date
from graphlib import TopologicalSorter
from types import SimpleNamespace

import pytest
from pydantic import TypeAdapter

from datspace_cli.project.starter import write_starter
from datspace_contract.search.wording import spelling_of
from datspace_contract.skills.tools import CHECK_SKILLS, SkillsQuery
from datspace_site.loading.content import load
from datspace_site.loading.reading import ContentError
from datspace_site.skills.skill_graph import GraphFile, built_in_rows, graph_with

GRAPH = graph_with({}, {})


def test_each_row_is_valid():
    assert len(TypeAdapter(GraphFile).validate_python(dict(built_in_rows()))) > 3000


def test_no_spelling_is_in_two_rows():
    rows = defaultdict(list)
    for label, row in built_in_rows():
        for spelling in set(map(spelling_of, [label, *row.get("aliases", [])])):
            rows[spelling].append(label)
    assert {spelling: labels for spelling, labels in rows.items() if len(labels) > 1} == {}


def test_each_reference_is_known_and_nothing_implies_itself():
    rows = [row for _, row in built_in_rows()]
    names = [name for row in rows for name in row.get("implies", []) + row.get("related", [])]
    assert [name for name in names if not GRAPH.named(name)] == []
    TopologicalSorter({skill: skill.implies for skill in GRAPH.skills}).prepare()


@pytest.fixture
def project(tmp_path):
    write_starter(tmp_path / "project", "example", None, ["io"])
    return tmp_path / "project"


def test_an_owners_rows_join_the_graph_and_a_draft_shows_nothing(project):
    (project / "content/skills.toml").write_text(
        '"TIG welding" = { aliases = ["GTAW"], implies = ["welding"], related = ["brazing"] }\n'
        'joinery = { shown_by = ["cut ... dovetail|tenon"] }\n'
        'k8s = { aliases = ["Kates"] }\n'
    )
    posts = project / "content/posts"
    posts.mkdir(exist_ok=True)
    front = "---\ntitle: Shop\ndate: 2020-01-01\n"
    text = "I did GTAW on frames. I cut the dovetails. I ran Kates."
    (posts / "shop.md").write_text(f"{front}---\n{text}\n")
    (posts / "soon.md").write_text(f"{front}draft: true\n---\nI did brazing.\n")
    source = SimpleNamespace(catalog=load(project).network.catalog, today=date(2026, 1, 1))
    query = SkillsQuery(skills=["TIG welding", "welding", "joinery", "Kubernetes", "brazing"])
    matches = [each.match for each in CHECK_SKILLS.run(source, query).skills]
    assert matches == ["named", "implied", "implied", "named", "related"]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ('welding = { alias = ["GTAW"] }', "welding.alias"),
        ('welding = { implies = "metalwork" }', "welding.implies"),
        ('welding = { shown_by = ["..."] }', "must have a word"),
        ('welding = { everyday = ["Weld"] }', "everyday must be"),
        ('"a b c d e f g h i" = {}', "words"),
        ("TIG welding = {}", "line 1"),
    ],
)
def test_a_mistake_in_an_owners_row_is_named(project, row, cause):
    (project / "content/skills.toml").write_text(row)
    with pytest.raises(ContentError, match=f"skills.toml.*{cause}"):
        load(project)

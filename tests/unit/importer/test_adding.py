"""Several sources in one project."""

import json
import re
import subprocess
import sys
import tomllib

import pytest

from datspace_importer.adding.history import History
from datspace_importer.intake.sites import is_site
from datspace_site.loading.content import load
from support.calls import json_call
from support.command import edit
from support.linkedin import EXPORT, zipped
from support.memory_app import MemoryNetwork

POST = "---\ntitle: {}\ndate: {}\n---\n{}"
SITE = {
    "hugo.toml": 'title = "Old notes"',
    "content/projects/kite.md": "---\ntitle: Kite\n---\nIt flies.",
    "content/blog/hello.md": POST.format("Hello", "2020-01-01", "## Part\nHi."),
}
RESUME = {
    "basics": {"name": "Inês Marão", "label": "Builder", "location": {"city": "Porto"}},
    "work": [
        {"company": "quay", "position": "Staff engineer", "startDate": "2021-03-08"},
        {"name": "Mill", "position": "Cook", "startDate": "2018", "endDate": "2019"},
    ],
    "skills": [{"name": "Code", "keywords": ["python"]}],
}


@pytest.fixture
def export(move):
    return zipped(move.old.parent / "export.zip", EXPORT)


def bring(move, *paths):
    move.report = move.datspace("import", *paths, "--json").json
    return load(move.project)


def settings(move):
    return tomllib.loads((move.project / "content/site.toml").read_text())


@pytest.mark.parametrize("has_resume", [True, False])
@pytest.mark.parametrize("step", [1, -1])
@pytest.mark.parametrize("at_once", [True, False])
def test_in_any_order(move, export, has_resume, step, at_once):
    move.write(SITE | ({"resume.json": json.dumps(RESUME)} if has_resume else {}))
    paths = [move.old, export][::step]
    for command in [paths] if at_once else [[path] for path in paths]:
        content = bring(move, *command)
    cv = content.bundle.profile
    assert (cv.basics.name, settings(move)["name"]) == ("Inês Marão", "Old notes")
    jobs = [job.position.lower() for job in cv.work]
    assert jobs == ["staff engineer", *["cook"] * has_resume, "intern"]
    assert cv.work[0].highlights == ["Cut waits by 40%", "Led five; hired two"]
    assert sorted(w.lower() for s in cv.skills for w in s.keywords) == ["c", "c++", "python"]
    assert [work.slug for work in content.works] == ["kite"]
    assert content.cases[0].mustContain == ["Inês Marão"]
    before = move.snapshot()
    for command in (paths, paths[::-1]):
        bring(move, *command)
        assert move.snapshot() == before


def test_the_cases_pass_after_each_source(move, export):
    move.write(SITE)
    for path in (move.old, export):
        content = bring(move, path)
        with MemoryNetwork(content.network) as network:
            network.deploy()
            for case in content.cases:
                assert not case.fault_in(json_call(network, case.tool, case.input).json())


def test_the_owners_edits_to_the_cv_stay_until_force(move, export):
    bring(move, export)
    path = move.project / "content/profile.json"
    cv = json.loads(path.read_bytes())
    del cv["work"][1], cv["basics"]["location"], cv["skills"][0]["keywords"][0], cv["awards"]
    cv["work"][0] |= {"position": "Chief", "endDate": "2024"}
    cv["basics"]["name"] = "Nês"
    path.write_text(mine := json.dumps(cv))
    bring(move, export)
    assert path.read_text() == mine and move.noted("content/profile.json:0", "Intern")
    work = bring(move, export, "--force").bundle.profile.work
    assert [job.position for job in work] == ["Staff Engineer", "Intern"]


def test_a_json_resume_alone_goes_into_the_owners_resume_json(move):
    content = move.project / "content"
    (content / "profile.json").unlink()
    (content / "resume.json").write_text('{"basics": {"name": "Mine"}}')
    move.write({"cv.json": json.dumps(RESUME)})
    cv = bring(move, move.old / "cv.json").bundle.profile
    assert (cv.basics.name, cv.basics.label, len(cv.work)) == ("Mine", "Builder", 2)
    assert not (content / "profile.json").exists()


@pytest.mark.parametrize("change", ["edit", "move", "delete"])
def test_an_entry_that_the_owner_changed_does_not_stop_a_new_one(move, change):
    move.write(SITE)
    bring(move, move.old)
    hello = move.project / "content/posts/hello.md"
    edit(hello, "## Part", "Mine")
    if change == "move":
        hello.rename(move.project / "content/stations/hi.md")
    elif change == "delete":
        hello.unlink()
    move({"content/blog/new.md": POST.format("New", "2021-01-01", "[Hi](/blog/hello/#part)")})
    assert move.report["written"] == ["content/posts/new.md"]
    target = {"edit": "/posts/hello", "move": "/s/hi", "delete": "/"}[change]
    assert move.entry("posts/new")[1] == f"[Hi]({target})"


DRAFT = {"content/blog/leaving.md": "---\ntitle: Leaving\ndraft: true\n---\nIn May."}
WITH_PHONE = RESUME | {"basics": RESUME["basics"] | {"phone": "+351 912 345 678"}}


def test_what_was_deleted_stays_deleted_in_a_fresh_clone(move):
    move(SITE | DRAFT | {"resume.json": json.dumps(WITH_PHONE)})
    content = move.project / "content"
    for name in ("hello", "leaving"):
        (content / f"posts/{name}.md").unlink()
    cv = json.loads((content / "profile.json").read_bytes())
    del cv["work"][1], cv["basics"]["phone"], cv["basics"]["label"]
    (content / "profile.json").write_text(json.dumps(cv))
    move.clone()
    edited = POST.format("Hello", "2020-01-01", "Edited since.")
    move.write({"content/blog/hello.md": edited, "content/blog/new.md": POST.format("N", 2021, "")})
    bring(move, move.old)
    assert move.report["written"] == ["content/posts/new.md"]
    assert all(move.noted(f"content/posts/{n}.md:0", "stays deleted") for n in ("hello", "leaving"))
    bring(move, move.old, "--force")
    assert move.entry("posts/hello")[1] == "Edited since."


def test_the_committed_record_confirms_no_guess_at_a_draft_or_a_phone_number(move):
    move(SITE | DRAFT | {"resume.json": json.dumps(WITH_PHONE)})
    guesses = [
        ("post", "leaving", "/blog/leaving/", "Leaving"),
        ("basics", "phone", WITH_PHONE["basics"]["phone"]),
    ]
    assert all(History(move.project).had(*guess) for guess in guesses)
    clone = move.clone()
    assert not any(History(clone).had(*guess) for guess in guesses)
    hashes = (clone / "content/.imported").read_text().split()
    assert hashes and all(re.fullmatch("[0-9a-f]{16}", each) for each in hashes)
    built = b"".join(move.snapshot(move.built).values())
    assert not any(each.encode() in built for each in hashes)


@pytest.mark.parametrize("mark", ["date: 2999-01-01", "date: 2020-01-01\nunlisted: true"])
def test_the_committed_record_confirms_no_guess_at_a_scheduled_or_unlisted_post(move, mark):
    move(SITE | {"content/blog/leaving.md": f"---\ntitle: Leaving\n{mark}\n---\nIn May."})
    (move.project / "content/posts/leaving.md").unlink()
    guess = ("post", "leaving", "/blog/leaving/", "Leaving")
    assert History(move.project).had(*guess)
    assert not History(move.clone()).had(*guess)
    bring(move, move.old)
    assert move.report["written"] == []


def test_a_field_that_the_source_left_blank_comes_once_it_is_filled(move):
    for summary in ("", "Soups."):
        job = RESUME["work"][1] | {"summary": summary}
        move.write({"cv.json": json.dumps(RESUME | {"work": [job]})})
        cv = bring(move, move.old / "cv.json").bundle.profile
    assert cv.work[0].summary == "Soups."


def test_a_job_marked_private_is_not_merged(move, export):
    bring(move, export)
    job = RESUME["work"][0] | {"private": True, "location": "Hush"}
    move.write({"cv.json": json.dumps(RESUME | {"work": [job]})})
    refused = move.datspace("import", move.old / "cv.json")
    assert refused.code == 1 and "work.0.private" in refused.err


def test_two_blogs_each_keep_their_hello(move):
    other = move.old.parent / "other"
    (other / "blog").mkdir(parents=True)
    (other / "blog/hello.md").write_text(POST.format("Hello again", "2023-05-05", "Other."))
    move.write(SITE)
    bring(move, move.old, other)
    move({})
    assert [move.entry(f"posts/{n}")[1][-3:] for n in ("hello", "blog-hello")] == ["Hi.", "er."]
    bring(move, other)
    assert move.report["written"] == []


def test_the_order_of_one_commands_paths_makes_no_difference(move, export):
    move.write({"cv.json": json.dumps(RESUME)})
    assert bring(move, export, move.old / "cv.json").bundle.profile.basics.label == "Builder"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (SITE, True),
        ({"hello.md": POST.format("Hello", "2020-01-01", "")}, True),
        (
            {"README.md": "# Tool", "config.toml": "a = 1", "docs/a.md": POST, "SKILL.md": POST},
            False,
        ),
    ],
)
def test_a_repository_may_be_a_site(move, files, expected):
    move.write(files | {".git/HEAD": ""})
    assert is_site(move.old) == expected


def test_two_imports_at_once(move, export):
    move.write(SITE | {"resume.json": json.dumps(RESUME)})
    command = [sys.executable, "-m", "datspace_cli", "import"]
    running = [subprocess.Popen([*command, path]) for path in (move.old, export)]
    assert [process.wait(60) for process in running] == [0, 0]
    assert len(load(move.project).bundle.profile.work) == 3

import shutil

import pytest

from datspace_site.loading.content import load
from datspace_site.loading.reading import ContentError
from support.example import ROOT

STATION = "content/stations/bellows.md"


@pytest.fixture
def root(tmp_path):
    shutil.copytree(ROOT / "content", tmp_path / "content")
    return tmp_path


def edit(root, name, old, new):
    text = (root / name).read_text()
    assert old in text
    (root / name).write_text(text.replace(old, new, 1))


def problems(root):
    with pytest.raises(ContentError) as caught:
        load(root)
    return caught.value.problems


@pytest.mark.parametrize(
    "resave",
    [
        lambda raw: raw.replace(b"\n", b"\r\n"),
        lambda raw: b"\xef\xbb\xbf" + raw,
        lambda raw: raw.rstrip(),
        lambda raw: b"\n" + raw + b"\n\n",
    ],
    ids=["crlf", "bom", "no final newline", "blank lines"],
)
def test_files_as_editors_save_them_load_like_clean_ones(root, resave):
    clean = load(root)
    for path in (root / "content").rglob("*.*"):
        path.write_bytes(resave(path.read_bytes()))
    (root / "content/stations/.DS_Store").write_bytes(b"\0")
    (root / "content/stations/bellows.md~").write_text("a backup")
    again = load(root)
    assert (again.bundle, again.cases, again.bank) == (clean.bundle, clean.cases, clean.bank)


def test_scalars_are_read_as_typed(root):
    (root / "content/stations/new.md").write_text(
        "---\nslug: new\ntitle: 1973\nfrequency: 101\ndomain: io\nstatus: unlit\n"
        "summary: 2026-01-02\nquestion: no\nprototype: 1.10\nfinding: on\nfuture: x\n"
        "links:\nfacets:\n---\n"
    )
    [work] = [work.plain() for work in load(root).works if work.slug == "new"]
    assert (work["title"], work["summary"], work["links"]) == ("1973", "2026-01-02", [])
    assert work["story"] == {"question": "no", "prototype": "1.10", "finding": "on", "future": "x"}
    assert repr(work["frequency"]) == "101"


def test_every_problem_is_reported_with_its_file_and_field(root):
    edit(root, STATION, "status: live", "status: lit\ncolour: red")
    edit(root, "content/stations/orchard.md", "frequency: 99.5", "frequency: 93.0")
    edit(root, "content/clock.json", "1973", "1974")
    edit(root, "content/site.toml", '"fm.lantern.example"', '"https://fm.lantern.example"')
    assert sorted(problem.split(": ")[:2] for problem in problems(root)) == [
        ["content/clock.json", "genesis"],
        ["content/site.toml", "domains.fm"],
        [STATION, "status"],
        ["content/stations/orchard.md", "frequency"],
    ]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("frequency: 103.1", "frequency: 103,1", "decimal point"),
        ("frequency: 103.1", "frequency: 103.15", "steps of 0.1"),
        ("frequency: 103.1", "frequency: 103.1\nfrequency: 103.2", "given twice"),
        ("title: bellows", "title: bellows: a synth", "quote text"),
        ("title: bellows", "title: Ranked #1 of all", "quote this text"),
        ("title: bellows", "title: Issue #5", "YAML drops all from ` #` on"),
        ("title: bellows", "title: Issue ##5", "YAML drops all from ` #` on"),
        ("slug: bellows", "slug: Other One", "lower-case letters"),
        ("---\n", "", "front matter"),
        ("status: live", "status: live\nx: " + "[" * 5000, "nested too deeply"),
        ("status: live", "status: live\n#" + "x" * 1_000_000, "over the limit"),
    ],
    ids=lambda value: value[:24],
)
def test_a_doubtful_file_gets_a_message_that_names_the_cause(root, old, new, cause):
    edit(root, STATION, old, new)
    [problem] = problems(root)
    assert problem.startswith(STATION)
    assert cause in problem


def test_utf16_is_named(root):
    (root / STATION).write_bytes((root / STATION).read_text().encode("utf-16"))
    assert "save it as UTF-8" in problems(root)[0]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("content/clock.json", " \n", "is empty"),
        ("content/clock.json", "// tempo\n{}", "line 1: is not valid JSON"),
        ("content/stations/new.mdx", "", "must be named <slug>.md"),
        ("content/stations/new/new.md", "", "must be named <slug>.md"),
        ("tests/answerability.yaml", "- {question: a, tool: search, tool: x}", "given twice"),
    ],
)
def test_no_file_is_passed_over_or_misread_in_silence(root, name, text, cause):
    (root / name).parent.mkdir(exist_ok=True)
    (root / name).write_text(text)
    [problem] = problems(root)
    assert cause in problem


@pytest.mark.parametrize(
    ("name", "cause"), [("", "missing or empty"), (r"\ud83d", "D83D cannot be shown")]
)
def test_a_name_must_be_text(root, name, cause):
    edit(root, "content/profile.json", '"name": "Wren Placeholder"', f'"name": "{name}"')
    with pytest.raises(ContentError, match=cause):
        load(root)


def test_a_blank_optional_key_is_absent_and_a_comment_is_a_comment(root):
    edit(root, "content/site.toml", '"transmit@lantern.example"', '""')
    edit(root, STATION, "title: bellows", "title: bellows  # in lower case")
    bundle = load(root).bundle
    assert bundle.site.mail_sender is None
    assert "bellows" in [work.title for work in bundle.stations]

"""`datspace review --accept`, the one way from a model's draft into `content/`."""

import pytest
from PIL import Image

from datspace_site.loading.content import load
from support.memory_app import MemoryNetwork
from support.reviewing import GOOD, shown
from support.small_project import entry, project

FRONT = "---\n# Kept.\ntitle:   Kiln\ntags: [clay]\n---"
BODY = "Old. <!-- private -->\n\n![Open](kiln%20door.png) See [the notes](../pages/notes.md#top)."


@pytest.fixture
def kiln(tmp_path):
    files = {"posts/kiln.md": f"{FRONT}\n\n{BODY}\n", "pages/notes.md": entry("Notes", "## Top")}
    folder = project(tmp_path, files) / "content" / "posts"
    Image.new("RGB", (8, 8)).save(folder / "kiln door.png")
    return folder / "kiln.md"


@pytest.fixture
def network(kiln, tmp_path):
    with MemoryNetwork(load(tmp_path).network) as network, network.taking_every_request():
        yield network


@pytest.fixture
def drafted(network):
    """The ids of a run's reviews, by what each is of."""

    def drafted(rewrite=lambda text: text.replace("Old.", "New.") or "It costs TODO."):
        def answer(name, input):
            if "response_format" not in input:
                return {"response": rewrite(shown(input)["item"]["markdown"])}
            failing = GOOD | {"clarity_score": 2, "gaps": ['Cost: "high" #1?']}
            return {"response": failing if "Old." in shown(input)["markdown"] else GOOD}

        network.ports.models.answer = answer
        reviews = network.owner("POST", "/admin/reviews", {"slug": "kiln"})["reviews"]
        return {each["of"]: each["id"] for each in reviews}

    return drafted


@pytest.mark.parametrize(("mark", "end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_a_revision_replaces_the_body_alone(run, drafted, kiln, tmp_path, mark, end):
    before = (mark + kiln.read_text().replace("\n", end)).encode()
    kiln.write_bytes(before)
    id = drafted()["revision"]
    assert kiln.read_bytes() == before
    done = run("review", "--accept", id[4:10])
    assert "\n-Old. <!-- private -->\n+<!-- private -->\n+\n+New." in done.out
    written = kiln.read_bytes().replace(b"New. \r", b"New.\r").replace(b"New. \n", b"New.\n")
    assert written == before.replace(
        b"Old. <!-- private -->", f"<!-- private -->{end * 2}New.".encode()
    )
    assert [path.read_bytes() for path in tmp_path.glob(".datspace/replaced/*")] == [before]


NOTES = [
    "<!-- private one\n\nover a blank line -->",
    "[//]: # (private two)",
    "[^unused]: private three\n\n    and private four",
]


@pytest.mark.parametrize("draft", ["New.", "New.\n\n```\nleft open"])
def test_private_notes_are_kept_and_stay_private(run, drafted, kiln, tmp_path, draft):
    id = drafted(lambda text: draft)["revision"]
    body = ["Old. `<!-- code -->`", *NOTES[:2], "More.", NOTES[2], "<!-- private, never closed"]
    kiln.write_text("\n\n".join([FRONT, *body]))
    run("review", "--accept", id, "--force")
    written = kiln.read_text()
    assert [note for note in [*NOTES, body[-1]] if note not in written] == []
    assert load(tmp_path).network.catalog.entry("post:kiln").body.strip() == draft


def test_a_comment_in_a_formula_is_kept_too(run, drafted, kiln, tmp_path):
    id = drafted(lambda text: "New.")["revision"]
    kiln.write_text(f"{FRONT}\n\n$$\nx^2 % private --> still\n$$\n")
    run("review", "--accept", id, "--force")
    assert "<!-- % private -- > still -->" in kiln.read_text()
    assert load(tmp_path).network.catalog.entry("post:kiln").body.strip() == "New."


def test_a_draft_that_would_publish_a_private_footnote_is_refused(run, drafted, kiln):
    id = drafted(lambda text: "New.[^1]")["revision"]
    kiln.write_text(before := f"{FRONT}\n\nOld.\n\n[^1]: private\n")
    assert "does not go with the notes" in run("review", "--accept", id, "--force", code=1).err
    assert kiln.read_text() == before


def test_an_edit_since_the_review_is_not_written_over(run, drafted, kiln):
    id = drafted()["revision"]
    kiln.write_text(kiln.read_text() + "\nMy own words.\n")
    assert "has changed since" in run("review", "--accept", id, code=1).err
    assert "My own words" in kiln.read_text()
    run("review", "--accept", id, "--force")
    assert "My own words" not in kiln.read_text()


def test_a_page_becomes_an_entry_once(run, drafted, tmp_path):
    ids = drafted()
    assert "Fill in each TODO" in run("review", "--accept", ids["page"]).err
    page = load(tmp_path).network.catalog.entry("page:kiln-gap-1")
    assert (page.title, page.body) == ('Cost: "high" #1?', "It costs TODO.")
    assert "already a page" in run("review", "--accept", ids["page"], code=1).err
    assert "no draft" in run("review", "--accept", ids["entry"], code=1).err


def test_a_draft_that_would_break_the_build_leaves_no_trace(run, drafted, kiln, tmp_path):
    before = kiln.read_bytes()
    ids = drafted(lambda text: "> " * 500 + "Deep.")
    for of in ("revision", "page"):
        assert "would break the build" in run("review", "--accept", ids[of], code=1).err
    assert kiln.read_bytes() == before
    assert not list(tmp_path.rglob("*gap*"))


def test_the_owner_hears_what_the_build_will_warn_of(run, drafted):
    ids = drafted(lambda text: "New. <script>alert(1)</script>")
    assert "content/posts/kiln.md: line" in run("review", "--accept", ids["revision"]).err


@pytest.mark.parametrize(
    "words", ["", "kiln --accept 1", "--show 1 --queue", "kiln --queue --model a"]
)
def test_flags_that_do_not_go_together(run, words):
    run("review", *words.split(), code=2)

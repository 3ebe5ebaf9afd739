"""`datspace cite`, and `datspace verify` on the file that it saves."""

import json
from pathlib import Path

import pytest

from datspace_cli.audit.quorum import Demand
from datspace_cli.audit.saved_proofs import check_file
from datspace_contract.verifier import Broken
from datspace_site.loading.content import load
from support.memory_app import MemoryNetwork
from support.small_project import entry, project

FILES = {
    "stations/kiln.md": entry("Kiln", "Cut <!-- secret -->cracks to 0.", finding="It <!--x-->held"),
    "posts/locks.md": entry("Locks", "Café waits 9 s.\n\n<!-- secret -->"),
    "pages/about.md": entry("About"),
}


@pytest.fixture
def site(tmp_path):
    with MemoryNetwork(load(project(tmp_path / "site", FILES)).network) as network:
        network.deploy()
        yield network


@pytest.fixture
def cite(site, datspace):
    def run(*words):
        with site.taking_every_request():
            return datspace("cite", *words, "--json", "--api", site.url)

    return run


def redeploy(site, root, commit):
    site.network = load(root).network
    site.restart()
    return [event["data"] for event in site.deploy(commit)["published"]]


@pytest.mark.parametrize(
    ("id", "words"), [("kiln", "cracks to 0"), ("/posts/locks", "Café"), ("cv", "Sam Sample")]
)
def test_a_citation_outlives_an_edit_and_a_deletion(site, cite, datspace, tmp_path, id, words):
    saved = cite(id).json
    root = project(tmp_path / "site", {"stations/kiln.md": entry("Kiln", "Edited.")})
    (root / "content/posts/locks.md").unlink()
    changed = redeploy(site, root, "abcdef1")
    assert [(data["slug"], data["revision"]) for data in changed] == [("kiln", 2)]
    verdict = datspace("verify", saved["file"])
    assert verdict.code == 0, verdict.err
    assert f"published these words as {saved['slug']} at {saved['at']}" in verdict.out
    assert words in verdict.out
    assert "secret" not in Path(saved["file"]).read_text()


def test_every_entry_is_published_once_for_each_change(site, tmp_path):
    slugs = [event["data"]["slug"] for event in site.events() if event["type"] == "publish"]
    assert slugs == ["kiln", "post:locks", "page:about", "cv:cv"]
    root = project(tmp_path / "site", {}, profile={"basics": {"name": "Sam Other"}})
    assert [data["slug"] for data in redeploy(site, root, "abcdef1")] == ["cv:cv"]
    assert redeploy(site, root, "abcdef2") == []


@pytest.mark.parametrize("id", ["kiln", "post:locks"])
def test_any_one_altered_character_fails(cite, id):
    path = Path(cite(id).json["file"])
    text = path.read_text()
    key = json.loads(text)["key"]
    assert check_file(path, [key], Demand())[0]["key"] == key
    for at, character in enumerate(text):
        path.write_text(text[:at] + chr(ord(character) + 1) + text[at + 1 :])
        with pytest.raises(Broken):
            check_file(path, [key], Demand())


@pytest.mark.parametrize("added", ['"text": "Forged"', '"note": "Forged"'])
def test_a_citation_holds_nothing_that_is_not_proved(cite, datspace, added):
    path = Path(cite("cv").json["file"])
    path.write_text(path.read_text().replace("{", f"{{{added},", 1))
    assert datspace("verify", path).code == 1


def test_a_stranger_must_know_the_key_and_may_resave_the_file(cite, datspace, tmp_path):
    path = Path(cite("post:locks").json["file"])
    key = json.loads(path.read_text())["key"]
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    stranger = {"DATSPACE_TRUST_DIR": str(tmp_path / "empty")}
    unknown = datspace("verify", path, **stranger)
    assert (unknown.code, f"claims the key {key}" in unknown.err) == (1, True)
    assert "Café" in datspace("verify", path, "--key", key, "--json", **stranger).json["text"]


def test_a_file_past_the_limit_is_not_judged_by_its_start(cite, datspace):
    path = Path(cite("cv").json["file"])
    path.write_text(path.read_text() + " " * (8 << 20) + "and more")
    assert "it is over 8 MiB" in datspace("verify", path).err


def test_cite_overwrites_nothing_else(cite):
    assert cite("cv").json == cite("cv").json
    Path("mine.json").write_text("mine")
    assert cite("cv", "--out", "mine.json").code == 1
    assert Path("mine.json").read_text() == "mine"


def test_what_cannot_be_cited_says_why(site, cite, tmp_path):
    site.network = load(project(tmp_path / "site", {"pages/new.md": entry("New")})).network
    site.restart()
    assert "no publish event" in cite("new").err
    site.settings["LEDGER_KEY"] = None
    assert "LEDGER_KEY" in cite("cv").err

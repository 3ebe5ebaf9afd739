"""Git repositories become works."""

import io
import shutil
import sys
from hashlib import sha256

import pytest

from datspace_importer.adding.history import History
from datspace_importer.repositories.remote import remote_at
from datspace_site.loading.content import load
from support.command import edit
from support.repositories import git, picture, repository

TIDE = "https://github.com/ada/tide"
ATTRS = "* diff=x filter=x\n"
# A secret, plain and in base64.
LEAKS = (b"s3cret", b"czNjcmV0")
README = """\
<p align="center"><img src="docs/logo.png" alt="Logo"></p>

# `tide` clock [![CI](https://github.com/ada/tide/actions/workflows/ci.yml/badge.svg)](https://ci.example)

[![PyPI][pypi]][home] ![MIT](https://img.shields.io/badge/licence-MIT-blue)
<p><a href="LICENSE"><img src="https://img.shields.io/x.svg"></a></p>

English | [Deutsch](README.de.md) | [Use](#how-to-use)

A clock that shows **how long** the beach has left.

## How to use

![The face](https://raw.githubusercontent.com/ada/tide/main/docs/face.png)
Read [the guide](docs/guide.md#start), [the code](./src/) and [the plan](gone.md).
[Ask](../../issues)

```md
![CI](https://img.shields.io/x.svg)
```

[pypi]: https://img.shields.io/pypi/v/tide
[home]: https://pypi.example/tide
"""


@pytest.fixture(autouse=True)
def ada(monkeypatch, tmp_path):
    (tmp_path / "gitconfig").write_text("[user]\nemail = ada@heron.example\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))


@pytest.fixture
def answer(move, monkeypatch):
    def run(typed, *flags):
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stdin", io.StringIO(typed))
            for stream in (sys.stdin, sys.stderr):
                patch.setattr(stream, "isatty", lambda: True, raising=False)
            return move.run(*flags)

    return run


def works(move, drafts=True):
    items = load(move.project, drafts=drafts).items
    return {item.entry.slug: item.entry for item in items if item.work}


def everything(move):
    return b"\n".join(move.snapshot().values())


def test_a_readme_becomes_a_work(move, answer):
    files = {"README.md": README, "README.de.md": "", "docs/guide.md": "", "src/tide.py": "x = 1"}
    files |= {f"docs/{name}.png": picture() for name in ("logo", "face", "unused")}
    tide = repository(move.old / "tide", files, "https://ada:ghp_s3cret@github.com/ada/tide.git")
    repository(tide, {".env": "KEY=s3cret"}, day="2024-05-06")
    assert answer("1\n").code == 0
    front, body = move({}).entry("stations/tide")
    assert front == {
        "title": "tide clock",
        "summary": "A clock that shows how long the beach has left.",
        "date": "2021-03-04",
        "updated": "2024-05-06",
        "tags": ["Python"],
        "links": [{"label": "Code", "url": TIDE}],
    }
    assert body.startswith('<p align="center"><img src="logo.png" alt="Logo"></p>\n\nEnglish |')
    assert "![The face](face.png)" in body and "[Use](#how-to-use)" in body
    guide, code = f"{TIDE}/blob/HEAD/docs/guide.md#start", f"{TIDE}/blob/HEAD/src"
    assert f"Read [the guide]({guide}), [the code]({code}) and the plan." in body
    assert f"[Ask]({TIDE}/issues)" in body
    assert body.count("shields.io") == 1
    copied = {path.name for path in (move.project / "content/stations").rglob("*.*")}
    assert copied == {"index.md", "logo.png", "face.png"} and b"s3cret" not in everything(move)


def test_a_readme_in_rest_reads_no_other_file(move, tmp_path):
    (tmp_path / "outside.png").write_text("s3cret")
    text = (
        "|ci|\n\nSeeds\n=====\n\nLends *seeds*.\n\n.. image:: a.png\n\n"
        f".. image:: {tmp_path}/outside.png\n   :loading: embed\n\n"
        f".. include:: {tmp_path}/outside.png\n\n"
        ".. |ci| image:: https://img.shields.io/ci.svg\n   :target: https://ci.example\n"
    )
    repository(move.old / "lib", {"README.rst": text, "a.png": picture()})
    front, body = move({}).entry("stations/lib")
    assert (front["title"], works(move)["lib"].summary) == ("Seeds", "Lends seeds.")
    assert "](a.png)" in body and "ci.example" not in body
    assert not any(word in everything(move) + str(move.report).encode() for word in LEAKS)


@pytest.mark.parametrize(
    ("text", "title", "summary"),
    [
        ("\ufeffKiln\r\n====\r\n\r\nFires pots.\r\n", "Kiln", "Fires pots."),
        ('<h1 align="center">Kiln <br>2</h1>\n<div><p>Fires.</p></div>', "Kiln 2", "Fires."),
        ("# README\n\n> Fires pots.\n\nInstall it.", "oven", "Fires pots."),
        ("Fires pots.\n\n# Install\n\nSo.", "oven", "Fires pots."),
        ("```sh\n# not this\n```\n## Oven\n> [!NOTE]\n> Old.\n\nFires.", "Oven", "Fires."),
        ("---\ntitle: Kiln\n---\nFires.", "Kiln", "Fires."),
    ],
)
def test_the_title_and_the_summary_are_found(move, text, title, summary):
    repository(move.old / "oven", {"readme.md": text})
    work = works(move({}))["oven"]
    assert (work.title, work.summary) == (title, summary)


def test_badges_in_a_rest_title_are_no_part_of_it(move):
    text = "Seeds |ci|\n==========\n\n.. |ci| image:: https://img.shields.io/ci.svg\n   :alt: CI"
    repository(move.old / "lib", {"README.rst": text})
    assert works(move({}))["lib"].title == "Seeds"


def test_only_pictures_that_git_tracks_there_are_copied(move, tmp_path):
    private = picture("red")
    (tmp_path / "outside.png").write_bytes(private)
    repository(move.old / "a", {"README.md": "![](a.png)", "a.png": picture("blue")})
    names = ("new.png", "out.png", "../a/a.png", "source-file:a/a.png", tmp_path / "outside.png")
    text = " ".join(f"![{n}]({name})" for n, name in enumerate([*names, "in.png", "big.png"]))
    big = picture("green")
    id = sha256(big).hexdigest()
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{id}\nsize {len(big)}\n"
    b = repository(move.old / "b", {"README.md": text, "x.png": picture(), "big.png": pointer})
    (b / "out.png").symlink_to(tmp_path / "outside.png")
    (b / "in.png").symlink_to("x.png")
    repository(b, {f".git/lfs/objects/{id[:2]}/{id[2:4]}/{id}": big})
    for name in ("new.png", "x.png"):
        (b / name).write_bytes(private)
    assert move({}).entry("stations/b")[1] == "0 1 2 3 4 ![5](x.png) ![6](big.png)"
    assert private not in everything(move) and big in everything(move)


@pytest.mark.parametrize(
    ("remote", "url"),
    [
        ("https://oauth2:tok@github.com/ada/tide.git/", TIDE),
        ("https://tok@GitHub.com/ada/tide?private_token=tok#tok", TIDE),
        ("git@github.com:ada/tide.git", TIDE),
        ("github.com-work:/ada/tide", TIDE),
        ("ssh://git@ssh.github.com:443/ada/tide.git", TIDE),
        ("git@gitlab.com:ada/sea/tide.git", "https://gitlab.com/ada/sea/tide"),
        ("git@git.sr.ht:~ada/tide", "https://git.sr.ht/~ada/tide"),
        ("https://github.com:to/k@git.acme.example/ada/tide", None),
        ("git@github.acme.example:ada/tide.git", None),
        ("ssh://git@192.168.1.4/ada/tide", None),
        ("/srv/github.com/ada/tide", None),
        ("file://github.com/ada/tide", None),
        ("https://github.com/ada/../tide", None),
        ("https://[", None),
    ],
)
def test_a_link_has_no_credentials_and_no_private_host(remote, url):
    assert getattr(remote_at(remote), "url", None) == url


def test_a_private_remote_is_named_nowhere(move):
    repository(move.old / "a", {"README.md": "See [this](a.c)."}, "https://tok@acme.example/a/b")
    front, body = move({}).entry("stations/a")
    assert "links" not in front and body == "See this." and move.noted("a:0", "has no link")
    assert b"acme" not in everything(move) + str(move.report).encode()


def test_languages_are_those_of_its_own_code(move):
    much = "x\n" * 5000
    files = {"a.rs": much * 2, "web/a.tsx": much, "run.sh": "ls", "vendor/a.go": much}
    files |= {"a.min.js": much, "a.java": f"// Code generated by x. DO NOT EDIT.\n{much}"}
    files |= {"lib/a.c": much, ".gitattributes": "lib/** linguist-vendored\n", "a.h": much}
    repository(move.old / "a", files)
    assert move({}).entry("stations/a")[0]["tags"] == ["Rust", "TypeScript"]


def test_nothing_that_a_config_names_is_run(move, tmp_path):
    folder = repository(move.old / "a", {"README.md": "Hi.", "a.py": "x", ".gitattributes": ATTRS})
    script = tmp_path / "script"
    script.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    script.chmod(0o700)
    keys = ("core.fsmonitor", "core.pager", "pager.log", "diff.x.textconv", "filter.x.clean")
    for key in (*keys, "filter.x.smudge", "gpg.program", "core.sshCommand"):
        git(folder, "config", key, script)
    (folder / ".git/hooks/post-index-change").symlink_to(script)
    before = move.snapshot(folder)
    assert move({}).entry("stations/a")[0]["tags"] == ["Python"]
    assert not (tmp_path / "ran").exists() and move.snapshot(folder) == before
    git(folder, "status")
    assert (tmp_path / "ran").exists()


def test_an_untidy_folder_gives_each_repository_once(move):
    old = move.old
    tide = repository(old / "tide", {"README.md": "# Tide"}, TIDE)
    git(tide, "worktree", "add", old / "a-branch")
    repository(old / "tide/sub", {"README.md": "# Sub", "a.go": "x"})
    repository(tide, {})
    repository(old / "work/tide", {"README.md": "# Other tide"})
    repository(old / "plain", {"a.c": "x"}, author=("Sam Other", "sam@other.example"))
    git(old, "clone", "--depth=1", "--bare", (old / "work/tide").as_uri(), "shallow.git")
    git(old, "init", "empty")
    move({"broken/.git": "gitdir: nowhere", "notes/a.md": "---\ntitle: A\n---"})
    titles = {slug: work.title for slug, work in works(move).items()}
    other = "Other tide"
    assert titles == {"tide": "Tide", "tide-2": other, "shallow": other, "plain": "plain"}
    assert works(move)["tide"].tags == [] and not works(move, drafts=False)
    notes = {"a-branch": "same repository as tide", "empty": "no commits", "plain": "no README"}
    notes |= {"broken": "git cannot read", "shallow.git": "shallow", "notes": "not in a git"}
    assert all(move.noted(f"{place}:0", words) for place, words in notes.items()), move.notes
    assert [note.split(":")[0] for note in move.notes if "fork" in note] == ["plain"]


@pytest.mark.parametrize(
    ("typed", "public"), [("\n", ""), ("all\n", "abc"), ("4\nyes\n0\n1, 3-3\n", "ac")]
)
def test_only_what_is_chosen_is_published(move, answer, typed, public):
    for name in "abc":
        repository(move.old / name, {"README.md": f"About {name}."})
    assert answer(typed).code == 0
    assert (set(works(move, drafts=False)), set(works(move))) == (set(public), set("abc"))


def test_another_import_undoes_no_edit_or_choice(move, answer):
    for name in "abc":
        repository(move.old / name, {"README.md": f"About {name}."})
    answer("1\n")
    stations = move.project / "content/stations"
    edit(stations / "b.md", "About", "Mine:")
    (stations / "c.md").unlink()
    (stations / "d.md").write_text("# By hand")
    repository(move.old / "a", {"README.md": "Newer."}, TIDE, day="2025-01-01")
    before = move.snapshot()
    assert move.run().code == 0 and move.snapshot() == before
    repository(move.old / "d", {"README.md": "New."})
    assert "   1  d (no link)" in answer("all\n").err
    assert set(works(move, drafts=False)) == {"a", "d", "d-2"} and "c" not in works(move)
    assert move.run("--force").code == 0
    assert works(move)["b"].summary == "About b." and works(move)["d"].title == "By hand"
    assert set(works(move)) == {"a", "b", "c", "d", "d-2"}


def test_odd_folders_stop_no_other(move):
    repository(move.old / ".dots", {"README.md": "![](a.png)", "a.png": picture()})
    repository(move.old / "cafe", {"README.md": "![](a.png)", "a.png": picture()})
    (move.old / "cafe").rename(move.old / "caf\udce9")
    (move.old / "loop").symlink_to("loop")
    assert {work.title for work in works(move({})).values()} == {".dots", "caf\ufffd"}


def test_on_another_machine_a_work_is_known_by_its_link_or_its_date(move):
    repository(move.old / "a", {"README.md": "A."})
    repository(move.old / "tide", {"README.md": "B."}, TIDE)
    stations = move({}).project / "content/stations"
    (stations / "tide.md").rename(stations / "clock.md")
    shutil.rmtree(move.project / ".datspace")
    (move.project / "content/.imported").unlink()
    assert move.run().code == 0 and set(works(move)) == {"a", "clock"}


def test_a_deleted_work_stays_deleted_in_a_clone_that_cannot_confirm_its_name(move):
    repository(move.old / "tide", {"README.md": "B."}, TIDE)
    (move({}).project / "content/stations/tide.md").unlink()
    history = History(move.clone())
    assert not history.had("repository", TIDE) and not history.had("repository's work", "tide")
    assert move.run().code == 0 and not works(move)


def test_namesakes_from_two_paths_both_come(move, datspace):
    days = {"x": "2020-01-02", "y": "2022-03-04"}
    paths = [repository(move.old / at / "a", {"README.md": at}, day=days[at]) for at in days]
    assert datspace("import", *paths, paths[0]).code == 0
    assert {slug: work.summary for slug, work in works(move).items()} == {"a": "x", "a-2": "y"}


def test_a_repository_of_writing_is_markdown_unless_its_git_folder_is_named(move, datspace):
    repository(move.old, {"README.md": "# Notes", "kilns.md": "# Kilns", "tides.md": "# Tides"})
    assert move.run("--json", "--dry-run").json["generator"] == "Markdown"
    assert datspace("import", move.old / ".git").code == 0
    assert works(move)["old"].title == "Notes"

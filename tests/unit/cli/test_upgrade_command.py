"""`datspace upgrade`, on a project as the first release left it."""

import json
import re
import tomllib
from codecs import BOM_UTF8

import pytest

from datspace_cli.project.configs.checks import find_faults
from datspace_cli.project.project import Project
from datspace_cli.project.starter import installed_pins, write_starter
from datspace_cli.project.upgrade.plan import plan_upgrade, require_upgrade
from datspace_cli.project.upgrade.steps import AI
from support import example
from support.command import edit
from support.network import PROJECT, free_port


@pytest.fixture
def root(tmp_path):
    write_starter(tmp_path, "example", None, ["io"])
    edit(tmp_path / AI, ', "extensions", "theme"', "")
    edit(tmp_path / ".gitignore", "__pycache__/\n", "")
    pyproject = tmp_path / "pyproject.toml"
    pyproject.write_text(pyproject.read_text().partition("\n[tool.datspace]")[0])
    return tmp_path


def files(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def without(path, pattern):
    text, count = re.subn(pattern, "", path.read_text())
    assert count
    path.write_text(text)


def test_check_reports_and_upgrade_applies_once(datspace, root):
    old = files(root)
    checked = datspace("upgrade", "--check")
    assert checked.code == 1 and files(root) == old
    assert '+watch_dir = ["content", "extensions", "theme"]' in checked.out
    report = json.loads(datspace("upgrade", "--check", "--json").out)
    assert (report["due"], report["applied"]) == (True, False)

    assert datspace("upgrade", "--json").json == report | {"applied": True}
    new = files(root)
    changed = {root / change["file"] for change in report["changes"]}
    assert {path for path in new if new[path] != old[path]} == changed
    assert datspace("upgrade", "--check").code == 0
    assert datspace("upgrade", "--json").json["changes"] == [] and files(root) == new


def test_agents_md_is_offered_once(datspace, root):
    guide = root / "AGENTS.md"
    written = guide.read_text()
    guide.unlink()
    assert "+# For coding agents" in datspace("upgrade", "--check").out and not guide.exists()
    assert datspace("upgrade").code == 0 and guide.read_text() == written
    guide.unlink()
    assert datspace("upgrade").code == 0 and not guide.exists()


@pytest.mark.parametrize("own", ["Mine.", "", None])
def test_the_owners_agents_md_is_left_alone_even_as_a_broken_link(datspace, root, own):
    guide = root / "AGENTS.md"
    guide.unlink()
    guide.symlink_to("CLAUDE.md") if own is None else guide.write_text(own)
    assert datspace("upgrade").code == 0
    assert (guide.read_text() if guide.exists() else None) == own


def test_nothing_is_due_in_a_fresh_project_or_in_this_one(tmp_path):
    write_starter(tmp_path, "example", None, ["io"])
    assert plan_upgrade(Project(tmp_path)).changes == plan_upgrade(PROJECT).changes == []


@pytest.mark.parametrize(("mark", "newline"), [(b"", b"\n"), (b"", b"\r\n"), (BOM_UTF8, b"\r\n")])
def test_the_owners_edits_and_way_of_saving_are_kept(datspace, root, mark, newline):
    config = root / AI
    edit(config, 'ai = { binding = "AI" }\n', "")
    edit(config, "limit = 120,", "limit   = 7,")
    edit(config, '["content"]', '[\n  "content", # Zoë’s\n  "./theme/",\n]')
    wanted = config.read_bytes().replace(b'"./theme/",\n', b'"./theme/",\n  "extensions",\n')
    edit(config, ', "disable_python_no_global_handlers", "global_fetch_strictly_public"', "")
    config.write_bytes(mark + config.read_bytes().replace(b"\n", newline))
    assert datspace("upgrade").code == 0
    assert config.read_bytes() == mark + wanted.replace(b"\n", newline)


@pytest.mark.parametrize(
    ("written", "watched"),
    [('watch_dir = "content"', ["content", "extensions", "theme"]), ("", None)],
)
def test_other_ways_to_write_a_config(datspace, root, written, watched):
    edit(root / AI, 'watch_dir = ["content"]', written)
    edit(root / "workers/web/wrangler.toml", 'compatibility_flags = ["python_workers"]', "")
    (root / ".gitignore").write_text("no-newline")
    assert datspace("upgrade").code == 0
    assert Project(root).config("ai")["build"].get("watch_dir") == watched
    assert Project(root).config("web")["compatibility_flags"] == ["python_workers"]
    added = "__pycache__/\ndatspace-backup-*.jsonl\n"
    assert (root / ".gitignore").read_text() == f"no-newline\n{added}"


def test_an_exact_pin_moves_and_a_range_stays(datspace, root):
    pins, pyproject = installed_pins(), root / "pyproject.toml"
    edit(pyproject, f'"{pins["pydantic"]}"', '"pydantic==2.0; os_name != \'nt\'", "rich==1.0"')
    edit(pyproject, pins["workers-runtime-sdk"], "workers-runtime-sdk>=1")
    datspace("upgrade")
    assert tomllib.loads(pyproject.read_text())["project"]["dependencies"] == [
        f"{pins['pydantic']}; os_name != 'nt'",
        "rich==1.0",
        "workers-runtime-sdk>=1",
        pins["minijinja"],
        pins["idna"],
        pins["oauthlib"],
    ]


@pytest.mark.parametrize(
    ("command", "file", "lost"),
    [
        ("build", AI, r".*(ONAIR|OnAir).*\n"),
        ("dev", AI, r"Watchers = .*\n"),
        ("deploy", AI, r'.*"TOKEN_LIMIT".*\n'),
        ("build", AI, ', "disable_python_no_global_handlers"'),
        ("build", "workers/web/wrangler.toml", "compatibility_flags.*"),
        ("build", AI, r"\[assets\]\n(.+\n)+"),
        ("build", "pyproject.toml", ', "oauthlib[^"]*"'),
    ],
)
def test_what_is_needed_is_asked_for_in_one_line_and_given(datspace, tmp_path, command, file, lost):
    write_starter(tmp_path, "example", None, ["io"])
    project = Project(tmp_path)
    fresh = project.toml(file)
    without(tmp_path / file, lost)
    flags = {"build": [], "dev": ["--port", free_port()], "deploy": ["--dry-run"]}
    ran = datspace(command, *flags[command])
    [line] = ran.err.splitlines()
    assert (ran.code, ran.out) == (1, "") and file in line and line.endswith("datspace upgrade")

    assert datspace("upgrade").code == 0
    require_upgrade(project)
    upgraded = project.toml(file)
    for config in (fresh, upgraded):
        config.get("durable_objects", {}).get("bindings", []).sort(key=str)
        config.get("compatibility_flags", []).sort()
    assert upgraded == fresh


def test_what_is_only_offered_stays_deleted(datspace, root):
    datspace("upgrade")
    edit(root / ".gitignore", "__pycache__/\n", "")
    assert datspace("upgrade", "--check").code == 0


def test_what_the_first_release_ignored_is_said_to_be_published_once(datspace, root):
    (root / "content/_redirects").touch()
    out = datspace("upgrade", "--check").out
    assert "content/posts is now published" in out and "content/static" not in out
    told = datspace("upgrade", "--json").json["byHand"]
    assert [line.split()[0] for line in told] == ["content/posts", "content/_redirects", "Pages"]
    edit(root / "pyproject.toml", '"0.6.0"', '"0.4.0"')
    assert datspace("upgrade", "--json").json["byHand"] == told[-1:]
    assert datspace("upgrade", "--json").json["byHand"] == []


def test_a_project_of_several_domains_keeps_a_front_page_on_each(datspace, tmp_path):
    project = example.write_project(tmp_path)
    fresh = project.config("ai")
    without(tmp_path / AI, "run_worker_first.*")
    [fault] = find_faults(project)
    assert 'run_worker_first needs "/" and "/llms.txt"' in fault.text
    without(tmp_path / AI, r'\[assets\]\n(.+\n)+|, "global_fetch_strictly_public"')
    edit(tmp_path / "pyproject.toml", '"0.6.0"', '"0.5.0"')
    assert datspace("upgrade").code == 0 and project.config("ai") == fresh


def test_a_class_that_was_deleted_in_either_of_wranglers_styles_comes_back(datspace, root):
    config = root / AI
    without(config, r'.*"ONAIR".*\n')
    without(config, r"OnAir = .*\n")
    kept = config.read_text()
    migrations = (
        '[[migrations]]\ntag = "v1"\n'
        'new_sqlite_classes = ["Ledger", "Inbox", "Budget", "OnAir", "Watchers"]\n'
        '[[migrations]]\ntag = "v2"\ndeleted_classes = ["OnAir"]\n'
    )
    tombstone = 'OnAir = { type = "durable-object", state = "deleted" }\n'
    for text in (kept + tombstone, kept.partition("[exports]")[0] + migrations):
        config.write_text(text)
        assert datspace("upgrade").code == 0 and find_faults(Project(root)) == []
        assert datspace("upgrade", "--check").code == 0
    assert "exports" not in Project(root).config("ai")


def test_bindings_written_as_tables_get_tables(datspace, root):
    (root / AI).write_text(
        'name = "a-ai"\n\n[[durable_objects.bindings]]\nname = "LEDGER"\nclass_name = "Ledger"\n\n'
        '[[ratelimits]]\nname = "TOKEN_LIMIT"\n'
    )
    datspace("upgrade")
    config = Project(root).config("ai")
    bound = [entry["name"] for entry in config["durable_objects"]["bindings"]]
    assert bound == ["LEDGER", "ONAIR", "WATCHERS"]
    assert config["ratelimits"] == [{"name": "TOKEN_LIMIT"}]


def test_a_project_of_a_later_release_is_not_deployed(datspace, tmp_path):
    write_starter(tmp_path, "example", None, ["io"])
    edit(tmp_path / "pyproject.toml", '"0.6.0"', '"99.0"')
    ran = datspace("deploy", "--dry-run")
    assert ran.code == 1 and "Install datspace 99.0" in ran.err


@pytest.mark.parametrize(
    ("file", "added", "cause"),
    [
        ("workers/web/wrangler.toml", b"[", "Cannot read workers/web/wrangler.toml"),
        ("workers/web/pyproject.toml", b"[", "Cannot edit workers/web/pyproject.toml"),
        (".gitignore", b"\xff", ".gitignore is not UTF-8"),
        ("pyproject.toml", b'[tool.datspace]\nupgraded-to = "new"', "must be a release"),
        ("pyproject.toml", b'[tool.datspace]\nupgraded-to = "99.0"', "Install datspace 99.0"),
    ],
)
def test_a_refusal_leaves_every_file_as_it_was(datspace, root, file, added, cause):
    (root / file).write_bytes((root / file).read_bytes() + added)
    old = files(root)
    ran = datspace("upgrade")
    assert ran.code == 1 and cause in ran.err and files(root) == old


def test_the_name_that_the_feeds_ids_are_made_from_is_pinned(datspace, root):
    settings = root / "content/site.toml"
    without(settings, r"feed_seed = .*\n")
    before = settings.read_text()
    (root / "content/profile.json").write_text(json.dumps({"basics": {"name": ' Zoë "Z" Ng '}}))
    assert datspace("upgrade").code == 0
    assert Project(root).site().feed_seed == 'Zoë "Z" Ng' and settings.read_text().endswith(before)

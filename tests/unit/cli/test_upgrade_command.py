"""`datspace upgrade`, on a project as the first release left it. See also tests/release."""

import json
import tomllib
from codecs import BOM_UTF8

import pytest

from datspace_cli.project.project import Project
from datspace_cli.project.starter import installed_pins, write_starter
from datspace_cli.project.upgrade.edits import add_durable_object, add_rate_limit, replace_text
from datspace_cli.project.upgrade.plan import plan_upgrade
from datspace_cli.project.upgrade.steps import AI, Step
from support.command import edit
from support.network import PROJECT

WORKFLOW = ".github/workflows/deploy.yml"
LATER = [
    Step("0.4.0", AI, "An object.", add_durable_object("CLOCK", "Clock")),
    Step("0.4.0", AI, "A limit.", add_rate_limit("NEW_LIMIT", 9, 30)),
    Step("0.4.0", WORKFLOW, "Node.", replace_text("node-version: 24", "node-version: 26")),
]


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


def upgrade(root, steps):
    plan = plan_upgrade(Project(root), steps)
    plan.apply(Project(root))
    return plan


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
    edit(config, ', "disable_python_no_global_handlers"', "")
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
    assert (root / ".gitignore").read_text() == "no-newline\n__pycache__/\n"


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
    ]


def test_a_later_releases_steps_are_made_once(root):
    edit(root / WORKFLOW, "timeout-minutes: 30", "timeout-minutes: 9 # mine")
    old_config, old_workflow = (root / AI).read_text(), (root / WORKFLOW).read_text()
    upgrade(root, LATER)
    config = Project(root).config("ai")
    assert config["durable_objects"]["bindings"][-1] == {"name": "CLOCK", "class_name": "Clock"}
    assert config["exports"]["Clock"] == config["exports"]["Ledger"]
    first, *_, added = config["ratelimits"]
    assert added["namespace_id"] == first["namespace_id"][:-1] + "9"
    assert (added["name"], added["simple"]) == ("NEW_LIMIT", {"limit": 30, "period": 60})
    assert (root / WORKFLOW).read_text() == old_workflow.replace("version: 24", "version: 26")

    (root / AI).write_text(old_config)
    assert upgrade(root, LATER).changes == []


def test_steps_fit_a_config_in_wranglers_other_style(root):
    (root / AI).write_text(
        'name = "a-ai"\n\n[[durable_objects.bindings]]\nname = "LEDGER"\nclass_name = "Ledger"\n\n'
        '[[ratelimits]]\nname = "NEW_LIMIT"\n\n[[migrations]]\ntag = "v1"\n'
    )
    upgrade(root, LATER)
    config = Project(root).config("ai")
    assert [entry["name"] for entry in config["durable_objects"]["bindings"]] == ["LEDGER", "CLOCK"]
    assert config["ratelimits"] == [{"name": "NEW_LIMIT"}] and "exports" not in config
    assert config["migrations"][-1]["new_sqlite_classes"] == ["Clock"]


def test_a_workflow_that_was_changed_or_deleted_is_left_so(root):
    edit(root / WORKFLOW, "node-version: 24", "node-version: 25")
    plan = plan_upgrade(Project(root), LATER)
    assert WORKFLOW not in [change.file for change in plan.changes]
    [instruction] = plan.by_hand
    assert WORKFLOW in instruction and "node-version: 26" in instruction
    (root / WORKFLOW).unlink()
    assert upgrade(root, LATER).by_hand == [] and not (root / WORKFLOW).exists()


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

"""What `build`, `dev` and `deploy` make of a config with something missing."""

import re

import pytest

from datspace_cli.failure import Failure
from datspace_cli.project.configs.checks import Stops, check_locally, find_faults
from datspace_cli.project.project import Project
from datspace_cli.project.starter import write_starter
from datspace_contract.hosting.hosts import BANDS
from support.command import edit
from support.network import PROJECT

AI, WEB = "wrangler.toml", "workers/web/wrangler.toml"
EVERYTHING, DEPLOY, NOTHING = Stops.EVERYTHING, Stops.DEPLOY, Stops.NOTHING


@pytest.fixture
def project(tmp_path):
    write_starter(tmp_path, "example", "example.test", list(BANDS))
    return Project(tmp_path)


def rewrite(path, pattern, new=""):
    text, count = re.subn(pattern, new, path.read_text(), count=1, flags=re.MULTILINE)
    assert count
    path.write_text(text)


@pytest.mark.parametrize(
    ("file", "pattern", "new", "stops", "fix"),
    [
        (WEB, r"\[(.python_workers.)\]", r"\1", EVERYTHING, "compatibility_flags: Input should"),
        (AI, "^name.*", "", EVERYTHING, 'name = "NAME-ai"'),
        (AI, '"2026-10-22"', '"soon"', EVERYTHING, "must be a day"),
        (AI, '"2026-10-22"', "2026-10-22", EVERYTHING, "compatibility_date: Input should"),
        (AI, "^services.*", "", EVERYTHING, '{ binding = "WEB", service = "example-web" }'),
        (AI, '.*"LEDGER".*', "", EVERYTHING, '{ name = "LEDGER", class_name = "Ledger" }'),
        (AI, '"Inbox"', '"Mailbox"', EVERYTHING, '{ name = "INBOX", class_name = "Inbox" }'),
        (AI, '.*"BUDGET".*', "", EVERYTHING, '"BUDGET"'),
        (AI, "^Inbox.*", "", EVERYTHING, "[exports] needs Inbox"),
        (AI, '"sqlite"', '"legacy-kv"', EVERYTHING, "[exports] needs Ledger"),
        (AI, r"\[vars\]", "[vars", EVERYTHING, "Cannot read"),
        (WEB, r"\[assets\][\s\S]*", "", EVERYTHING, "add [assets]"),
        (WEB, "^html_handling.*", "run_worker_first = true", EVERYTHING, "run_worker_first"),
        (WEB, "auto-trailing-slash", "none", EVERYTHING, "html_handling"),
        (WEB, "^binding.*", "", DEPLOY, '"ASSETS"'),
        (WEB, "^directory.*", "", DEPLOY, 'assets.directory = "../../build/site"'),
        (AI, "^main.*", "", DEPLOY, 'main = "build/ai/main.py"'),
        (AI, "^compatibility_date.*", "", DEPLOY, "add compatibility_date"),
        (WEB, "2026-10-22", "2026-01-01", DEPLOY, "Python 3.14"),
        (AI, "^routes.*", "", DEPLOY, 'routes needs { pattern = "example.test"'),
        (AI, '"example-ai"', '"example"', DEPLOY, "must end in -ai"),
        (AI, "transmit@", "other@", DEPLOY, "must allow transmit@example.test"),
        (AI, "build/ai/main.py", "mine.py", DEPLOY, "build/ai/main.py"),
        (WEB, "build/site", "content", DEPLOY, "../../build/site"),
        (AI, '.*"FEED_LIMIT".*', "", NOTHING, "FEED_LIMIT"),
    ],
)
def test_a_fault_names_its_file_and_fix(project, capsys, file, pattern, new, stops, fix):
    rewrite(project.root / file, pattern, new)
    [fault] = find_faults(project)
    assert fault.stops is stops and f"{file}: " in fault.text and fix in fault.text
    if stops is EVERYTHING:
        with pytest.raises(Failure, match=re.escape(fault.text)):
            check_locally(project)
    else:
        check_locally(project)
        assert fault.text in capsys.readouterr().err


def test_configs_that_work_have_no_faults(project):
    assert find_faults(PROJECT) == find_faults(project) == []
    for optional in ("send_email", "ai", "d1_databases", "r2_buckets"):
        rewrite(project.root / AI, f"^{optional} =.*")
    classes = '["Ledger", "Inbox", "Budget", "OnAir", "Watchers"]'
    migration = f'[[migrations]]\ntag = "v1"\nnew_sqlite_classes = {classes}'
    rewrite(project.root / AI, r"\[exports\][\s\S]*", migration)
    edit(project.root / AI, '"build/ai', '"./build/ai')
    assert find_faults(project) == []


def test_what_a_network_can_do_without_does_not_stop_it(tmp_path):
    write_starter(tmp_path, "example", None, ["io"])
    rewrite(tmp_path / AI, '.*"BUDGET".*')
    rewrite(tmp_path / AI, r'^.*"AGENT_LIMIT".*\n.*\n.*')
    assert EVERYTHING in {fault.stops for fault in find_faults(Project(tmp_path))}
    rewrite(tmp_path / "content/site.toml", "^unanswered = true")  # It counts in the Budget.
    project = Project(tmp_path)
    assert {fault.stops for fault in find_faults(project)} == {NOTHING}


def test_content_alone_can_be_built(project):
    for file in (AI, WEB):
        (project.root / file).unlink()
    assert [fault.stops for fault in find_faults(project)] == [DEPLOY, DEPLOY]

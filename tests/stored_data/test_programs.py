"""The released command and client against today's network, and the released `init`'s project."""

import json
import shutil
import tomllib
from pathlib import Path

import yaml

from support.release import DOMAIN
from support.release_comparison import changes

PROGRAM = """
import sys
from datspace_cli import ApiError, Client, Failure, Unreachable

with Client(sys.argv[1]) as network:
    print(len(network.list_stations().stations), len(network.get_graph().nodes))
    print(network.get_work(network.search("tide", limit=1).hits[0].slug).slug)
    print("robin@example.com" in network.get_profile().model_dump_json())
    print(network.get_ledger(type="publish", limit=1).events[0].type)
    print(bool(network.transmit(reply_to="a@example.org", body="Hello").id))
    print(sorted(network.call("get_graph", {}))[0], bool(network.request("GET", "/live.json")))
    try:
        network.get_work("nothing")
    except ApiError as error:
        print(error.code, error.status)
"""
# Runs several command lines in one process, which spares each the imports.
COMMANDS = """
import json, sys
from contextlib import redirect_stdout
from io import StringIO
from datspace_cli.main import main

api, lines, printed = sys.argv[1], sys.argv[2:], {}
for line in lines:
    sys.argv = ["datspace", *line.split(), "--json", "--api", api]
    with redirect_stdout(StringIO()) as out:
        try:
            main()
        except SystemExit as ended:
            assert not ended.code, line
    printed[line] = json.loads(out.getvalue())
print(json.dumps(printed))
"""


def test_a_program_on_the_client_runs_with_either_version(release, today, after):
    printed = release.python("-c", PROGRAM, after.api)
    assert "tide-clock\n" in printed and printed.endswith("not_found 404\n")
    assert today.python("-c", PROGRAM, after.api) == printed


def test_the_released_command_works_and_todays_prints_the_same(release, today, before, after):
    lines = ["ls", "show tide-clock", "search tide --limit 1", "graph", "profile"]
    lines += ["ledger --type publish", "token list", "rule list", "rule verify", "reviews"]
    lines += ["invocations", f"receipt {before.names['read']}"]
    old, new = (json.loads(v.python("-c", COMMANDS, after.api, *lines)) for v in (release, today))
    assert list(old) == lines and list(changes(old, new)) == []


def test_the_released_command_checks_audits_and_exports(release, after, tmp_path):
    lines = ["check", "verify", "inbox", f"export {tmp_path / 'export.jsonl'}"]
    printed = json.loads(release.python("-c", COMMANDS, after.api, *lines, cwd=after.project))
    assert printed["verify"]["extends"] and printed["inbox"]["messages"]
    assert (tmp_path / "export.jsonl").stat().st_size > 40_000


def test_the_released_project_builds_and_is_served_as_it_is(today, released_project, after):
    assert today.run("build", cwd=after.project)["stations"] == 2
    today.run("check", "--api", after.api, cwd=after.project)
    for written in filter(Path.is_file, released_project.rglob("*")):
        served = after.project / written.relative_to(released_project)
        assert served.read_bytes() == written.read_bytes()


def settings(root):
    configs = [*root.glob("*.toml"), *root.glob("workers/*/*.toml")]
    found = {path: tomllib.loads(path.read_text()) for path in configs}
    found |= {path: yaml.safe_load(path.read_text()) for path in root.glob(".github/**/*.yml")}
    found[root / ".gitignore"] = sorted((root / ".gitignore").read_text().splitlines())
    return {str(path.relative_to(root)): value for path, value in found.items()}


def test_the_released_project_upgraded_has_a_fresh_ones_settings(today, released_project, tmp_path):
    upgraded, fresh = shutil.copytree(released_project, tmp_path / "old"), tmp_path / "example"
    today.run("init", fresh, "--domain", DOMAIN)
    assert settings(upgraded) != settings(fresh)
    today.run("upgrade", cwd=upgraded)
    assert settings(upgraded) == settings(fresh) and len(settings(fresh)) == 6

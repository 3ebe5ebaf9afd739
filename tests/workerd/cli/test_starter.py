"""The package as someone else installs it."""

import json
import os
import re
import subprocess
import sys
from importlib.metadata import version

import httpx
import pytest

from datspace_cli.audit.checks.pages import missing_for_pages
from datspace_cli.project.project import Project
from datspace_cli.project.starter.made_up import made_up_content
from support.command import at_terminal, dev, lend_tools
from support.linkedin import EXPORT, zipped
from support.network import ROOT, free_port
from support.owner import mentions
from support.repositories import picture, repository

# Installs by pip from the last commit, and installs every tool afresh. It takes minutes.
IN_FULL = bool(os.environ.get("DATSPACE_TEST_INSTALLS"))


def install(how, folder):
    venv, uv = folder / "venv", [sys.executable, "-m", "uv", "-q"]
    if how == "git":
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        wanted = [f"git+{ROOT.as_uri()}", f"playwright=={version('playwright')}"]
        subprocess.run([venv / "bin/pip", "install", "-q", *wanted], check=True)
    else:
        subprocess.run([*uv, "build", "--out-dir", folder, ROOT], check=True)
        subprocess.run([*uv, "venv", "--python", sys.executable, venv], check=True)
        source = f"{next(folder.glob('*.whl'))}[pages]"
        subprocess.run([*uv, "pip", "install", "--python", venv, source], check=True)
        # As pip does, and uv does not.
        ours = venv.glob("lib/*/site-packages/datspace*")
        subprocess.run([sys.executable, "-m", "compileall", "-q", *ours], check=True)
    return venv / "bin" / "datspace"


@pytest.fixture(scope="module", params=["wheel", "git"] if IN_FULL else ["wheel"])
def command(request, tmp_path_factory):
    return install(request.param, tmp_path_factory.mktemp("installed"))


@pytest.fixture
def installed(command, datspace, tmp_path):
    """Where a project goes, a function that runs the installed command, its `dev` and address."""
    site, port = tmp_path / "site", free_port()
    path = [part for part in os.get_exec_path() if not part.startswith(str(ROOT))]
    env = os.environ | {"DATSPACE_API": f"http://localhost:{port}", "PATH": os.pathsep.join(path)}

    def run(*words, cwd=site):
        done = subprocess.run([command, *words], cwd=cwd, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        if words[0] == "init" and not IN_FULL:
            lend_tools(site)
        return done.stdout

    return site, run, dev(site, port, command=[command], env=env), env["DATSPACE_API"]


def test_an_installed_package_makes_a_network_of_ones_own(installed):
    site, run, serving, _ = installed
    run("init", "site", cwd=site.parent)
    assert [path.name for path in (site / "extensions").iterdir()] == ["reading_time.py"]
    with serving:
        assert "Tide clock (example)" in run("ls")
        assert "checks passed" in run("check")
        [served] = (site / ".datspace").glob("*/served")
        files = [path for path in served.rglob("*") if path.is_file()]
        assert len(files) > 50
        assert [p.name for p in files if mentions(p.read_text(errors="replace"))] == []
    if IN_FULL:
        run("deploy", "--dry-run")


@pytest.mark.slow
def test_a_hugo_portfolio_moves_in(shared, installed):
    site, run, serving, origin = installed
    run("init", "site", cwd=site.parent)
    old = shared / "fixtures" / "portfolio"
    assert "14 works, 5 posts" in run("import", old)
    with serving, httpx.Client(base_url=origin, follow_redirects=True, timeout=30) as visitor:
        assert len(set(re.findall(r'href="/s/([\w-]+)"', visitor.get("/index/").text))) == 14
        assert len(set(re.findall(r'href="/posts/([\w-]+)"', visitor.get("/posts/").text))) == 5
        assert "Northwind Freight" in visitor.get("/cv").text
        addresses = (old / "old-urls.txt").read_text().split()
        assert {a: visitor.get(a).status_code for a in addresses} == dict.fromkeys(addresses, 200)
        assert "checks passed" in run("check", *([] if missing_for_pages() else ["--pages"]))


@pytest.mark.slow
def test_an_export_and_repositories_are_a_site_in_three_commands(command, installed, monkeypatch):
    site, run, serving, origin = installed
    export, code = zipped(site.parent / "export.zip", EXPORT), site.parent / "code"
    files = {"README.md": "# Tide\n\nA clock.\n\n![Its face](face.png)", "face.png": picture()}
    repository(code / "tide", files | {"main.rs": "fn main() {}"}, "git@github.com:ines/tide.git")
    repository(code / "work", {"README.md": "# Hush", "main.go": "package main"})

    run("init", "site", cwd=site.parent)
    monkeypatch.chdir(site)
    ended, shown = at_terminal([command, "import", export, code], ["1"], env={})
    assert ended == 0, shown
    with serving, httpx.Client(base_url=origin, follow_redirects=True, timeout=30) as visitor:
        front, work = visitor.get("/").text, visitor.get("/s/tide").text
        assert "Inês Marão" in front and "A clock." in front and "Robin" not in front
        assert "Staff Engineer" in visitor.get("/cv").text
        assert 'href="https://github.com/ines/tide"' in work
        face = re.search(r'<img[^>]* src="([^"]*face[^"]*)"', work)[1]
        assert visitor.get(face).headers["content-type"].startswith("image/")
        assert "work:tide" in run("skills", "Rust", "--json")
        assert "checks passed" in run("check")
    assert json.loads(run("build", "--json"))["leftOut"] == ["content/stations/work.md"]
    assert made_up_content(Project(site)) == []

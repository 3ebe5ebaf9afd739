"""`datspace init`, and the package as someone else installs it."""

import os
import re
import subprocess
import sys
import tomllib
from importlib.metadata import version

import httpx
import pytest

from datspace_cli.audit.checks.pages import missing_for_pages
from datspace_cli.deploy.preflight import config_problems
from datspace_cli.project.project import WORKERS, Project
from datspace_site.loading.content import load
from support.command import dev, lend_tools
from support.network import PROJECT, ROOT, free_port
from support.owner import mentions

# Installs by pip from the last commit, and installs every tool afresh. It takes minutes.
IN_FULL = bool(os.environ.get("DATSPACE_TEST_INSTALLS"))


def without_names(config):
    """A config less what differs between owners."""
    config.pop("routes", None)
    config["build"].pop("watch_dir", None)
    for mail in config.get("send_email", []):
        del mail["allowed_sender_addresses"]
    for limit in config.get("ratelimits", []):
        del limit["namespace_id"]
    return config


def test_the_starters_configs_are_the_committed_ones(datspace, tmp_path):
    name = PROJECT.config("ai")["name"].removesuffix("-ai")
    datspace("init", "same", "--name", name, "--domain", "example.test")
    for worker in WORKERS:
        written = Project(tmp_path / "same").config(worker)
        assert without_names(written) == without_names(PROJECT.config(worker))
    web = [(p / "workers/web/pyproject.toml").read_text() for p in (tmp_path / "same", ROOT)]
    assert tomllib.loads(web[0]) == tomllib.loads(web[1])


@pytest.mark.parametrize(
    "flags",
    [[], ["--domain", "example.test"], ["--bands", "io"], ["--name", 'Zoë\'s "Lab" \\ 🎛']],
)
def test_a_starter_is_sound_as_written(datspace, tmp_path, flags):
    assert "wrangler.toml" in datspace("init", "My Site", "--json", *flags).json["files"]
    project = Project(tmp_path / "My Site")
    assert "made up" in load(project.root).bundle.site.description
    assert config_problems(project, workers_dev=False) == []
    assert re.fullmatch("[a-z]+(-[a-z]+)*-ai", project.config("ai")["name"])


@pytest.mark.parametrize(
    "flags", [["--bands", "ai"], ["--bands", "io,tv"], ["--domain", "https://example.test"]]
)
def test_init_refuses_a_wrong_choice(datspace, tmp_path, flags):
    assert datspace("init", "new", *flags).code == 2 and not (tmp_path / "new").exists()


def test_init_overwrites_nothing(datspace, tmp_path):
    (tmp_path / "README.md").write_text("Mine")
    assert datspace("init", ".").code == 1 and (tmp_path / "README.md").read_text() == "Mine"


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
    """A new project, a function that runs the installed command in it, its `dev` and address."""
    site, port = tmp_path / "site", free_port()
    path = [part for part in os.get_exec_path() if not part.startswith(str(ROOT))]
    env = os.environ | {"DATSPACE_API": f"http://localhost:{port}", "PATH": os.pathsep.join(path)}

    def run(*words, cwd=site):
        done = subprocess.run([command, *words], cwd=cwd, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    run("init", "site", cwd=tmp_path)
    if not IN_FULL:
        lend_tools(site)
    return site, run, dev(site, port, command=[command], env=env), env["DATSPACE_API"]


@pytest.mark.slow
def test_an_installed_package_makes_a_network_of_ones_own(installed):
    site, run, serving, _ = installed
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
    _, run, serving, origin = installed
    old = shared / "fixtures" / "portfolio"
    assert "14 works, 5 posts" in run("import", old)
    with serving, httpx.Client(base_url=origin, follow_redirects=True, timeout=30) as visitor:
        assert len(set(re.findall(r'href="/s/([\w-]+)"', visitor.get("/index/").text))) == 14
        assert len(set(re.findall(r'href="/posts/([\w-]+)"', visitor.get("/posts/").text))) == 5
        assert "Northwind Freight" in visitor.get("/cv").text
        addresses = (old / "old-urls.txt").read_text().split()
        assert {a: visitor.get(a).status_code for a in addresses} == dict.fromkeys(addresses, 200)
        assert "checks passed" in run("check", *([] if missing_for_pages() else ["--pages"]))

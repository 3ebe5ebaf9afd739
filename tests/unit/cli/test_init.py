"""`datspace init`."""

import json
import re
import tomllib

import pytest

from datspace_cli.deploy.preflight import case_problems, config_problems
from datspace_cli.project.project import WORKERS, Project
from datspace_cli.project.starter.made_up import made_up_content
from datspace_site.loading.content import load
from support.command import COMMAND, at_terminal
from support.network import PROJECT, ROOT
from support.repositories import repository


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
    bands = ",".join(PROJECT.site().bands)
    datspace("init", "same", "--name", name, "--domain", "example.test", "--bands", bands)
    for worker in WORKERS:
        written = Project(tmp_path / "same").config(worker)
        if worker == "ai":  # This network has several domains.
            written["assets"]["run_worker_first"] += PROJECT.site().hosts.worker_first
        assert without_names(written) == without_names(PROJECT.config(worker))
    web = [(p / "workers/web/pyproject.toml").read_text() for p in (tmp_path / "same", ROOT)]
    assert tomllib.loads(web[0]) == tomllib.loads(web[1])


def test_a_starter_opens_on_its_owner_and_has_three_bands(datspace, tmp_path):
    datspace("init", "new")
    site = Project(tmp_path / "new").site()
    assert (site.home, site.bands) == ("profile", ["io", "ai", "dev"])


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


def test_a_named_owner_gets_a_site_with_nothing_made_up(datspace, tmp_path):
    name = 'Zoë "Z" O\'Hara \\'
    assert datspace("init", "mine", "--owner", f" {name}\n").code == 0
    project = Project(tmp_path / "mine")
    content = load(project.root)
    assert (content.bundle.site.name, project.name("ai")) == (name, "mine-ai")
    assert json.loads((project.root / "content/profile.json").read_text())["basics"]["name"] == name
    assert made_up_content(project) == case_problems(content, None) == content.warnings == []


def test_init_imports_what_its_flags_name(datspace, tmp_path):
    repository(tmp_path / "code/tide", {"README.md": "# Tide"})
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/2020-01-02-kilns.md").write_text("# Kilns")
    flags = ["--owner", "Ada Heron", "--import", "code", "--import", "notes", "--json"]
    counts = datspace("init", "mine", *flags).json["import"]["counts"]
    assert (counts["posts"], counts["drafts"]) == (1, 1)
    assert "Ada Heron" in (tmp_path / "mine/content/profile.json").read_text()
    assert Project(tmp_path / "mine").site().name == "Ada Heron"


def test_an_import_that_fails_leaves_a_way_on(datspace, tmp_path):
    assert datspace("init", "a", "--import", "gone").code == 2 and not (tmp_path / "a").exists()
    (tmp_path / "empty").mkdir()
    ran = datspace("init", "a", "--owner", "Ada", "--import", "empty")
    assert ran.code == 1 and "datspace import PATH" in ran.err and load(tmp_path / "a")


def test_at_a_terminal_init_asks(datspace, tmp_path):
    for name in ("kiln", "tide"):
        repository(tmp_path / "my code" / name, {"README.md": "Words."})
    answers = ["Ada Heron", "gone", "~/my\\ code ", "", "2"]
    code, shown = at_terminal([*COMMAND, "init", "mine"], answers, env={"HOME": str(tmp_path)})
    assert code == 0 and "There is no file or folder gone" in shown, shown
    content = load(tmp_path / "mine")
    assert [work.slug for work in content.works] == ["tide"]
    assert content.bundle.site.name == "Ada Heron"

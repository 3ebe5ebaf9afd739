"""`datspace init`."""

import re
import tomllib

import pytest

from datspace_cli.deploy.preflight import config_problems
from datspace_cli.project.project import WORKERS, Project
from datspace_site.loading.content import load
from support.network import PROJECT, ROOT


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

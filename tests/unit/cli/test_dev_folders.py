"""How `datspace dev` claims, clears and watches its folders."""

import subprocess
from functools import partial
from itertools import islice

import pytest

from datspace_cli.dev.claim import claim, run_folder
from datspace_cli.dev.live.edits import edits
from datspace_cli.failure import Failure
from datspace_cli.project.project import Project
from support.command import save_by_rename


def test_a_child_that_outlives_its_run_keeps_the_data_claimed(tmp_path):
    with claim(tmp_path) as lock:
        child = subprocess.Popen(["cat"], stdin=subprocess.PIPE, pass_fds=[lock])
    with child, pytest.raises(Failure, match="--state DIR --port"), claim(tmp_path, seconds=0):
        pass
    with claim(tmp_path):
        assert child.returncode == 0


def test_a_run_clears_what_a_power_cut_left_of_its_own_data_folders_runs(tmp_path):
    start = partial(run_folder, Project(tmp_path))
    with start(tmp_path / "a") as left, start(tmp_path / "b") as beside, start(tmp_path / "a"):
        assert (left.exists(), beside.exists()) == (False, True)


def test_saves_by_rename_and_folders_made_later_are_seen(tmp_path):
    config, theme = tmp_path / "wrangler.toml", tmp_path / "theme"
    config.touch()
    (tmp_path / "content").mkdir()
    changes = edits([tmp_path / "content", theme], [config])

    def is_seen(path):
        return any(path in changed for changed in islice(changes, 100))

    for text in "ab":
        save_by_rename(config, text)
        assert is_seen(config)
    theme.mkdir()
    assert is_seen(theme)
    (theme / "a.css").touch()
    assert is_seen(theme / "a.css")

"""A deploy does not publish the starter's owner or examples by accident."""

import pytest

from datspace_cli.project.project import Project
from datspace_cli.project.starter import write_starter
from datspace_cli.project.starter.made_up import made_up_content
from support.accounts import FROM_HOME, account, steps
from support.command import adopted, edit

__all__ = ["account"]


def test_each_made_up_file_is_named_until_it_is_the_owners(tmp_path):
    write_starter(tmp_path, "example", None, ["io"])
    project, about = Project(tmp_path), tmp_path / "content/pages/about.md"

    def named():
        return {line.split()[0].rpartition("/")[2] for line in made_up_content(project)}

    examples = {"about.md", "first-post.md", "seed-library.md", "tide-clock.md"}
    assert named() == {"site.toml", "profile.json", *examples}
    edit(tmp_path / "content/profile.json", "Robin Example", "Ada Heron")
    edit(about, "title: About", "title: Me")
    assert {"profile.json", "about.md"} <= named()
    edit(about, "title: Me", "title: Me\ndraft: true")
    assert "about.md" not in named()
    assert made_up_content(adopted(project)) == []


@pytest.mark.slow
def test_a_deploy_stops_first_and_a_dry_run_warns(datspace, account):
    edit(account.project.root / "content/profile.json", "Robin Heron", "Robin Example")
    for flags in ([], ["--temporary"]):
        ran = account.deploy(*flags, **FROM_HOME)
        assert (ran.code, steps(ran), account.uploads) == (1, ["settings"], [])
        assert "content/profile.json" in ran.err and "datspace import" in ran.err
    assert account.deploy("--with-examples", **FROM_HOME).code == 0
    ran = datspace("deploy", "--dry-run")
    assert ran.code == 0 and "Warning: content/profile.json" in ran.err

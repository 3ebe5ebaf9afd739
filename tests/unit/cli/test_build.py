import filecmp
import re
import shutil
import subprocess

import pytest

from datspace_cli.dev.configs import local_secrets
from datspace_cli.failure import Failure
from datspace_cli.project.build import build
from datspace_site.loading.content import load
from support import example
from support.command import starter
from support.network import ROOT, example_project
from support.small_site import render_site


def test_a_catalog_past_the_limit_is_refused(datspace, tmp_path, monkeypatch):
    monkeypatch.chdir(starter(tmp_path / "site", bands=["io"]).root)
    monkeypatch.setattr("datspace_site.loading.content.MAX_CATALOG_BYTES", 1000)
    refused = datspace("build")
    assert refused.code == 1 and "the limit is 1,000" in refused.err
    assert not (tmp_path / "site/build/ai").exists()


def test_a_build_counts_what_it_made(datspace, tmp_path, monkeypatch):
    monkeypatch.chdir(starter(tmp_path / "site", bands=["io"]).root)
    assert datspace("build").out == "Built 2 works, 1 post and 1 page.\n"


def test_a_build_does_not_replace_folders_that_it_did_not_make(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "site" / "mine.txt").touch()
    with pytest.raises(Failure, match="no build made"):
        build(example_project(), tmp_path)
    assert (tmp_path / "site" / "mine.txt").exists()


@pytest.mark.parametrize("rules", [None, "other"])
def test_a_data_folder_hides_its_secrets_from_git_and_nothing_else(tmp_path, rules):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    (tmp_path / "notes.txt").touch()
    if rules:
        (tmp_path / ".gitignore").write_text(rules)
    assert local_secrets(tmp_path) == local_secrets(tmp_path)
    status = subprocess.check_output(["git", "status", "--short"], cwd=tmp_path, text=True)
    assert status == "?? notes.txt\n"


def test_a_page_can_show_a_picture_from_the_media_folder(tmp_path):
    content = shutil.copytree(example.ROOT / "content", tmp_path / "content")
    (tmp_path / "node_modules").symlink_to(ROOT / "node_modules")
    (content / "media").mkdir()
    picture = shutil.copy(ROOT / "docs" / "tuner.png", content / "media")
    with (content / "pages" / "about.md").open("a") as page:
        page.write("\n![The tuner](/media/tuner.png)\n")
    (out := tmp_path / "out").mkdir()
    render_site(load(tmp_path), tmp_path, out)
    assert 'src="/media/tuner.png"' in (out / "about.html").read_text()
    assert filecmp.cmp(picture, out / "media" / "tuner.png", shallow=False)


def test_a_site_with_no_domain_is_built_for_the_address_given(datspace, tmp_path, monkeypatch):
    monkeypatch.chdir(starter(tmp_path / "site", bands=["io", "ai"]).root)
    site, address = tmp_path / "site/build/site", "https://mine-ai.someone.workers.dev"
    assert datspace("build").code == 0
    ids = re.findall("<id>.*?</id>", (site / "_feed.xml").read_text())
    monkeypatch.setenv("DATSPACE_ADDRESS", f"{address}/")
    assert datspace("build").code == 0
    for file, text in {
        "index.html": f'rel="canonical" href="{address}/"',
        "ai.html": f"{address}/mcp",
        "about.html": f'og:image" content="{address}/assets/',
        "feed.xml": f'href="{address}/posts/first-post"',
        "sitemap.xml": f"<loc>{address}/about</loc>",
        "robots.txt": f"Sitemap: {address}/sitemap.xml",
        "llms.txt": f"{address}/mcp",
    }.items():
        assert text in (site / file).read_text(), file
    assert ids and re.findall("<id>.*?</id>", (site / "feed.xml").read_text()) == ids
    assert not [page for page in site.rglob("*.html") if "this-host" in page.read_text()]
    monkeypatch.setenv("DATSPACE_ADDRESS", "mine.workers.dev/about")
    assert "DATSPACE_ADDRESS must be an address" in datspace("build").err

"""The example network with another CV and other settings, for tests of its pages."""

import json
import shutil
from urllib.parse import urlsplit

import tomlkit

from datspace_site.loading.content import load
from datspace_site.pages.builder import file_of
from support import example
from support.browser import ROOT
from support.small_site import render_site


def write_site(root, resume=None, **settings):
    """`resume` takes the place of profile.json, and `settings` of those in site.toml."""
    content = root / "content"
    shutil.copytree(example.ROOT / "content", content)
    (root / "node_modules").symlink_to(ROOT / "node_modules")
    site = tomlkit.parse((content / "site.toml").read_text("utf-8")).unwrap() | settings
    (content / "site.toml").write_text(tomlkit.dumps(site), "utf-8")
    if resume is not None:
        (content / "profile.json").unlink()
        (content / "resume.json").write_text(json.dumps(resume), "utf-8")
    return root


def rendered(root):
    (root / "out").mkdir()
    render_site(load(root), root, root / "out")
    return root / "out"


def open_built(visit, out, address, **options):
    """A page of a built site, with no server. For tests of what happens in the browser alone."""

    def serve(route):
        path = urlsplit(route.request.url).path
        if path == "/studio/live":  # The lamp asks the Worker, and there is none.
            route.fulfill(json={"live": False})
        else:
            route.fulfill(path=out / (path if "." in path else file_of(path))[1:])

    page = visit(**options)
    page.route("**/*", serve)
    page.goto(address)
    return page

"""Opens each band and sort of page in Chromium: it must render with no error and pass axe-core."""

import os
import re
import shutil
from collections.abc import Iterator
from importlib.util import find_spec
from typing import TYPE_CHECKING

from platformdirs import user_cache_path

from datspace_cli.audit.checks import Result
from datspace_cli.client.client import Client
from datspace_cli.client.connection import Connection, is_loopback
from datspace_cli.failure import Failure
from datspace_cli.project.project import Project
from datspace_cli.project.toolchain import NPM_PACKAGES, Toolchain
from datspace_cli.terminal import note
from datspace_contract.content.site import BANDS, Site

if TYPE_CHECKING:
    from playwright.sync_api import Page

WCAG = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]
_BROWSERS = (
    *("chromium", "chromium-browser", "google-chrome", "google-chrome-stable"),
    *(f"/Applications/{name}.app/Contents/MacOS/{name}" for name in ("Google Chrome", "Chromium")),
)
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
_LOOPBACK_ONLY = [
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE *localhost, EXCLUDE 127.*, EXCLUDE ::1",
]
_SETTLE_MS = 400
# A zone adds this script to each page. The pages' policy blocks it, which harms no visitor.
# `Cache-Control: no-transform` would keep it out, but Cloudflare then compresses no page.
_BEACON = "https://static.cloudflareinsights.com/beacon.min.js"
_ABOUT_BEACON = (
    "Cloudflare's Web Analytics adds a script that the pages block, so it counts nothing. "
    "Turn its automatic set-up off for this domain; to count readers, set analytics in site.toml."
)
_RENDER_FAULTS = """() => [
  !document.title && "it has no title",
  !document.body.innerText.trim() && "it shows no text",
  !document.styleSheets.length && "it has no styles",
  document.documentElement.scrollWidth > innerWidth && "it scrolls sideways",
].filter(Boolean)"""


def find_chromium() -> str | None:
    names = [os.environ["CHROME_PATH"]] if os.environ.get("CHROME_PATH") else _BROWSERS
    return next(filter(None, map(shutil.which, names)), None)


def missing_for_pages() -> list[str]:
    needs = {
        "Playwright: pip install playwright, or this package's `pages` extra": find_spec(
            "playwright"
        ),
        "Chromium or Chrome, on PATH or named by CHROME_PATH": find_chromium(),
    }
    return [f"--pages needs {need}" for need, found in needs.items() if not found]


def check_pages(network: Client, project: Project | None) -> Iterator[Result]:
    from playwright.sync_api import Error, sync_playwright

    axe, urls = _axe_source(project), _addresses(network, project.site() if project else None)
    if network.arrival:  # Each band's domain has a certificate of its own.
        for url in (url for url in urls if not url.startswith(f"{network.api}/")):
            with Connection(url) as band:
                band.arrival = network.arrival
                band.send("GET", "/")
    flags = _QUIET + (_LOOPBACK_ONLY if is_loopback(network.api) else [])
    with sync_playwright() as playwright:
        try:
            browser = playwright.chromium.launch(executable_path=find_chromium(), args=flags)
        except Error as error:
            raise Failure(f"Chromium did not start: {error.message}") from None
        has_beacon = False
        for url in urls:
            with browser.new_context(viewport={"width": 960, "height": 640}) as context:
                try:
                    faults = _faults(context.new_page(), url, axe)
                except Error as error:
                    faults = [error.message.partition("\n")[0]]
            own = [fault for fault in faults if not _is_blocked_beacon(fault)]
            has_beacon = has_beacon or own != faults
            yield Result("page", url, "; ".join(dict.fromkeys(own)) or None)
    if has_beacon:
        note(_ABOUT_BEACON)


def _is_blocked_beacon(fault: str) -> bool:
    return f"'{_BEACON}" in fault and "Content Security Policy" in fault


def _addresses(network: Client, site: Site | None) -> list[str]:
    """Each band at its own domain when that is what is being checked, else by its path."""
    api = network.api
    if site is None:
        bands = [b for b in BANDS if b == "io" or network.send("GET", f"/{b}").status_code != 404]
    else:
        bands = site.bands
    urls = {band: f"{api}/{band}" for band in bands}
    if site and api == f"https://{site.agents_domain}":
        # The studio's domain may lead to another application.
        urls |= {band: site.band_url(band) for band in bands if band != "studio"}
    stations = network.list_stations().stations[:1]
    paths = ["/index/", *(f"/s/{s.slug}" for s in stations), *_optional_paths(network)]
    return [*urls.values(), *(api + path for path in paths)]


def _optional_paths(network: Client) -> Iterator[str]:
    """The profile, the posts and the newest of them, the tags and the CV, if the site has them."""
    for path in ("/home/", "/posts/", "/tags/", "/cv"):
        reply = network.send("GET", path)
        if reply.status_code != 404:
            yield path
        if path == "/posts/" and (post := re.search('href="(/posts/[a-z0-9-]+)"', reply.text)):
            yield post[1]


def _faults(page: "Page", url: str, axe: str) -> list[str]:
    faults: list[str] = []
    page.on("pageerror", lambda error: faults.append(f"a script failed: {error.message}"))
    page.on("console", lambda line: faults.append(line.text) if line.type == "error" else None)
    reply = page.goto(url)
    if reply and not reply.ok:
        return [f"HTTP {reply.status}"]
    page.wait_for_timeout(_SETTLE_MS)
    page.evaluate(axe)
    options = {"runOnly": WCAG, "resultTypes": ["violations"], "preload": False}
    for rule in page.evaluate("async (options) => (await axe.run(options)).violations", options):
        faults.append(f"axe {rule['id']} at {rule['nodes'][0]['target'][0]}")
    faults += page.evaluate(_RENDER_FAULTS)
    return faults


def _axe_source(project: Project | None) -> str:
    if project:
        modules = Toolchain(project).node_modules()
    else:
        cache = user_cache_path("datspace", ensure_exists=True)
        pinned = [name for name in NPM_PACKAGES if name.startswith("axe-core@")]
        modules = Toolchain(Project(cache)).npm_install(cache, pinned)
    return (modules / "axe-core" / "axe.min.js").read_text("utf-8")

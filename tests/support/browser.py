"""Real Chromium for tests. Import `browser` and `visit` into a conftest to use them.

    def test_something(visit, network):
        page = visit(network.band("fm"), viewport=PHONE, reduced_motion="reduce")

A test fails by itself if a page that it opened logged an error, threw, or asked for another host.
"""

import re
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import (
    Browser,
    BrowserContext,
    ConsoleMessage,
    Page,
    expect,
    sync_playwright,
)

from datspace_cli.audit.checks.pages import WCAG, find_chromium

ROOT = Path(__file__).parents[2]
PHONE = {"width": 360, "height": 740}
DESK = {"width": 1440, "height": 900}

_DISABLED_FEATURES = [
    # Chromium's own toolbar and spare process cost as much, for each new profile, as our page.
    *("InitialWebUI", "WebUIReloadButton", "WebUIOmniboxPopup", "WebUIOmniboxAimPopup"),
    *("PreloadTopChromeWebUI", "SpareRendererForSitePerProcess"),
    # The flag replaces Playwright's, so these are from its list.
    *("AvoidUnnecessaryBeforeUnloadCheckSync", "DestroyProfileOnBrowserClose", "HttpsUpgrades"),
    *("HttpsFirstBalancedModeAutoEnable", "LensOverlay", "MediaRouter", "PaintHolding"),
    *("ThirdPartyStoragePartitioning", "AvoidCorsURLLoaderRestartOnRedirect", "AimEnabled"),
    *("OptimizationHints", "NetworkTimeServiceQuerying", "PreconnectToSearch"),
]
FLAGS = [
    f"--disable-features={','.join(_DISABLED_FEATURES)}",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--no-proxy-server",
    # Only loopback resolves, so no test can reach a deployed network.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE *.localhost, "
    "EXCLUDE 127.0.0.1",
]
HOW_TO_GET_IT = (
    "needs Chromium or Chrome: `apt install chromium`, `brew install --cask google-chrome`, "
    "or set CHROME_PATH"
)
_LOOPBACK = re.compile(r"(.+\.)?localhost|127\.0\.0\.1")

# As long as Playwright waits for a click. Its five seconds for an assertion fail a busy machine.
expect.set_options(timeout=30_000)


class Visitor:
    """Opens each page in a fresh profile, and collects what goes wrong there."""

    def __init__(self, browser: Browser) -> None:
        self._browser = browser
        self._contexts: list[BrowserContext] = []
        self._expected: list[str] = []
        self.errors: list[str] = []
        self.requests: list[str] = []

    def __call__(self, url: str | None = None, *, script: str = "", **options: Any) -> Page:
        """`script` runs before the page's own; `options` are those of `new_context`."""
        context = self._browser.new_context(**{"viewport": {"width": 960, "height": 640}} | options)
        self._contexts.append(context)
        context.on("console", self._hear)
        context.on("weberror", lambda failure: self.errors.append(str(failure.error)))
        context.on("request", lambda request: self.requests.append(request.url))
        if script:
            context.add_init_script(f"if (location.host) {{ {script} }}")
        page = context.new_page()
        if url:
            page.goto(url)
        return page

    def expect_error(self, pattern: str) -> None:
        """Lets console errors that match pass, such as Chromium's own line about a 404."""
        self._expected.append(pattern)

    def faults(self) -> list[str]:
        errors = [e for e in self.errors if not any(re.search(p, e) for p in self._expected)]
        hosts = {urlsplit(url).hostname for url in self.requests if url.startswith(("http", "ws"))}
        return errors + [f"asked {host}" for host in hosts if not _LOOPBACK.fullmatch(host or "")]

    def close(self) -> None:
        for context in self._contexts:
            context.close()

    def _hear(self, message: ConsoleMessage) -> None:
        if message.type == "error":
            self.errors.append(f"{message.text} ({message.location['url']})")


# Playwright keeps an event loop running, which would break `asyncio.run` in later modules.
@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    path = find_chromium() or pytest.skip(HOW_TO_GET_IT)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture
def visit(browser: Browser) -> Iterator[Visitor]:
    visitor = Visitor(browser)
    yield visitor
    visitor.close()
    assert visitor.faults() == []


def until(page: Page, expression: str, seconds: float = 30) -> Any:
    """Polls for a truthy value. The pages' policy refuses Playwright's `wait_for_function`."""
    deadline = time.monotonic() + seconds
    while not (value := page.evaluate(expression)):
        assert time.monotonic() < deadline, f"never became true: {expression}"
        page.wait_for_timeout(40)
    return value


def axe_violations(page: Page) -> list[str]:
    """Each breach of WCAG 2.1 A and AA, with the elements at fault."""
    page.evaluate(_axe())
    options = {"runOnly": WCAG, "resultTypes": ["violations"], "preload": False}
    found = page.evaluate("async (options) => (await axe.run(options)).violations", options)
    return [f"{rule['id']}: {[node['target'] for node in rule['nodes']]}" for rule in found]


def scrolls_sideways(page: Page) -> bool:
    root = "document.documentElement"
    return page.evaluate(f"{root}.scrollWidth > {root}.clientWidth")


@cache
def _axe() -> str:
    return (ROOT / "node_modules" / "axe-core" / "axe.min.js").read_text()

"""Measures the pages: weight, the tuner's cost a frame, and Lighthouse's scores.

    .venv/bin/python bench/pages.py

Lighthouse runs if it is on PATH (`npm install -g lighthouse`, with Node 22.19 or later).
"""

import gzip
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from datspace_cli.audit.checks.pages import find_chromium
from datspace_site.loading.content import load

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from support.browser import DESK, FLAGS, HOW_TO_GET_IT, ROOT, Visitor
from support.network import PROJECT, Network

CONTENT = load(ROOT)
BUNDLE = CONTENT.bundle
BANDS = [f"/{band}" for band in ("ai", "dev", "music") if band in BUNDLE.site.bands]
WORKS = [f"/s/{work.slug}" for work in BUNDLE.stations]
PATHS = [
    "/",
    "/index/",
    *WORKS,
    *(e.path for e in CONTENT.network.catalog.entries() if e.kind == "page"),
    *BANDS,
]
CATEGORIES = ["performance", "accessibility", "best-practices", "seo"]
DRAG_STEPS = 300
LIGHTHOUSE_RUNS = 3
LIGHTHOUSE_PATHS = ["/", "/index/", WORKS[0], *BANDS]


def table(heads, rows):
    for cells in (heads, ["---"] * len(heads), *rows):
        print(f"| {' | '.join(map(str, cells))} |", flush=True)
    print()


def weight(visit, network, path):
    """Kilobytes of all that a first visit asks for, each file gzipped, less fonts and feeds."""
    visit.requests.clear()
    page = visit(network.url + path)
    page.wait_for_load_state("networkidle")
    urls = {url for url in visit.requests if "/assets/" in url and not url.endswith(".woff2")}
    # A browser with no tab strip asks for no icon.
    urls |= {page.url, page.evaluate("document.querySelector('[rel=icon]').href")}
    page.close()
    size = sum(len(gzip.compress(network.http.get(url).content)) for url in urls)
    return f"{size / 1000:.1f}", len(urls)


def frame_cost(visit, network):
    """Milliseconds a frame in script, and in style and layout, with a new frequency each frame."""
    page = visit(network.url, viewport=DESK)
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
    page.evaluate("""() => {
        window.frameCount = 0;
        const count = () => (window.frameCount++, requestAnimationFrame(count));
        count();
    }""")

    def totals():
        read = {m["name"]: m["value"] for m in devtools.send("Performance.getMetrics")["metrics"]}
        layout = read["LayoutDuration"] + read["RecalcStyleDuration"]
        return read["ScriptDuration"], layout, page.evaluate("window.frameCount")

    page.mouse.move(20, 300)
    page.mouse.down()
    before = totals()
    for step in range(1, DRAG_STEPS + 1):
        page.mouse.move(20 + 14 * min(step % 200, 200 - step % 200), 300)
    script, layout, frames = (new - old for old, new in zip(before, totals(), strict=True))
    page.close()
    # Frames in which the dial did not move are not allowed to thin the cost out.
    frames = min(frames, DRAG_STEPS)
    return f"{1000 * script / frames:.2f}", f"{1000 * layout / frames:.2f}"


def lighthouse(url, chromium):
    """The median of each score, with Lighthouse's default phone and throttling."""
    flags = ["--headless", *(re.sub("=(.*)", r'="\1"', flag) for flag in FLAGS)]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = ["lighthouse", url, "--output=json", "--quiet", "--no-enable-error-reporting"]
    command += [f"--only-categories={','.join(CATEGORIES)}", f"--chrome-flags={' '.join(flags)}"]
    environment, runs = os.environ | {"CHROME_PATH": chromium}, []
    # Now and then it fails to record a trace, and asks to be run again.
    for _ in range(3 * LIGHTHOUSE_RUNS):
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        if done.returncode == 0:
            runs.append(json.loads(done.stdout)["categories"])
        if len(runs) == LIGHTHOUSE_RUNS:
            return [round(100 * statistics.median(r[c]["score"] for r in runs)) for c in CATEGORIES]
    sys.exit(f"Lighthouse keeps failing on {url}: {done.stderr}")


def main():
    chromium = find_chromium() or sys.exit(f"This {HOW_TO_GET_IT}.")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with Network(folder, project=PROJECT) as network:
            network.deploy()
            with sync_playwright() as playwright:
                visit = Visitor(playwright.chromium.launch(executable_path=chromium, args=FLAGS))
                weights = [(f"`{path}`", *weight(visit, network, path)) for path in PATHS]
                table(["Page", "KB gzipped", "Files"], weights)
                heads = ["Script, ms a frame", "Style and layout, ms a frame"]
                table(heads, [frame_cost(visit, network)])
            if shutil.which("lighthouse"):
                scores = [
                    (f"`{p}`", *lighthouse(network.url + p, chromium)) for p in LIGHTHOUSE_PATHS
                ]
                table(["Page", *CATEGORIES], scores)
            else:
                print("Lighthouse is not on PATH, so its scores are left out.\n")


if __name__ == "__main__":
    main()

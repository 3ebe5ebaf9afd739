"""What an owner of 1,000 entries waits for: an edit under `datspace dev`, and a build."""

import os
import resource
import shutil
import subprocess
import time
from statistics import median

import large
from playwright.sync_api import sync_playwright

from datspace_cli.audit.checks.pages import find_chromium
from support.browser import FLAGS
from support.command import COMMAND, dev, polling, save_by_rename
from support.network import eventually, free_port

EDITS = 7
BUILDS = 3
# Long enough for the catalog of the last edit to be on its way, as it is when someone writes.
PAUSE_SECONDS = 1
# Notes when each word that this file adds is first painted.
NOTE_TIME = """addEventListener("DOMContentLoaded", () => requestAnimationFrame(() =>
  seen(document.body.textContent.match(/marker\\d+/g) ?? [], Date.now())))"""


def edit_loop(folder):
    entries, port, seen = large.entries(), free_port(), {}
    root, entry = large.write_project(folder / "ours", entries).root, entries[501]
    posts, url = root / "content" / entry.folder, f"http://localhost:{port}"

    def note(words, ms):
        for word in words:
            seen.setdefault(word, ms / 1000)

    def timed(file, text):
        word = f"marker{len(seen)}"
        page.wait_for_timeout(1000 * PAUSE_SECONDS)
        saved = time.time()
        save_by_rename(file, text.replace("MARKER", word))
        while word not in seen:
            assert time.time() < saved + 60, process.printed()
            page.wait_for_timeout(50)
        return seen[word] - saved

    with dev(root, port) as process, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=find_chromium(), args=FLAGS).new_page()
        page.expose_function("seen", note)
        page.add_init_script(NOTE_TIME)
        with polling(url + entry.path) as outcomes:
            page.goto(url + entry.path)
            edited = [
                timed(posts / f"{entry.slug}.md", f"{entry.text}\nMARKER") for _ in range(EDITS)
            ]
            page.goto(f"{url}/posts/")
            new = "---\ntitle: MARKER\ndate: 2025-01-01\n---\nNew."
            added = [timed(posts / f"new-{number}.md", new) for number in range(3)]
            rebuilds = process.printed().count("Rebuilt")
            saved = time.time()
            save_by_rename(root / "content" / "_redirects", "/old /posts/ 301")
            eventually(lambda: process.printed().count("Rebuilt") > rebuilds, 180)
            restart = time.time() - saved
    yield "an edit, until it is painted", f"{median(edited):.2f} s, at most {max(edited):.2f} s"
    yield "a new post, until it is listed", f"{median(added):.2f} s"
    yield "an edit that restarts wrangler", f"{restart:.1f} s"
    yield "requests refused meanwhile", f"{sum(o != 200 for o in outcomes)} of {len(outcomes)}"


def cost_of(command, folder, *made):
    """Seconds on the clock and of CPU, once what an earlier run made is removed."""
    for name in made:
        shutil.rmtree(folder / name, ignore_errors=True)
    # Python keeps its bytecode, as it does for an owner, even where this shell turns that off.
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": f"{folder}-bytecode"}
    before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run(command, cwd=folder, env=env, check=True, stdout=subprocess.DEVNULL)
    after, took = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter() - began
    return took, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def cold_build(folder):
    if not (hugo := shutil.which("hugo")):
        yield "not measured", "it needs hugo on PATH"
        return
    entries = large.entries()
    large.write_project(folder / "ours", entries)
    large.write_hugo(folder / "hugo", entries)
    plain = [hugo, "--quiet", "--config=hugo.toml,plain.toml"]
    builds = {
        "ours": ([*COMMAND, "build"], folder / "ours", "build", ".datspace/cache"),
        "Hugo, with the same outputs": ([hugo, "--quiet"], folder / "hugo", "public"),
        "Hugo, with HTML alone": (plain, folder / "hugo", "public"),
    }
    rounds = [[cost_of(*build) for build in builds.values()] for _ in range(BUILDS)]
    costs = [[*map(median, zip(*runs, strict=True))] for runs in zip(*rounds, strict=True)]
    (ours, our_cpu), *_ = costs
    for name, (took, cpu) in zip(builds, costs, strict=True):
        ratios = "" if name == "ours" else f": ours is {ours / took:.1f}x, {our_cpu / cpu:.1f}x"
        yield name, f"{took:.1f} s, {cpu:.1f} s of CPU{ratios}"

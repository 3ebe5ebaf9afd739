"""`datspace dev` as a process, from its start to its end."""

import os
import shutil
import signal
import socket
import subprocess
from contextlib import chdir
from functools import partial

import httpx
import pytest

from datspace_cli.dev.claim import claim
from support.browser import until
from support.command import COMMAND, dev, edit, polling, save_by_rename, starter
from support.network import eventually, free_port


def _process_table():
    listing = subprocess.check_output(
        ["ps", "-A", "-ww", "-o", "pid=,ppid=,stat=,args="], text=True
    )
    rows = (line.split(None, 3) for line in listing.splitlines())
    return [(int(pid), int(parent), args) for pid, parent, state, args in rows if state[0] != "Z"]


def running():
    return {pid for pid, _, _ in _process_table()}


def descendants(root):
    """The command line of each, by its id."""
    found, table = {}, _process_table()
    while more := {p: args for p, up, args in table if up in (root, *found) and p not in found}:
        found |= more
    return found


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """One `datspace dev`. Each test leaves its project sound, and the last one kills it."""
    folder, port = tmp_path_factory.mktemp("dev") / "site", free_port()
    root = starter(folder, bands=["io", "dev"]).root
    shutil.rmtree(root / "content/posts")
    (root / "content/pages/about.md").write_text("# About\n\n" + "A line.\n\n" * 200)
    edit(root / "content/stations/tide-clock.md", "title:", "frequency: 91.5\ntitle:")
    with dev(root, port, "--state", folder.parent / "data") as process:
        process.root, process.port, process.url = root, port, f"http://localhost:{port}"
        yield process


def test_it_serves_the_projects_bands_and_records_its_deploy(datspace, run):
    printed = run.printed()
    assert f"http://dev.localhost:{run.port}/" in printed and f"{run.url}/mcp" in printed
    assert "fm.localhost" not in printed
    assert httpx.get(f"{run.url}/fm", trust_env=False).status_code == 404
    # As a browser without JavaScript gets it.
    shown = httpx.get(f"{run.url}/dev", trust_env=False).text.partition("<body")[2]
    assert f"curl {run.url}/api/" in shown
    assert len(datspace("ledger", "--type=deploy", "--json", "--api", run.url).json["events"]) == 1


def test_the_owners_commands_find_the_token_in_its_data_folder(datspace, run, monkeypatch):
    monkeypatch.chdir(run.root)
    assert datspace("inbox", "--api", run.url).out == "No messages.\n"


@pytest.mark.slow
def test_a_second_run_gets_neither_its_port_nor_its_data(run, tmp_path):
    def second(*flags):
        words = [*COMMAND, "dev", *map(str, flags)]
        ended = subprocess.run(words, cwd=run.root, capture_output=True, text=True, timeout=60)
        assert ended.returncode == 1
        return ended.stderr

    assert f"Port {run.port} cannot be used" in second("--port", run.port, "--state", tmp_path)
    data = run.root.parent / "data"
    assert "is using the data" in second("--port", free_port(), "--state", data)


def test_edits_show_in_the_browser_and_no_request_is_refused(run, browser):
    root, url = run.root, run.url
    about, post = root / "content/pages/about.md", root / "content/posts/herons.md"
    with (
        httpx.Client(base_url=url, timeout=120, trust_env=False) as http,
        polling(f"{url}/about") as statuses,
        browser.new_context() as context,
    ):
        page, complaints = context.new_page(), []
        page.set_default_timeout(120_000)
        page.on("console", lambda message: complaints.append(message.text))
        page.goto(f"{url}/about", wait_until="networkidle")
        page.evaluate("scrollTo(0, 1500)")
        before = http.get("/about")

        save_by_rename(about, about.read_text() + "Kingfisher.\n")
        page.get_by_text("Kingfisher").wait_for()
        until(page, "scrollY === 1500")
        after = http.get("/about", headers={"if-none-match": before.headers["etag"]})
        assert after.status_code == 200 and "Kingfisher" in after.text
        policy = before.headers["content-security-policy"]
        assert after.headers["content-security-policy"] == policy
        assert "Kingfisher" in http.get("/api/search?q=kingfisher").text
        assert "Kingfisher" in http.get("/llms-full.txt").text

        post.parent.mkdir()
        post.write_text("---\ntitle: Herons\ndate: <img src=x>\n---\n")
        notice = page.locator("#datspace-error")
        assert "herons.md: date" in notice.inner_text() and "<img src=x>" in notice.inner_text()
        post.write_text("---\ntitle: Herons\ndate: 2024-01-02\ndraft: true\nodd: 1\n---\nGrey.")
        page.get_by_role("link", name="Posts").wait_for()
        assert notice.count() == 0
        new = http.get("/posts/herons")
        assert "Grey." in new.text and new.headers["content-security-policy"] == policy
        assert http.get("/posts").headers["location"] == "/posts/"
        assert http.get("/posts/herons.md").headers["content-type"].startswith("text/markdown")
        # As deployed, where the page is a file.
        assert "<h1" in http.get("/posts/herons", headers={"accept": "text/markdown"}).text
        assert f"{url}/posts/herons" in http.get("/feed.xml").text

        (root / "content/talks").mkdir()
        (root / "content/talks/2024-01-03-eels.md").write_text(
            "---\ntitle: Eels\nvenue: Ely\n---\n"
        )
        with (root / "content/site.toml").open("a") as settings:
            settings.write('\n[sections.talks.keys]\nvenue = "text"\n')
        eventually(lambda: "Ely" in http.get("/talks/").text, 120)
        assert http.get("/api/entries?kind=talk").json()["entries"][0]["fields"] == {"venue": "Ely"}
        feed = http.get("/talks/feed.xml")
        assert f"{url}/talks/eels" in feed.text and "atom" in feed.headers["content-type"]

        (root / "content/stations/seed-library.md").rename(root / "content/pages/seeds.txt~")
        eventually(lambda: http.get("/s/seed-library").status_code == 404, 120)
        assert http.get("/api/works/seed-library").status_code == 404
        assert not complaints

        # This one restarts wrangler.
        (root / "content/_redirects").write_text("/old /posts/herons 301\n")
        eventually(lambda: http.get("/old").status_code == 301, 120)
        calls = [event["data"] for event in http.get("/ledger.json").json()["events"]]
        assert {"surface": "json", "tool": "search"} in calls
        assert run.printed().count("odd: is not a known key") == 1
        assert "env.LEDGER" not in run.printed() and "200 OK" not in run.printed()
    assert set(statuses) == {200}


@pytest.mark.slow
def test_a_bad_edit_is_named_and_the_last_good_build_is_served(datspace, run):
    station, config = run.root / "content/stations/tide-clock.md", run.root / "wrangler.toml"
    edit(station, "frequency: 91.5", "frequency: 9")
    eventually(lambda: "tide-clock.md: frequency" in run.printed(), 120)
    assert "The build failed" in run.printed() and " 91.5" in datspace("ls", "--api", run.url).out

    edit(config, '"LEDGER"', '"LEGDER"')
    eventually(lambda: 'needs { name = "LEDGER"' in run.printed(), 120)
    edit(config, '"LEGDER"', '"LEDGER"')

    # A fault that only wrangler finds, by then in place of the last good one.
    edit(config, "workers_dev = true", "minify = 1")
    edit(station, "frequency: 9", "frequency: 93.5")
    eventually(lambda: "Waiting for the next edit" in run.printed(), 120)
    assert httpx.get(run.url, trust_env=False).status_code == 503
    edit(config, "minify = 1", "workers_dev = true")
    eventually(lambda: "Rebuilt" in run.printed().partition("Waiting for")[2], 120)
    assert " 93.5" in datspace("ls", "--api", run.url).out


@pytest.mark.parametrize(
    ("path", "rest"),
    [
        ("/api/transmit", 'content-length: 99\r\n\r\n{"reply_to": "a@example.com", "body": "Hi"}'),
        (
            "/mcp",
            'content-type: application/json\r\ntransfer-encoding: chunked\r\n\r\n3\r\n{"a\r\n',
        ),
        ("/api/transmit", "transfer-encoding: chunked\r\n\r\n9\r\n{"),
        ("/api/transmit", "content-length: 99\r\n\r\n"),
    ],
)
@pytest.mark.slow
def test_a_client_that_leaves_in_mid_body_puts_no_traceback_in_the_log(run, path, rest):
    before = len(run.printed())
    is_served = partial(httpx.get, f"{run.url}/api/stations", timeout=120, trust_env=False)
    with socket.create_connection(("127.0.0.1", run.port)) as client:
        client.sendall(f"POST {path} HTTP/1.1\r\nhost: localhost\r\n{rest}".encode())
        assert is_served().is_success
    # wrangler's one line about it.
    eventually(lambda: "connection lost" in run.printed()[before:])
    assert is_served().is_success and "Traceback" not in run.printed()[before:]


@pytest.mark.parametrize("dying", [slice(2), slice(1), slice(1, 2)], ids=["both", "one", "other"])
@pytest.mark.slow
def test_it_answers_again_with_its_data_and_edits_after_workerd_dies(datspace, run, dying):
    ask, word = partial(datspace, DATSPACE_API=run.url), f"Curlew{dying.start}{dying.stop}"
    deploys = ask("ledger", "--type=deploy", "--json").json["events"]
    edit(run.root / "content/pages/about.md", "# About\n", f"# About\n\n{word}\n")
    eventually(lambda: word in httpx.get(f"{run.url}/about", trust_env=False).text, 120)
    recoveries = run.printed().count("running again")
    workerds = sorted(pid for pid, args in descendants(run.pid).items() if "workerd serve" in args)
    assert len(workerds) == 2
    for pid in workerds[dying]:
        os.kill(pid, signal.SIGKILL)
    eventually(lambda: run.printed().count("running again") > recoveries, 180)
    assert word in httpx.get(f"{run.url}/about", trust_env=False).text
    assert word in ask("search", word).out
    assert ask("ledger", "--type=deploy", "--json").json["events"][-1] == deploys[-1]


def test_a_kill_leaves_no_process_and_no_copy_of_the_secrets(run):
    children, private = descendants(run.pid), run.root / ".datspace"
    workerds = {pid for pid, command in children.items() if "workerd" in command}
    assert workerds and list(private.glob("run-*/configs/ai/.dev.vars"))
    run.kill()
    # The next run gets the data only once nothing of this one can write to it.
    with claim(run.root.parent / "data", seconds=60):
        assert not workerds & running() and list(private.glob("run-*")) == []
    eventually(lambda: not children.keys() & running())


@pytest.mark.slow
def test_the_data_outlasts_a_kill_and_a_clean_stop_leaves_nothing(datspace, tmp_path):
    root = starter(tmp_path / "site", domain="heron.example", bands=["io", "dev"]).root
    port = free_port()
    api = f"http://localhost:{port}"
    ask = partial(datspace, DATSPACE_API=api)
    with chdir(root):
        with dev(root, port) as process:
            shown = httpx.get(f"{api}/dev", trust_env=False).text.partition("<body")[2]
            assert f"curl {api}/api/" in shown and "https://heron.example" not in shown
            deploys = ask("ledger", "--type=deploy", "--json").json["events"]
            sent = ask("transmit", "--reply-to=a@example.com", "--body=Keep me").out.strip()
            process.kill()
        with dev(root, port) as process:
            assert ask("ledger", "--type=deploy", "--json").json["events"] == deploys
            assert sent and sent in ask("inbox").out
            children = descendants(process.pid)
    assert process.returncode == 0 and list((root / ".datspace").glob("run-*")) == []
    eventually(lambda: not children.keys() & running())


@pytest.mark.slow
def test_it_is_not_on_the_air_until_a_call_has_worked(tmp_path):
    config = starter(tmp_path, domain="example.test").root / "wrangler.toml"
    # No check of the config can know that this Worker is not running.
    edit(config, 'class_name = "Inbox"', 'class_name = "Inbox", script_name = "gone"')
    edit(config, "\nInbox = ", "\n# Inbox = ")
    words = [*COMMAND, "dev", "--port", str(free_port())]
    ran = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert (ran.returncode, ran.stdout) == (1, "")
    assert "The Inbox answered GET /api/rules/verify with 5" in ran.stderr

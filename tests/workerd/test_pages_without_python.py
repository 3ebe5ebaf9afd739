"""A new project's pages are files of the ai Worker, and the same however they are reached."""

import re
from unittest.mock import patch

import pytest

from datspace_cli.project.build import ADDRESS_VARIABLE
from datspace_cli.project.starter import write_starter
from datspace_contract.hosting.hosts import BANDS
from support.network import Network, built, lend_tools
from support.small_site import write_files
from support.snapshots import alone

pytestmark = pytest.mark.slow

THROWS = """\
from datspace_objects.cloudflare.objects import Budget, Inbox, Ledger, OnAir, Watchers

async def on_fetch(request):
    raise RuntimeError("Python ran.")
"""
ROBOTS = """\
from datspace import Extension, Route

def robots() -> str:
    return "# Mine"

extension = Extension(routes=[Route("GET", "/robots.txt", robots)])
"""
ASKED = [
    *("/", "/about", "/about.md", "/about/", "/about.html", "/index", "/index/", "/posts", "/cv"),
    *("/fm", "/feed.xml", "/sitemap.xml", "/resume.json", "/favicon.ico", "/404"),
    *("/lost", "/lost.md", "/assets/lost.js", "/_headers", "/old?a=b", "/bio", "/gone"),
    *("/bundle.txt", "/catalog.bin", "/main.py", "/datspace_ai/web/templates/menu.html"),
]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = tmp_path_factory.mktemp("project")
    write_starter(root, "weft", None, list(BANDS))
    write_files(root, {"_redirects": "/old /about 301\n/bio /about 200\n/gone /404.html 410"})
    (root / "extensions/robots.py").write_text(ROBOTS)
    project = lend_tools(root)
    with patch.dict("os.environ", {ADDRESS_VARIABLE: "https://weft-ai.ada.workers.dev"}):
        built(project)
    return project


def test_every_file_is_served_while_the_worker_throws(project, tmp_path):
    (main := tmp_path / "throws.py").write_text(THROWS)
    site = built(project) / "site"
    files = {f"/{f.relative_to(site).as_posix()}": f for f in site.rglob("*") if f.is_file()}
    del files["/_headers"], files["/_redirects"]
    assert {"/index.html", "/cv.html", "/posts/index.html", "/feed.xml", "/llms.txt"} < set(files)
    with alone(Network(tmp_path, project=project), "ai").with_main(main) as network:
        assert network.http.get("/api/stations").status_code == 500
        for name, file in files.items():
            reply = network.http.get(re.sub(r"(index)?\.html$", "", name))
            assert (reply.status_code, reply.content) == (200, file.read_bytes()), name
        assert network.http.get("/").links["alternate"]["url"] == "/llms.txt"
        assert network.http.get("/llms.txt").headers["access-control-allow-origin"] == "*"


def answers(network):
    with network:
        tag = {"if-none-match": network.http.get("/about").headers["etag"]}
        replies = {path: network.http.get(path) for path in ASKED}
        replies["HEAD"] = network.http.head("/lost")
        replies["current"] = network.http.get("/about", headers=tag)
        markdown = network.http.get("/about", headers={"accept": "text/markdown"})
        robots = network.http.get("/robots.txt").text
    # Of the connection, or of the negotiation that only Python can do.
    apart = {"content-length", "transfer-encoding", "date", "vary"}
    same = {
        asked: (r.status_code, {k: v for k, v in r.headers.items() if k not in apart}, r.content)
        for asked, r in replies.items()
    }
    return same, markdown.headers["content-type"].partition(";")[0], robots


def test_the_answers_are_the_same_by_either_way(project, tmp_path):
    direct, by_python, web = (Network(tmp_path / name, project=project) for name in "abc")
    by_python.configs["ai"]["assets"]["run_worker_first"] = True
    wanted, *_ = answers(alone(web, "web"))
    assert [wanted[path][0] for path in ASKED[-10:]] == [404] * 3 + [301, 200, 410] + [404] * 4
    assert "default-src" in wanted["/lost"][1]["content-security-policy"]
    for network, negotiated in ((direct, "text/html"), (by_python, "text/markdown")):
        given, *own = answers(network)
        assert own == [negotiated, "# Mine"]
        for asked in wanted:
            assert given[asked] == wanted[asked], asked

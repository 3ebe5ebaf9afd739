"""An owner's extensions, built and served from a memory snapshot as a deploy would."""

import pytest
from openapi_spec_validator import OpenAPIV31SpecValidator

from datspace_cli.client.client import Client
from datspace_site.loading.content import load
from datspace_site.loading.extensions import WORKER_MODULES
from support import extended
from support.calls import over_mcp
from support.command import stub
from support.network import Network, eventually, lend_tools
from support.snapshots import alone, from_snapshot

RECIPE = "/recipes/quince-jelly"
KEY = "spring-and-neap"
PROBE = """
import gc, importlib, random, uuid
from datspace import Catalog, Extension, Fetch, Route, Secrets

def lacks(names: str):
    missing = {}
    for name in names.split(","):
        try:
            importlib.import_module(name)
        except Exception as error:
            missing[name] = repr(error)[:80]
    return {"missing": missing}

def chance():
    return {"drawn": [random.random(), str(uuid.uuid4())]}

def collect(catalog: Catalog):
    catalog.db.execute("PRAGMA shrink_memory")
    gc.collect()
    return {"kind": catalog.entry("cv").kind}

async def relay(port: str, secrets: Secrets, fetch: Fetch):
    key = secrets["TIDES_KEY"]
    reply = await fetch(f"http://127.0.0.1:{port}/", method="PUT", headers={"key": key}, body="é")
    if reply.status == 401:
        print("printed", key)
        raise ValueError(reply.text)
    return {"status": reply.status, "text": reply.text}

routes = {"/lacks/{names}": lacks, "/luck": chance, "/collect": collect}
routes["/relay/{port}"] = relay
extension = Extension(
    secrets=["TIDES_KEY"], routes=[Route("GET", path, handler) for path, handler in routes.items()]
)
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    root = extended.write_project(tmp_path_factory.mktemp("extended")).root
    (root / "extensions/probe.py").write_text(PROBE)
    return lend_tools(root)


@pytest.fixture(scope="module")
def ai(project, tmp_path_factory):
    network = Network(tmp_path_factory.mktemp("ai"), project=project, secrets={"TIDES_KEY": KEY})
    network.configs["ai"]["assets"]["run_worker_first"].append(RECIPE)
    with from_snapshot(alone(network, "ai")):
        yield network


@pytest.fixture(scope="module")
def web(project, tmp_path_factory):
    with alone(Network(tmp_path_factory.mktemp("web"), project=project), "web") as network:
        yield network


def test_a_service_is_called_with_a_secret_that_reaches_no_reply_or_log(ai):
    answers = [(302, "moved", {"location": "/next"}), (200, KEY, {}), (401, f"bad {KEY}", {})]
    with stub(lambda asked: answers.pop(0)) as service:
        path = f"/relay/{service.url.rpartition(':')[2]}"
        moved, echoed, raised = (ai.http.get(path) for _ in range(3))
    assert (moved.json()["status"], moved.json()["text"]) == (302, "moved")
    first = service.asked[0]
    assert (first.method, first.headers["key"], first.body.decode()) == ("PUT", KEY, "é")
    assert (echoed.status_code, raised.status_code) == (500, 500)
    assert ai.http.get(path).status_code == 503
    for line in ("printed [TIDES_KEY]", "bad [TIDES_KEY]"):
        eventually(lambda line=line: line in "".join(ai.log))
    assert KEY not in "".join([*ai.log, echoed.text, raised.text])


def test_tools(ai):
    filters = {"words": ["a"], "numbers": [1], "loud": True, "size": "small", "day": "2026-03-01"}
    assert over_mcp(ai, "echo", filters) == filters
    assert over_mcp(ai, "fail", {"how": "bug"})["error"]["code"] == "internal"
    with Client(ai.url) as client:
        assert client.call("weigh", {"first": {"item": "rye"}})["grams"] == 120
        assert client.call("reading_time", {"kind": "recipe"})["entries"] == 1
    assert [event["data"]["tool"] for event in ai.events()[-2:]] == ["weigh", "reading_time"]
    OpenAPIV31SpecValidator(ai.http.get("/openapi.json").json()).validate()


def test_the_worker_knows_a_section_from_the_bundle(ai):
    [listed] = over_mcp(ai, "list_entries", {"kind": "lectures"})["entries"]
    assert (listed["id"], listed["fields"]) == ("lecture:brine", {"venue": "The salt house"})
    assert "- Venue: The salt house" in over_mcp(ai, "fetch", {"id": listed["url"]})["text"]


def test_routes(ai):
    assert ai.http.get("/shelf/rye").json()["recipes"] == 1
    assert ai.http.get("/sign/open").text == "We are open."
    assert ai.http.get("/stamp").content == b"\x89\x00\xff"
    first, second = (ai.http.get("/luck").json()["drawn"] for _ in range(2))
    assert not set(first) & set(second)


@pytest.mark.slow
def test_the_worker_has_each_module_that_the_build_allows(ai):
    # Importing antigravity opens a browser.
    names = sorted(name for name in WORKER_MODULES - {"antigravity"} if not name.startswith("_"))
    assert ai.http.get(f"/lacks/httpx,{','.join(names)}").json()["missing"].keys() == {"httpx"}


def test_the_catalog_stays_open_when_the_snapshots_garbage_is_collected(ai):
    assert ai.http.get("/collect").json()["kind"] == "cv"


@pytest.mark.slow
def test_a_kinds_page_and_twin_and_the_lists_that_hold_it(ai, web):
    page = web.http.get(RECIPE).text
    assert "A table for 6." in page
    assert "<strong>marmelos</strong>" in page
    negotiated = ai.http.get(RECIPE, headers={"accept": "text/markdown"}).text
    assert web.http.get(f"{RECIPE}.md").text == negotiated
    for path in ("/index/", "/index.md", "/sitemap.xml", "/llms.txt"):
        assert RECIPE in web.http.get(path).text, path


@pytest.mark.slow
def test_the_reference_has_the_tools(web):
    reference = web.http.get("/dev").text
    assert "/api/greet-visitor?name=Ada" in reference
    assert "datspace greet-visitor Ada" in reference
    assert "datspace echo --no-loud --from 1" in reference


@pytest.mark.slow
def test_the_web_workers_redirects_follow_the_route_table(project, web):
    def location(path):
        return web.http.get(path, headers={"host": "io.lantern.example"}).headers.get("location")

    routes = load(project.root).network.routes.routes
    assert "/shelf/{item}" in [route.path for route in routes]
    for route in routes:
        path = route.path.replace("*", "x").format_map(dict.fromkeys(route.fields, "x"))
        if route.is_private and not route.is_page:
            assert location(path) is None, route
        elif path != "/llms.txt":  # The build writes a copy.
            assert location(path) == f"https://ai.lantern.example{path}", route

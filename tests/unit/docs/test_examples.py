"""The manual's own examples, saved where it says and then called."""

import json
import re

import pytest

from datspace import Request
from datspace_ai.built_in import BUILT_IN
from datspace_cli.project.starter import write_starter
from datspace_contract.registry.extension import Registry
from datspace_contract.registry.network import Network
from datspace_contract.registry.outside import Fetched
from datspace_site.loading.content import load
from support import example
from support.manual import files_in, page, table_under
from support.memory_app import MemoryNetwork
from support.network import OWNER, lend_tools
from support.small_site import render_site


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """A project from `init`, with every file of extensions.md."""
    folder = tmp_path_factory.mktemp("project")
    write_starter(folder, "Manual", None, ["io", "ai", "dev"])
    for path, text in files_in("reference/extensions.md").items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    return folder


@pytest.fixture(scope="module")
def served(root):
    with MemoryNetwork(load(root).network) as network:
        yield network


def test_the_tool_and_the_route_answer_at_the_addresses_shown(served):
    tool, route, _ = re.findall(r"^curl '?([^'\s]+)", page("reference/extensions.md"), re.MULTILINE)
    titles = ["Tide clock (example)", "Seed library (example)", "About"]
    assert set(served.http.get(tool).json()["titles"]) == set(titles)
    assert served.http.get(route).text == f"{titles[0]}. {served.url}/s/tide-clock\n"


def test_the_service_is_called_with_the_secret_once_that_is_set(served):
    def state():
        findings = served.owner("GET", "/admin/health")["findings"]
        return next(each["state"] for each in findings if each["name"] == "TIDES_KEY")

    refused = served.http.get("/high-water")
    assert refused.status_code == 503 and "TIDES_KEY is not set" in refused.text
    assert state() == "failing"
    served.settings["TIDES_KEY"] = "spring-and-neap"
    served.ports.fetch.answer = Fetched(200, '{"high": "06:12"}')
    assert served.http.get("/high-water").json()["at"] == "06:12" and state() == "ok"
    [(_, options)] = served.ports.fetch.asked
    assert options["headers"] == {"authorization": "Bearer spring-and-neap"}


def test_the_kind_has_its_page_and_its_markdown(root, served, tmp_path):
    lend_tools(root)
    render_site(load(root), root, tmp_path)
    assert "Given at: The lifeboat station" in (tmp_path / "talks/slack-water.html").read_text()
    assert "Venue: The lifeboat station" in (tmp_path / "talks/slack-water.md").read_text()
    assert "/talks/slack-water" in served.http.get("/api/search?q=lifeboat").text


@pytest.mark.anyio
@pytest.mark.parametrize("anyio_backend", ["asyncio"])
@pytest.mark.parametrize(("query", "meant"), table_under("Query", "reference/extensions.md"))
async def test_a_list_in_a_query_means_what_the_table_says(served, query, meant):
    request = Request.parse("GET", f"{served.url}/{query.strip('`')}", {}, None)
    given = await request.arguments(served.network.tools["list_titles"].input, {}, has_body=False)
    assert given == {"kinds": json.loads(meant.strip("`"))}


def test_each_promised_attribute_exists(root):
    (root / "extensions" / "attributes.py").write_text(ATTRIBUTES)
    try:
        network = load(root).network
    finally:
        (root / "extensions" / "attributes.py").unlink()
    with MemoryNetwork(network) as served:
        found = served.http.get("/api/attributes").json() | served.http.get("/attributes").json()
    for name in ("Source", "Catalog", "Entry", "Request"):
        cells = " ".join(
            row[0] for row in table_under(f"Attribute of `{name}`", "reference/extensions.md")
        )
        assert set(re.findall(r"`(\w+)[(`]", cells)) <= set(found[name])


ATTRIBUTES = """
from datspace import Catalog, Extension, Model, Request, Route, Tool

class Nothing(Model): ...

class Found(Model):
    Source: list[str]

def others(catalog: Catalog, request: Request):
    return {"Catalog": dir(catalog), "Entry": dir(catalog.entry("cv")), "Request": dir(request)}

def run(source, _):
    return Found(Source=dir(source))

extension = Extension(
    tools=[Tool(name="attributes", description="Lists.", input=Nothing, output=Found, run=run)],
    routes=[Route("GET", "/attributes", others)],
)
"""


def test_the_contributors_action_answers_the_owner():
    (source,), module = files_in("contributing/changing.md").values(), {}
    exec(source, module)
    with MemoryNetwork(
        Network(
            example.BUNDLE,
            Registry([*BUILT_IN, module["extension"]]),
            lambda: example.CONTENT.database,
        )
    ) as app:
        app.deploy()
        assert app.http.get("/admin/latest").status_code == 401
        latest = app.http.get("/admin/latest?limit=2", headers=OWNER).json()
        assert latest["types"] == ["publish", "publish"]

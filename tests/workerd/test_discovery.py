"""Each document by which an agent finds the network, against its format."""

import re
import subprocess
import sys

import pytest
from openapi_spec_validator import OpenAPIV31SpecValidator

from datspace_contract.tools import TOOLS
from support.example import CATALOG
from support.network import OWNER, bearer, new_client

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,"
CHECKS += "response_headers_conformance,response_schema_conformance"


def test_llms_txt(network):
    reply = network.http.get("/llms.txt")
    assert reply.headers["content-type"] == "text/plain; charset=utf-8"
    assert re.match(r"# lantern\n\n> .+\n\n## Connect\n", reply.text)
    assert re.findall("^## (.+)", reply.text, re.M) == [
        "Connect",
        "Stations",
        "Pages",
        "CV",
        "Bands",
        "Contact",
    ]
    links = re.findall(r"\]\((\S+)\)", reply.text)
    assert len(links) == len([e for e in CATALOG.entries() if e.is_live]) + 2
    for link in links:
        assert link.startswith(network.url)
        network.http.get(link).raise_for_status()


def test_openapi_is_valid_and_has_every_tool(network):
    document = network.http.get("/openapi.json").json()
    OpenAPIV31SpecValidator(document).validate()
    assert document["servers"] == [{"url": network.url}]
    for tool in TOOLS.values():
        assert document["paths"][tool.path][tool.method.lower()]["operationId"] == tool.name


@pytest.mark.parametrize(
    "with_token", [False, pytest.param(True, marks=pytest.mark.slow)], ids=["anonymous", "token"]
)
def test_schemathesis_finds_no_5xx_and_nothing_off_its_schema(network, tmp_path, with_token):
    headers = new_client()
    if with_token:
        wanted = {"label": "schemathesis", "scope": [name for name in TOOLS if name != "transmit"]}
        minted = network.http.post("/admin/tokens", json=wanted, headers=OWNER).json()
        headers |= bearer(minted["token"])
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{network.url}/openapi.json"]
    command += [f"--url={network.url}", f"--checks={CHECKS}", "--seed=1", "--max-examples=15"]
    command += [f"--phases={'fuzzing' if with_token else 'examples,coverage,fuzzing'}"]
    command += [f"--header={name}: {value}" for name, value in headers.items()]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    assert re.search(r"(\d{3,}) generated, \1 passed", run.stdout), run.stdout


def test_the_api_catalog_is_a_linkset_whose_links_lead_somewhere(network):
    reply = network.http.get("/.well-known/api-catalog")
    assert reply.headers["content-type"].startswith("application/linkset+json; profile=")
    assert "api-catalog" in network.http.head("/.well-known/api-catalog").links
    catalog, *apis = reply.json()["linkset"]
    assert [item["href"] for item in catalog["item"]] == [api["anchor"] for api in apis]
    for api in apis:
        for link in api["service-desc"] + api["service-doc"]:
            network.http.get(link["href"]).raise_for_status()


@pytest.mark.parametrize("path", ["/", "/api/work/bellows"])
@pytest.mark.parametrize(
    ("accept", "is_markdown"),
    [
        ("text/markdown", True),
        ("text/markdown, text/html;q=0.9, application/json;q=0.9", True),
        ("text/html, application/json, text/markdown;q=0.5", False),
        ("text/markdown;q=0", False),
        ("*/*", False),
    ],
)
def test_markdown_is_given_when_preferred(network, path, accept, is_markdown):
    reply = network.http.get(path, headers={"accept": accept}).raise_for_status()
    assert reply.headers["content-type"].startswith("text/markdown") == is_markdown
    assert reply.text.startswith("# ") == is_markdown
    assert "accept" in reply.headers["vary"].lower()


@pytest.mark.parametrize(
    "path",
    [
        "/api/stations",
        "/api/work/orchard.md",
        "/api/search?q=a",
        "/openapi.json",
        "/mcp/server-card",
    ],
)
def test_a_current_etag_gets_304(network, path):
    etag = network.http.get(path).headers["etag"]
    current = network.http.get(path, headers={"if-none-match": f'"other", {etag}'})
    assert (current.status_code, current.content) == (304, b"")
    assert network.http.get(path, headers={"if-none-match": '"other"'}).status_code == 200

"""The tools as JSON routes."""

import json

from jsonschema import Draft202012Validator

from datspace_contract.tools import TOOLS
from support.calls import json_call, over_json, over_mcp
from support.example import CATALOG, CONTENT
from support.network import new_client


def test_the_cases_pass_over_json(network):
    faults = [case.fault_in(over_json(network, case.tool, case.input)) for case in CONTENT.cases]
    assert faults == [None] * 8


def test_replies_meet_the_originals_output_schemas(network, shared):
    def with_our_domains(node):
        """The original lists its own domains as the only ones that a station may have."""
        if isinstance(node.get("domain"), dict) and "enum" in node["domain"]:
            node["domain"]["enum"] = list(CONTENT.bundle.site.domains.values())
        return node

    text = (shared / "fixtures/original/tools-list.json").read_text()
    for original in json.loads(text, object_hook=with_our_domains)["result"]["tools"]:
        tool = TOOLS[original["name"]]
        answer = over_json(network, tool.name, tool.example_for(CATALOG), new_client())
        known = {
            key: answer[key] for key in answer if key in original["outputSchema"]["properties"]
        }
        Draft202012Validator(original["outputSchema"]).validate(known)


def test_the_envelope(network):
    reply = json_call(network, "list_stations")
    assert reply.text == json.dumps(reply.json(), indent=2, ensure_ascii=False)
    assert list(reply.json()) == ["apiVersion", "stations"]
    assert reply.headers["content-type"] == "application/json; charset=utf-8"
    assert reply.headers["access-control-allow-origin"] == "*"
    assert reply.headers["cache-control"] == "public, max-age=60"
    assert json_call(network, "get_ledger").headers["cache-control"] == "no-store"
    missing = json_call(network, "get_work", {"slug": "belows"})
    assert (missing.status_code, missing.headers["cache-control"]) == (404, "no-store")
    assert list(missing.json()) == ["apiVersion", "error"]
    assert 'Did you mean "bellows"?' in missing.json()["error"]["fix"]


def test_a_work_as_markdown(network):
    reply = network.http.get("/api/work/bellows.md")
    assert reply.headers["content-type"] == "text/markdown; charset=utf-8"
    assert reply.text.startswith("# bellows\n\n103.1 MHz on studio.lantern.example. ")
    assert network.http.get("/api/work/nothing.md").json()["error"]["code"] == "not_found"


def test_of_a_repeated_parameter_the_first_wins_and_unknown_ones_are_ignored(network):
    hits = network.http.get("/api/search?q=agent&limit=1&limit=5&utm=x").json()["hits"]
    assert len(hits) == 1


def test_the_fix_names_the_parameter_as_a_url_has_it(network):
    assert "(q in a URL)" in network.http.get("/api/search?text=x").json()["error"]["fix"]


def test_a_parameter_also_goes_by_its_name_in_the_schema(network):
    answer = network.http.get("/api/search?q=agent").json()
    assert network.http.get("/api/search?query=agent").json() == answer
    assert network.http.get("/api/search?query=other&q=agent").json() == answer


def test_get_ledger_pages_to_the_first_event(network):
    seqs, query = [], {"limit": 2, "before": 8}
    while query["before"]:
        page = over_mcp(network, "get_ledger", query)
        seqs += [event["seq"] for event in page["events"]]
        query["before"] = page.get("nextBefore")
    assert seqs == [7, 6, 5, 4, 3, 2, 1]

"""What an owner adds gets all that ours get. Pages are in network/test_extensions.py."""

import json
from datetime import date

import pytest
from jsonschema import Draft202012Validator

from datspace import Model
from datspace_cli.client.client import Client
from datspace_cli.failure import ApiError, Misuse, NoSuchTool
from datspace_contract.core.schema import schema_of
from support.calls import mcp_call, over_mcp, rpc
from support.network import OWNER, bearer

HELLO = {"text": "Hello, Ada"}
FILTERS = {"words": ["a b", "c,d"], "numbers": [1, 2], "loud": True, "size": "large"}
FILTERS |= {"level": 2, "ratio": 0.5, "day": "2026-03-01", "from": 7}
ORDER = {"first": {"item": "flour"}, "others": [{"item": "sugar", "cups": 2}]}
RECIPE = "/recipes/quince-jelly"


def ask(network, method, params=None):
    return network.http.post("/mcp", json=rpc(method, params)).json()["result"]


def by_client(network, tool, arguments):
    with Client(network.url) as client:
        reply = client.call(tool, arguments)
    del reply["apiVersion"]
    return reply


def test_a_tool_answers_on_each_surface_and_each_call_is_in_the_ledger(network, datspace):
    assert over_mcp(network, "greet_visitor", {"name": "Ada"}) == HELLO
    assert network.http.get("/api/greet-visitor?name=Ada").json()["text"] == HELLO["text"]
    assert by_client(network, "greet_visitor", {"name": "Ada"}) == HELLO
    assert datspace("greet-visitor", "Ada", "--api", network.url).json == HELLO
    assert [event["data"] for event in network.events()] == [
        {"surface": surface, "tool": "greet_visitor"} for surface in ("mcp", "json", "json", "cli")
    ]
    with pytest.raises(NoSuchTool, match="greet_visitor"):
        by_client(network, "greet", {})


def test_a_tool_is_in_each_document(network):
    listed = {tool["name"]: tool for tool in ask(network, "tools/list")["tools"]}
    assert listed["greet_visitor"]["inputSchema"]["required"] == ["name"]
    assert listed["weigh"]["annotations"]["readOnlyHint"] is False
    paths = network.http.get("/openapi.json").json()["paths"]
    assert paths["/api/greet-visitor"]["get"]["operationId"] == "greet_visitor"
    assert paths["/api/weigh"]["post"]["operationId"] == "weigh"
    for path in ("/llms.txt", "/llms-full.txt"):
        assert "`GET /api/greet-visitor?name=`: Returns a greeting" in network.http.get(path).text


def test_a_tool_can_be_a_tokens_scope_and_leaves_receipts(network):
    holder = bearer(network.mint("greet_visitor")["token"])
    id = mcp_call(network, "greet_visitor", {"name": "Ada"}, holder)["_meta"]["datspace/receipt"]
    receipt = network.http.get(f"/receipts/{id}", headers=holder).json()
    assert (receipt["response_full"]["body"], receipt["commitment"]["holds"]) == (HELLO, True)
    replay = network.http.post(f"/receipts/{id}/replay", json={}, headers=holder).json()
    assert replay["lineage"]["changed"] is False
    assert network.http.get("/api/echo", headers=holder).status_code == 403


def test_a_post_tool_is_replayed_only_when_confirmed(network):
    holder = bearer(network.mint("weigh")["token"])
    id = network.http.post("/api/weigh", json=ORDER, headers=holder).headers["x-datspace-receipt"]
    replies = [
        network.http.post(f"/receipts/{id}/replay", json=body, headers=holder)
        for body in ({}, {"confirm": True})
    ]
    assert [reply.status_code for reply in replies] == [409, 201]


def test_an_answerability_case_may_name_the_tool(network, content):
    case = content.cases[-1]
    assert case.tool == "greet_visitor"
    assert case.fault_in(over_mcp(network, case.tool, case.input)) is None
    assert case.fault_in(over_mcp(network, case.tool, {"name": "Bob"}))


def test_the_starters_example(network, datspace):
    def entries(*words):
        return datspace("reading-time", *words, DATSPACE_API=network.url).json["entries"]

    assert (entries("--kind", "recipe"), entries("--kind", "work")) == (1, 6)
    assert entries() == len(list(network.network.catalog.entries()))


@pytest.mark.parametrize(
    ("tool", "arguments", "answer"), [("echo", FILTERS, FILTERS), ("weigh", ORDER, {"grams": 360})]
)
def test_each_type_of_input_arrives_alike(network, content, tool, arguments, answer):
    assert over_mcp(network, tool, arguments) == answer
    assert by_client(network, tool, arguments) == answer
    listing = content.network.tools[tool].listing()
    Draft202012Validator(listing["inputSchema"]).validate(arguments)
    Draft202012Validator(listing["outputSchema"]).validate(answer)


def test_nulls_in_a_list_or_a_dictionary_meet_the_schema():
    class Readings(Model):
        by_hour: list[int | None]
        by_place: dict[str, int | None]

    readings = Readings(by_hour=[1, None], by_place={"pier": None}).plain()
    assert readings == {"by_hour": [1, None], "by_place": {"pier": None}}
    Draft202012Validator(schema_of(Readings)).validate(readings)


def test_each_type_of_input_has_a_flag(network, datspace):
    def run(*words):
        return datspace(*words, DATSPACE_API=network.url)

    flags = ["--words", "a b", "--words", "c,d", "--numbers", "1,2", "--loud", "--size=large"]
    flags += ["--level=2", "--ratio=0.5", "--day=2026-03-01", "--from=7"]
    assert run("echo", *flags).json == FILTERS
    assert run("echo", "--no-loud").json["loud"] is False
    first, other = json.dumps(ORDER["first"]), json.dumps(ORDER["others"][0])
    assert run("weigh", "--first", first, "--others", other).json == {"grams": 360}
    assert "is not JSON" in run("weigh", "--first", "flour").err
    assert "small, large" in run("help", "echo").out


def test_the_client_takes_pythons_own_values(network):
    reply = by_client(network, "echo", {"day": date(2026, 3, 1), "numbers": (1, 2)})
    assert (reply["day"], reply["numbers"]) == ("2026-03-01", [1, 2])
    with pytest.raises(Misuse, match="how"):
        by_client(network, "fail", {})


@pytest.mark.parametrize(
    ("tool", "arguments", "field"),
    [
        ("echo", {"loud": "very"}, "loud"),
        ("echo", {"size": "huge"}, "size"),
        ("echo", {"level": 3}, "level"),
        ("echo", {"day": "March"}, "day"),
        ("echo", {"numbers": ["one"]}, "numbers"),
        ("echo", {"from": "x"}, "from"),
        ("echo", {"ratio": "nan"}, "ratio"),
        ("weigh", {"first": {"cups": 1}}, "item"),
    ],
)
def test_a_wrong_input_is_refused_by_name(network, tool, arguments, field):
    with pytest.raises(ApiError, match=field) as refusal:
        by_client(network, tool, arguments)
    assert refusal.value.status == 400
    assert field in over_mcp(network, tool, arguments)["error"]["message"]


@pytest.mark.parametrize(
    ("how", "status", "logged"),
    [("problem", 404, ""), ("bug", 500, "the safe"), ("type", 500, "fail gave a dict")],
)
def test_a_tool_that_fails_tells_the_log_and_not_the_caller(network, caplog, how, status, logged):
    reply = network.http.get(f"/api/fail/{how}")
    assert reply.status_code == status
    assert over_mcp(network, "fail", {"how": how}) == {"error": reply.json()["error"]}
    assert ("larder" in reply.text, "safe" in reply.text) == (how == "problem", False)
    assert logged in caplog.text
    assert network.head() == 2


def test_routes(network):
    shelf = network.http.get("/shelf/rye%20flour").json()
    assert (shelf["item"], shelf["recipes"], shelf["host"]) == ("rye flour", 1, "localhost")
    assert network.http.post("/measure", json={"item": "rye", "cups": 2}).json()["grams"] == 240
    assert network.http.post("/measure", json={}).status_code == 400
    assert network.http.get("/measure").headers["allow"] == "POST"
    sign = network.http.get("/sign/open")
    assert (sign.text, sign.headers["content-type"]) == (
        "We are open.",
        "text/plain; charset=utf-8",
    )
    assert network.http.get("/till").status_code == 401
    assert network.http.get("/till", headers=OWNER).json()["coins"] == 3
    paths = network.http.get("/openapi.json").json()["paths"]
    assert paths.keys() & {"/shelf/{item}", "/measure", "/till"} == {"/shelf/{item}", "/measure"}


def test_a_kinds_entry_is_given_to_agents(network):
    markdown = network.http.get(RECIPE, headers={"accept": "text/markdown"}).text
    assert markdown.startswith("# Quince jelly\n")
    assert "Serves: 6" in markdown
    uri = f"{network.url}{RECIPE}.md"
    assert uri in [resource["uri"] for resource in ask(network, "resources/list")["resources"]]
    assert ask(network, "resources/read", {"uri": uri})["contents"][0]["text"] == markdown
    assert f"## Recipes\n\n- [Quince jelly]({uri})" in network.http.get("/llms.txt").text
    assert markdown in network.http.get("/llms-full.txt").text
    assert "Quince jelly" in json.dumps(over_mcp(network, "search", {"query": "marmelos"}))


def test_a_kinds_entry_is_published_once(network):
    network.deploy()
    network.deploy("abcdef0")
    slugs = [event["data"]["slug"] for event in network.events() if event["type"] == "publish"]
    assert slugs.count("recipe:quince-jelly") == 1

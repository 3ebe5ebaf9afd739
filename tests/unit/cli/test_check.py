"""`datspace check`, against servers that answer oddly or turn assistants away."""

import json

from datspace_contract import API_VERSION
from support.command import stub

CASE = "- {question: 'Any seeds?', tool: list_stations, mustContain: [seed]}"


def failed(ran):
    checks = json.loads(ran.out)["checks"]
    return [(check["surface"], check["fault"]) for check in checks if not check["ok"]]


def test_an_event_stream_is_read_and_another_version_fails(datspace, tmp_path):
    message = json.dumps({"id": 1, "result": {"structuredContent": {"slug": "seed"}}})
    stream = 200, f"event: message\ndata: {message}\n\n", {"content-type": "text/event-stream"}
    (tmp_path / "cases.yaml").write_text(CASE)
    with stub(lambda a: stream if a.path == "/mcp" else {"apiVersion": "1", "a": "seed"}) as server:
        ran = datspace("check", "--json", "--cases", "cases.yaml", "--api", server.url)
    assert failed(ran) == [("json", f"apiVersion is 1, not {API_VERSION}")]


def test_a_zone_that_turns_assistants_away_is_named(datspace, memory):
    def zone(asked):
        if "-User" in asked.headers["user-agent"]:
            return 403, "Your request was blocked.", {}
        reply = memory.http.request(
            asked.method, asked.path, params=asked.query, content=asked.body, headers=asked.headers
        )
        return reply.status_code, reply.text, {}

    memory.deploy()
    with stub(zone) as server:
        ran = datspace("check", "--json", "--api", server.url)
    [(_, fault)] = failed(ran)
    assert fault.startswith("Claude-User gets HTTP 403, ChatGPT-User gets HTTP 403.")
    assert ran.code == 1 and "Block AI bots" in fault


def test_a_zone_that_turns_urllib_away_is_named(datspace, memory):
    def zone(asked):
        if asked.headers["user-agent"].startswith("Python-urllib/"):
            return 403, "error code: 1010", {}
        reply = memory.http.request(
            asked.method, asked.path, params=asked.query, content=asked.body, headers=asked.headers
        )
        return reply.status_code, reply.text, {}

    memory.deploy()
    with stub(zone) as server:
        [(_, fault)] = failed(datspace("check", "--json", "--api", server.url))
    assert 'Security, Settings, and turn off "Browser Integrity Check"' in fault
    assert fault.endswith("error 1010")

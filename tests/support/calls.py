"""One tool call over each surface, and independent checks of what comes back."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256

from datspace_contract.inbox.tools import KEYED_TOOLS
from datspace_contract.tools import TOOLS
from datspace_contract.verifier import Unreadable
from datspace_contract.verifier.audit import audit
from support.memory_objects import MemorySigner

MESSAGE = {"reply_to": "sender@example.com", "body": "Hello"}


def rpc(method, params=None, id=1):
    return {"jsonrpc": "2.0", "id": id, "method": method} | ({"params": params} if params else {})


def json_call(network, name, arguments=None, headers=None):
    tool, arguments = TOOLS[name], arguments or {}
    body = None if tool.read_only else arguments
    return network.http.request(tool.method, tool.target(arguments), json=body, headers=headers)


def mcp_call(network, name, arguments=None, headers=None):
    message = rpc("tools/call", {"name": name, "arguments": arguments or {}})
    return network.http.post("/mcp", json=message, headers=headers).json()["result"]


def over_json(network, name, arguments=None, headers=None):
    """The result, or `{"error": ...}`."""
    body = json_call(network, name, arguments, headers).json()
    del body["apiVersion"]
    return body


def over_mcp(network, name, arguments=None, headers=None):
    result = mcp_call(network, name, arguments, headers)
    text = json.loads(result["content"][0]["text"])
    if result.get("isError"):
        assert "structuredContent" not in result
        return {"error": text["error"]}
    assert text == result["structuredContent"]
    return text


def working_examples(network, catalog, headers=None):
    """Each tool's example. Those that need a key get that of a message sent for them."""
    examples = {name: tool.example_for(catalog) for name, tool in TOOLS.items()}
    sent = over_json(network, "transmit", MESSAGE, headers)
    return examples | {name: {"id": sent["id"], "key": sent["key"]} for name in KEYED_TOOLS}


def in_parallel(count, call, workers=50):
    with ThreadPoolExecutor(workers) as pool:
        return list(pool.map(call, range(count)))


check_signature = MemorySigner().check


def audited(network, kept=None):
    async def fetch(path):
        reply = network.http.get(path)
        if reply.status_code == 503:
            raise Unreadable(reply.text)
        return None if reply.status_code == 404 else reply.raise_for_status().text

    return asyncio.run(audit(fetch, check_signature, kept))


def assert_stored_chain_holds(network):
    """Rehashes the Ledger's file with none of the product's code. Returns its rows."""
    rows, previous = network.query("Ledger", "SELECT * FROM events ORDER BY seq"), "0" * 64
    for expected, (seq, at, type, data, prev_hash, hash) in enumerate(rows, 1):
        text = f'{previous}\n{{"at":"{at}","data":{data},"seq":{seq},"type":"{type}"}}'
        assert (seq, prev_hash, hash) == (expected, previous, sha256(text.encode()).hexdigest())
        previous = hash
    return rows

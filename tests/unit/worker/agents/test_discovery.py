"""The documents that need no page, each against its format."""

import re

from support.calls import rpc
from support.example import BUNDLE, CATALOG


def test_on_a_bands_domain_agents_are_sent_to_their_own(network):
    text = network.http.get("/llms.txt", headers={"host": "fm.lantern.example"}).text
    assert "https://ai.lantern.example/mcp" in text


def test_llms_full_txt_holds_all_the_prose(network):
    text = network.http.get("/llms-full.txt").text
    assert all(item.markdown in text for item in CATALOG.entries())
    assert BUNDLE.profile.basics.label in text


def test_the_catalog_leads_to_the_card_and_the_card_to_the_server(network):
    catalog = network.http.get("/.well-known/ai-catalog.json")
    assert catalog.headers["content-type"] == "application/ai-catalog+json"
    assert catalog.json()["specVersion"] == "1.0"
    [entry] = catalog.json()["entries"]
    assert re.fullmatch(r"urn:air:[^:]+:mcp:[^:]+", entry["identifier"])
    reply = network.http.get(entry["url"])
    assert reply.headers["content-type"] == entry["type"] == "application/mcp-server-card+json"
    assert reply.headers["cache-control"] == "public, max-age=3600"
    assert reply.headers["access-control-allow-origin"] == "*"
    card = reply.json()
    assert card["$schema"].endswith("/v1/server-card.schema.json")
    assert re.fullmatch(r"[a-z0-9.-]+/[a-z0-9-]+", card["name"])
    assert 0 < len(card["description"]) <= 100
    [remote] = card["remotes"]
    assert remote["type"] == "streamable-http"
    server = network.http.post(remote["url"], json=rpc("initialize")).json()["result"]
    assert server["serverInfo"]["version"] == card["version"]
    assert server["protocolVersion"] in remote["supportedProtocolVersions"]

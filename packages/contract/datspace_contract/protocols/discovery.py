"""The documents by which an agent finds the network. `origin` is the address it should call."""

import json
from collections.abc import Iterable
from typing import Any

from datspace_contract import API_VERSION
from datspace_contract.content.entry import Entry, Listing, shortened
from datspace_contract.content.site import Band, Site
from datspace_contract.insights import unanswered
from datspace_contract.protocols.mcp import LEGACY_PROTOCOLS, MODERN_PROTOCOL
from datspace_contract.registry.network import Network
from datspace_contract.registry.usage import Usage

# The file of the web Worker that holds all of llms-full.txt that follows llms.txt.
FULL_TEXT_PATH = "/llms-entries.txt"
# The room that llms.txt gives to its lists of entries.
_ENTRY_BYTES = 16_000
SERVER_CARD_TYPE = "application/mcp-server-card+json"
OPENAPI_TYPE = "application/vnd.oai.openapi+json;version=3.1"

_BAND_PHRASES: dict[Band, str] = {
    "io": "the tuner, and a page for each work",
    "ai": "how to connect, and a live feed of calls",
    "dev": "the contract, and the ledger checked in your browser",
    "fm": "a radio station chosen from your answers",
    "music": "a catalogue of sleeves that play their own glyphs",
    "studio": "a patch to play with",
}


def _route(usage: Usage) -> str:
    if not usage.read_only:
        return f"`POST {usage.path}` with JSON {{{', '.join(usage.fields)}}}"
    query = "&".join(f"{key}=" for key in usage.query_fields)
    return f"`GET {usage.path}?{query}`" if query else f"`GET {usage.path}`"


def entry_line(entry: Listing, url: str) -> str:
    """An entry as an item of a Markdown list."""
    title = shortened(" ".join(entry.title.split()), 200).replace("[", r"\[").replace("]", r"\]")
    line = f"- [{title}]({url})"
    if aside := entry.label or (entry.date or "")[:10]:
        line += f" ({aside})"
    if entry.summary:
        line += f": {shortened(' '.join(entry.summary.split()), 200)}"
    return line


def llms_txt(network: Network, origin: str) -> str:
    site, tools = network.site, network.tools.values()
    sections = {
        "Connect": [
            f"- MCP, Streamable HTTP with no sign-in: {origin}/mcp",
            f"- Terminal: `npx datspace ls --api {origin}`, or the Python `datspace` command",
            f"- JSON at {origin}, API version {API_VERSION}:",
            *(f"  - {_route(tool.usage)}: {tool.description}" for tool in tools),
            "  - `GET /api/work/{slug}.md`: Returns one work as Markdown.",
            f"- [OpenAPI]({origin}/openapi.json): the same routes, with their schemas",
            f"- [Everything in one file]({origin}/llms-full.txt): works, pages, CV and tools",
        ]
    }
    sections |= _entry_sections(network, origin)
    on_own_domain = origin == f"https://{site.agents_domain}"
    for band in site.bands:
        url = site.band_url(band) if on_own_domain else f"{origin}/{band}"
        sections.setdefault("Bands", []).append(f"- {url}: {_BAND_PHRASES[band]}")
    email = network.bundle.profile.contact.email
    sections["Contact"] = [
        f"- {email}, or the `transmit` tool" if email else "- The `transmit` tool"
    ]
    if site.unanswered:
        sections["What is counted"] = [unanswered.IN_FULL]
    blocks = [f"## {title}\n\n" + "\n".join(lines) for title, lines in sections.items()]
    return "\n\n".join([f"# {site.name}", f"> {site.description}", *blocks]) + "\n"


def _entry_sections(network: Network, origin: str) -> dict[str, list[str]]:
    """Each kind's first entries. The kinds take turns, until the room is used up."""
    catalog, room = network.catalog, _ENTRY_BYTES
    shown = "WHERE has_page AND is_live AND NOT is_unlisted"
    counts = dict(catalog.db.execute(f"SELECT kind, count(*) FROM entries {shown} GROUP BY kind"))
    lines: dict[str, list[str]] = {kind: [] for kind in network.kinds if kind in counts}
    turn = "row_number() OVER (PARTITION BY kind ORDER BY row)"
    for entry in catalog.listings(f"{shown} ORDER BY {turn}, row LIMIT 400"):
        line = entry_line(entry, origin + catalog.resource_of(entry))
        room -= len(line.encode()) + 1
        if room < 0:
            break
        lines[entry.kind].append(line)
    sections: dict[str, list[str]] = {}
    for kind, listed in lines.items():
        if more := counts[kind] - len(listed):
            listed.append(f"- [{more} more]({origin}/api/entries?kind={kind})")
        sections.setdefault(network.kinds[kind].title, []).extend(listed)
    return sections


def full_text(network: Network, entries: Iterable[Entry]) -> str:
    """What llms-full.txt has after llms.txt. It is the same at every origin."""
    inputs = {name: tool.usage.inputSchema for name, tool in network.tools.items()}
    parts = [entry.markdown for entry in entries if not entry.is_unlisted]
    listed = json.dumps(inputs, indent=2, ensure_ascii=False)
    parts.append(f"# Tool inputs\n\n```json\n{listed}\n```\n")
    return "".join(f"\n---\n\n{part}" for part in parts)


def _host(origin: str) -> str:
    return origin.partition("//")[2].split(":")[0].strip("[") or "localhost"


def server_card(site: Site, origin: str) -> dict[str, Any]:
    """MCP's server card (SEP-2127)."""
    versions = [MODERN_PROTOCOL, *LEGACY_PROTOCOLS]
    return {
        "$schema": "https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json",
        "name": f"{'.'.join(reversed(_host(origin).split('.')))}/portfolio",
        "title": site.name[:100],
        "version": API_VERSION,
        "description": site.description[:99] + "…" if site.description[100:] else site.description,
        "websiteUrl": f"{origin}/",
        "remotes": [
            {
                "type": "streamable-http",
                "url": f"{origin}/mcp",
                "supportedProtocolVersions": versions,
            }
        ],
    }


def ai_catalog(origin: str) -> dict[str, Any]:
    entry = {
        "identifier": f"urn:air:{_host(origin)}:mcp:portfolio",
        "type": SERVER_CARD_TYPE,
        "url": f"{origin}/mcp/server-card",
    }
    return {"specVersion": "1.0", "entries": [entry]}


def api_catalog(origin: str) -> dict[str, Any]:
    """RFC 9727: a linkset of the two APIs, each with its description."""
    descriptions = {
        f"{origin}/api": {"href": f"{origin}/openapi.json", "type": OPENAPI_TYPE},
        f"{origin}/mcp": {"href": f"{origin}/mcp/server-card", "type": SERVER_CARD_TYPE},
    }
    manual = {"href": f"{origin}/llms.txt", "type": "text/plain"}
    items = [{"href": api} for api in descriptions]
    return {
        "linkset": [
            {"anchor": f"{origin}/.well-known/api-catalog", "item": items},
            *(
                {"anchor": api, "service-desc": [description], "service-doc": [manual]}
                for api, description in descriptions.items()
            ),
        ]
    }

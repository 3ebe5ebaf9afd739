"""The page that a person sees at /mcp, on a network with or without the ai band."""

import json

from datspace_contract.content.site import Site
from datspace_contract.protocols.mcp import CONNECT_PAGE
from datspace_site.loading.slugs import slugify
from datspace_site.pages.builder import SiteBuilder


def write_connect_page(builder: SiteBuilder) -> None:
    builder.page(
        CONNECT_PAGE,
        "connect.html",
        title="This address is for your assistant",
        description=(
            f"Give it to an AI assistant, and it can search and read {builder.site.name} for you. "
            "No account and no key."
        ),
        glyph="agents",
        script="ai/connect-page.js",
        style="machine.css",
        data={"origin": builder.agents_origin},
        listed=False,
        clients=clients(builder.site, builder.agents_origin),
    )


def clients(site: Site, origin: str) -> list[tuple[str, str, str]]:
    """Each MCP client, where its line goes, and the line."""
    name, url = slugify(site.name) or "portfolio", f"{origin}/mcp"
    vs_code = json.dumps({"name": name, "type": "http", "url": url}, separators=(",", ":"))
    return [
        ("Claude", "In Settings, Connectors, add a custom connector", url),
        ("ChatGPT", "In Settings, turn on developer mode and create an app", url),
        ("Claude Code", "In a terminal", f"claude mcp add --transport http {name} {url}"),
        ("Codex", "In a terminal", f"codex mcp add {name} --url {url}"),
        ("Gemini CLI", "In a terminal", f"gemini mcp add --transport http {name} {url}"),
        ("VS Code", "In a terminal", f"code --add-mcp '{vs_code}'"),
        ("Cursor", "In .cursor/mcp.json", json.dumps({"mcpServers": {name: {"url": url}}})),
    ]

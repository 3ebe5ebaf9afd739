"""The page that a person sees at /mcp, on a network with or without the ai band."""

import json

from datspace_contract.content.site import Site
from datspace_contract.hosting.labels import N_
from datspace_contract.protocols.mcp import CONNECT_PAGE
from datspace_site.loading.slugs import slugify
from datspace_site.pages.builder import SiteBuilder


def write_connect_page(builder: SiteBuilder) -> None:
    _ = builder.labels.gettext
    builder.page(
        CONNECT_PAGE,
        "connect.html",
        title=_("This address is for your assistant"),
        description=_(
            "Give it to an AI assistant, and it can search and read %(site)s for you. "
            "No account and no key.",
            site=builder.site.name,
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
        ("Claude", N_("In Settings, Connectors, add a custom connector"), url),
        ("ChatGPT", N_("In Settings, turn on developer mode and create an app"), url),
        ("Claude Code", N_("In a terminal"), f"claude mcp add --transport http {name} {url}"),
        ("Codex", N_("In a terminal"), f"codex mcp add {name} --url {url}"),
        ("Gemini CLI", N_("In a terminal"), f"gemini mcp add --transport http {name} {url}"),
        ("VS Code", N_("In a terminal"), f"code --add-mcp '{vs_code}'"),
        ("Cursor", N_("In .cursor/mcp.json"), json.dumps({"mcpServers": {name: {"url": url}}})),
    ]

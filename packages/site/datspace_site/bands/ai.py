"""How an agent connects, the tools it gets, and a feed of the calls being made."""

from datspace_site.pages.builder import SiteBuilder
from datspace_site.pages.connect import clients


def build(builder: SiteBuilder) -> None:
    _ = builder.labels.gettext
    origin = builder.agents_origin
    builder.page(
        "/ai",
        "ai.html",
        band="ai",
        title=_("Send your agent"),
        description=_(
            "Everything on %(site)s is also a tool call: the work, the CV, the log, "
            "and a way to write back. No account and no key.",
            site=builder.site.name,
        ),
        glyph="agents",
        script="ai/page.js",
        style="machine.css",
        data={"origin": origin},
        needs_api=True,
        clients=clients(builder.site, builder.agents_origin),
        entries=builder.reference,
    )

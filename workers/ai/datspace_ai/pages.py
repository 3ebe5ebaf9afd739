"""Hands a request to the web Worker: a band's page at its host's root, or a page's Markdown."""

from datspace_ai.content import BUNDLE, SITE, agents_origin, is_loopback
from datspace_ai.documents import document
from datspace_ai.http import MARKDOWN, READ, Reply, text_reply
from datspace_ai.runtime import Runtime

_PROSE = {f"/s/{work.slug}": work.as_markdown() for work in BUNDLE.works}
_PROSE |= {f"/{page.slug}": page.as_markdown() for page in BUNDLE.pages}
_TWINS = {path: text_reply(text, MARKDOWN, max_age=60) for path, text in _PROSE.items()}
_VARY = {"vary": "accept"}


def _root_page(host: str) -> str:
    band = SITE.band_at(host)
    # On an unknown host, such as workers.dev, the tuner has a Worker of its own if it has a domain.
    if band is None and not is_loopback(host) and SITE.domains and "ai" in SITE.bands:
        band = "ai"
    return "/" if band in (None, "io") else f"/{band}"


async def serve_page(runtime: Runtime) -> Reply:
    request = runtime.request
    is_root = request.path == "/"
    if not is_root and request.path not in _TWINS:
        return await runtime.page()
    if request.method in READ and request.prefers_markdown("text/html"):
        twin = document("/llms.txt", agents_origin(request)) if is_root else _TWINS[request.path]
        return twin.with_headers(_VARY | {"content-type": MARKDOWN})
    page = await runtime.page(_root_page(request.host) if is_root else None)
    return page.with_headers(_VARY)

"""The files that servers and crawlers read: `_headers`, `_redirects`, robots, icon and sitemap."""

from urllib.parse import quote
from xml.sax.saxutils import escape

from datspace_contract.content.dates import start_of
from datspace_contract.content.site import Site
from datspace_contract.hosting.feed import FEED_TYPE
from datspace_contract.owner.console import CONSOLE_PATH
from datspace_site.assets.glyph import glyph_of
from datspace_site.assets.pictures import icon_file
from datspace_site.feeds.atom import feed_paths
from datspace_site.pages.builder import BEACON, SiteBuilder

_CSP = "Content-Security-Policy"
# Cloudflare reads 100 rules of `_headers`.
_MOST_EXCEPTIONS, _MOST_UNINDEXED = 60, 25
_API_CATALOG = '</.well-known/api-catalog>; rel="api-catalog"'
_NOINDEX = "X-Robots-Tag: noindex"
_OF_A_FEED = [f"Content-Type: {FEED_TYPE}", "Access-Control-Allow-Origin: *"]
_REVALIDATE = ["! Cache-Control", "Cache-Control: public, max-age=0, must-revalidate"]
_SECURITY = {
    "Cross-Origin-Opener-Policy": "same-origin",
    "Permissions-Policy": "camera=(), geolocation=(), microphone=(), payment=(), usb=()",
    "Referrer-Policy": "strict-origin-when-cross-origin",
    "Strict-Transport-Security": "max-age=31536000",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


def write_hosting(builder: SiteBuilder) -> None:
    builder.write("/_headers", _headers(builder))
    builder.write("/_redirects", "".join(f"{' '.join(rule)}\n" for rule in own_redirects(builder)))
    builder.write("/favicon.ico", icon_file(glyph_of(builder.own_glyph), builder.palette))
    robots = "User-agent: *\nDisallow: /admin/\n"
    # A sitemap needs whole addresses, which the build may not know.
    if builder.origin:
        builder.write("/sitemap.xml", _sitemap(builder))
        robots += f"\nSitemap: {builder.origin}/sitemap.xml\n"
    builder.write("/robots.txt", robots)


def own_redirects(builder: SiteBuilder) -> list[tuple[str, str, str]]:
    rules = [("/index", "/index/", "308")]
    taken = any(work.slug == "1-bit-studies" for work in builder.content.works)
    if builder.site.studies and not taken:
        rules.append(("/s/1-bit-studies", f"/s/{builder.site.studies}#studies", "301"))
    return rules


def _policy(site: Site, *, wasm: bool = False, is_private: bool = False) -> str:
    scripts, hosts = "'self' 'wasm-unsafe-eval'" if wasm else "'self'", []
    if site.analytics and not is_private:
        scripts += f" {BEACON}"
        hosts.append("https://cloudflareinsights.com")
    policy = (
        f"default-src 'self'; script-src {scripts}; object-src 'none'; base-uri 'none'; "
        "form-action 'self'; frame-ancestors 'none'"
    )
    if site.picture_hosts:
        policy += "; img-src 'self' " + " ".join(f"https://{host}" for host in site.picture_hosts)
    # A page on the tuner's domain asks for scores, and whether the studio is live.
    if site.agents_domain and (site.reviews.show_scores or "studio" in site.bands):
        hosts.append(f"https://{site.agents_domain}")
    return f"{policy}; connect-src 'self' {' '.join(hosts)}" if hosts else policy


def _headers(builder: SiteBuilder) -> str:
    # Rules add up, so one that widens the policy first takes away the narrow one.
    with_wasm = [f"! {_CSP}", f"{_CSP}: {_policy(builder.site, wasm=True)}"]
    rules = {
        "/*": [
            f"{_CSP}: {_policy(builder.site)}",
            *(f"{k}: {v}" for k, v in _SECURITY.items()),
        ],
        # A web worker obeys the policy of its own script, not its page's.
        "/assets/*": [*with_wasm, "Cache-Control: public, max-age=31536000, immutable"],
        "/*.md": ["Content-Type: text/markdown; charset=utf-8", "Access-Control-Allow-Origin: *"],
        **dict.fromkeys(feed_paths(builder.site), _OF_A_FEED),
        "/resume.json": ["Access-Control-Allow-Origin: *"],
        "/*.txt": ["Content-Type: text/plain; charset=utf-8"],
        "/llms.txt": ["Access-Control-Allow-Origin: *", f"Link: {_API_CATALOG}"],
        # A file cannot answer an agent that asks for Markdown, so it says where to look.
        "/": [f'Link: </llms.txt>; rel="alternate"; type="text/plain", {_API_CATALOG}'],
        # The pages that the Worker draws take the headers of the blank ones here.
        f"{CONSOLE_PATH}/*": [f"! {_CSP}", f"{_CSP}: {_policy(builder.site, is_private=True)}"],
        **{page.path: with_wasm for page in builder.pages if page.wasm},
    }
    # The owner's files under /assets/ have no hash in their names, so they may change.
    owners = sorted((builder.root / "content" / "static" / "assets").glob("*"))
    if len(owners) + len(builder.site.sections) > _MOST_EXCEPTIONS:
        rules["/assets/*"] = with_wasm
    else:
        for path in owners:
            rules[f"/assets/{quote(path.name)}{'/*' if path.is_dir() else ''}"] = _REVALIDATE
    # A twin has no <meta>. Past the room for rules, no twin is indexed.
    twins = [page.twin for page in builder.pages if page.twin and not page.listed]
    for twin in twins if len(twins) <= _MOST_UNINDEXED else ["/*.md"]:
        rules.setdefault(twin, []).append(_NOINDEX)
    return "".join("\n  ".join([path, *lines]) + "\n" for path, lines in rules.items())


def _sitemap(builder: SiteBuilder) -> str:
    changed = {item.entry.path: item.updated or item.entry.date for item in builder.content.items}
    # A sitemap holds only canonical addresses, and only this site's.
    copies = {item.entry.path for item in builder.content.items if item.canonical}
    pages = [p for p in builder.pages if p.path not in copies or p.url == builder.origin + p.path]
    urls = {page.url: changed.get(page.path) for page in pages if page.listed}
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n'
        + "".join(_sitemap_line(url, date) for url, date in urls.items())
        + "</urlset>\n"
    )


def _sitemap_line(url: str, changed: str | None) -> str:
    lastmod = f"<lastmod>{start_of(changed).date()}</lastmod>" if changed else ""
    return f"<url><loc>{escape(url)}</loc>{lastmod}</url>\n"

"""What every band is built on: one base template, hashed assets, and a record of the pages.

A band is a module in `bands/` with `build(builder)`, which calls `builder.page(...)`:

    builder.page("/fm", "fm.html", band="fm", title="…", description="…",
               script="fm/page.js", style="fm/page.css", wasm=True, needs_api=True,
               data={"engine": builder.assets.folder("engine", {...})})

- The template extends `base.html` and fills the block `main`, and `aside` to replace the glyph
  that stands beside the column on a wide screen. It sees `site`, `bundle`, `content`, `page`,
  `glyph_of`, `asset(name)`, the filters `prose` and `phrase`, and any other keyword of `page`.
  `parts.html` has shared macros, and `static/base.css` the shared classes.
- `script` and `style` name files in `static/`, and `bundler.ENTRIES` says which can be a page's
  script. See `assets` for generated and vendored files.
- If the script does not start, the page's controls and whatever has the class `needs-script` are
  hidden, and a note says why. The block `without_script` ends that note.
- `data` reaches the script as `import { data } from "./frame.js"`.
- The content security policy allows this host only, and no inline script or style attribute
  (`element.style` works). `wasm` lets the page compile WebAssembly.
- A link to a band is `<a href="/fm" data-band="fm">`, which works on every host; `static/hosts.js`
  points it at the band's own. A page that `needs_api` leaves a host that has only assets, and
  `moving` in `frame.js` is true meanwhile.
"""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from datspace_contract.content.site import Band
from datspace_contract.hosting.hosts import UNKNOWN_ORIGIN, host_of
from datspace_contract.hosting.redirects import Redirects
from datspace_site.assets import pictures
from datspace_site.assets.glyph import Glyph, glyph_of
from datspace_site.assets.hashed import Assets, hashed
from datspace_site.assets.maths_font import maths_font
from datspace_site.assets.palette import Palette, palette_of
from datspace_site.cache import key_of
from datspace_site.labels.language import labels_of
from datspace_site.loading.content import Content
from datspace_site.output import Deferred, File, bytes_of, file_from
from datspace_site.pages import masthead
from datspace_site.pages.reuse import Drawn, Watched, unchanged
from datspace_site.pages.scan import scan
from datspace_site.pages.templating import Templates
from datspace_site.pages.tool_examples import reference

# Web Analytics' script. The one that a zone adds to every page has a longer path.
BEACON = "https://static.cloudflareinsights.com/beacon.min.js"
_FONTS = ("geist", "geist-mono")
# Cloudflare takes 20,000 files. Past this many entries and tags, pages share one icon and card.
_MOST_WITH_OWN_PICTURES = 2500


@dataclass(frozen=True)
class Page:
    """`url` is the canonical address, which is only a path when the build knows no origin."""

    path: str
    url: str
    band: Band
    title: str
    description: str
    glyph: Glyph
    script: str
    style: str | None
    twin: str | None
    source: str | None
    wasm: bool
    needs_api: bool
    listed: bool


# The page, and its template, data, twin and other keywords.
_Keywords = tuple[Page, str, dict[str, Any] | None, str | None, dict[str, Any]]


class SiteBuilder:
    def __init__(
        self, content: Content, root: Path, last: "SiteBuilder | None" = None, address: str = ""
    ) -> None:
        """Pages that have not changed since the build `last` are taken from it.

        `address` is the origin of a site that has no domain, if it is known.
        """
        self.content, self.root = content, root
        # What templates get, so that no list in a theme names an unlisted entry.
        self._public = replace(content, items=content.listed)
        self.files: dict[str, File] = {}
        self.drawn: dict[str, Drawn] = {}
        self.network, self.bundle, self.site = content.network, content.bundle, content.bundle.site
        self.origin = f"https://{self.site.domains['io']}" if self.site.domains else address
        self.agents_origin = self.site.agents_origin(address or UNKNOWN_ORIGIN)
        self.reference = reference(content.network, self.agents_origin)
        self.labels = labels_of(root, self.site.language)
        self.templates = Templates(root, self.labels, self.site.language)
        self.own_glyph = next((station.slug for station in self.bundle.stations), "home")
        self.pages: list[Page] = []
        self.redirects = Redirects(())
        self.palette = palette_of(self.site.colours)
        self._menu = masthead.menu_of(content, self.labels)
        self._contact = masthead.contact_link(content, self.labels)
        generated = {
            "noise.png": pictures.noise_tile(self.palette),
            "bank.png": pictures.bank_tile(self.palette),
            "colours.css": self.palette.stylesheet().encode(),
        }
        for font in _FONTS:
            package = root / "node_modules" / "@fontsource-variable" / font
            source = package / "files" / f"{font}-latin-wght-normal.woff2"
            generated[f"fonts/{font}.woff2"] = source.read_bytes()
            self.write(f"/licences/{font}.txt", (package / "LICENSE").read_bytes())
        if any(item.has_maths for item in content.items):
            files, licence = maths_font(root)
            generated |= files
            self.write("/licences/noto-sans-math.txt", licence)
        self.assets = Assets(root, self.files, generated)
        self._shared = {
            "domains": self.site.domains,
            "clock": self.bundle.clock.plain(),
            "home": masthead.home_path(self.site),
        }
        tags = {tag for item in content.listed for tag in item.entry.tags}
        is_large = len(content.items) + len(tags) > _MOST_WITH_OWN_PICTURES
        self._only_glyph = self.own_glyph if is_large else None
        self._fonts = root / "node_modules"
        basics = self.bundle.profile.basics
        # All that every page depends on, whatever its template reads.
        self._look: list[object] = [self.site, basics.name, basics.label, self._shared]
        self._look += [self._menu, self._contact, self._only_glyph, self.origin]
        self._look += [self.assets.sources, self.templates.stamps, self.labels.plain()]
        self._script_labels: dict[str, dict[str, Any]] = {}
        self._kept: dict[str, Drawn] = {}
        if last and last._look == self._look:
            same = unchanged(last.content, content)
            self._kept = {path: page for path, page in last.drawn.items() if page.reads <= same}

    def page(
        self,
        path: str,
        template: str,
        *,
        title: str,
        description: str,
        band: Band = "io",
        glyph: str | None = None,
        script: str = "frame.js",
        style: str | None = None,
        data: dict[str, Any] | None = None,
        markdown: str | None = None,
        source: str | None = None,
        canonical: str | None = None,
        wasm: bool = False,
        needs_api: bool = False,
        listed: bool = True,
        **context: Any,
    ) -> None:
        """Writes a page. `glyph` names its picture, `markdown` is its twin at `<path>.md`,
        `source` is the content file that a broken link on it is reported under, and `canonical`
        is where it was first published."""
        picture = glyph_of(glyph or path.strip("/") or self.own_glyph)
        page = Page(
            path=path,
            url=canonical or self._canonical(path, band),
            band=band,
            title=title,
            description=description,
            glyph=picture,
            script=script,
            style=style,
            twin=f"{path.rstrip('/')}.md" if markdown else None,
            source=source,
            wasm=wasm,
            needs_api=needs_api,
            listed=listed,
        )
        keywords = page, template, data, markdown, context
        drawn = self._kept.get(path)
        if drawn is None or drawn.keywords != keywords:
            drawn = self._draw(keywords)
        for name in drawn.assets:
            self.assets.url(name)
        self.files.update(drawn.files)
        self.drawn[path] = drawn
        self.pages.append(page)

    def write(self, path: str, data: str | bytes | Path) -> None:
        """Publishes a file whose address must not change."""
        self.files[path] = file_from(data)

    def _draw(self, keywords: _Keywords) -> Drawn:
        page, template, data, markdown, context = keywords
        assets: list[str] = ["frame.js", page.script]
        reads: set[str] = set()

        def asset(name: str) -> str:
            assets.append(name)
            return self.assets.url(name)

        icon_url, icon = _icon(self._only_glyph or page.glyph.name, self.palette)
        card_url, card = self._card(page)
        given = context | {
            "page": page,
            "site": self.site,
            "bundle": Watched("bundle", self.bundle, reads),
            "content": Watched("content", self._public, reads),
            "data": self._shared | self._analytics(page) | self._words(page) | (data or {}),
            "menu": self._menu,
            "contact": self._contact,
            "home": self._shared["home"],
            "palette": self.palette,
            "direction": masthead.direction_of(self.site.language),
            "window_title": masthead.window_title(page.title, self.bundle),
            "asset": asset,
            "preloads": dict.fromkeys(
                [*self.assets.imports("frame.js"), *self.assets.imports(page.script)]
            ),
            "icon": icon_url,
            "card": self.origin + card_url,
        }
        html = self.templates.render(template, given).encode()
        files: dict[str, File] = {icon_url: icon, card_url: card, file_of(page.path): html}
        if page.twin and markdown:
            files[page.twin] = markdown.encode()
        return Drawn(keywords, files, scan(html, page.path), assets, reads)

    def _card(self, page: Page) -> tuple[str, Deferred]:
        """Its address is a hash of what it shows, so it need not be drawn yet."""
        basics, name = self.bundle.profile.basics, self._only_glyph or page.glyph.name
        words = page.title, basics.name
        if self._only_glyph or page.title in (basics.name, masthead.home_title(self.bundle)):
            words = basics.name, basics.label
        shown = name, self.palette, *words
        url = f"/assets/cards/{name}.{key_of(*shown)[:10]}.png"
        return url, Deferred(pictures.card, (*shown, self._fonts))

    def _words(self, page: Page) -> dict[str, Any]:
        """For `labels.js`. The bands that make sound are in English."""
        if not self.labels.translations or page.band in ("fm", "music", "studio"):
            return {}
        if page.script not in self._script_labels:
            urls = [self.assets.url(page.script), *self.assets.imports(page.script)]
            code = b"".join(bytes_of(self.files[url]) for url in urls).decode()
            labels = self.labels.for_script(code)
            self._script_labels[page.script] = {"labels": labels} if labels["translations"] else {}
        return self._script_labels[page.script]

    def _analytics(self, page: Page) -> dict[str, Any]:
        """For `frame.js`. An unlisted page's address is told to nobody."""
        if not (self.site.analytics and page.listed):
            return {}
        counting = {"script": BEACON, "token": self.site.analytics, "host": host_of(self.origin)}
        return {"analytics": counting}

    def _canonical(self, path: str, band: Band) -> str:
        if path in ("/", masthead.home_path(self.site)):
            return f"{self.origin}/"
        return self.site.band_url(band, self.origin) if path == f"/{band}" else self.origin + path


@cache
def _icon(name: str, palette: Palette) -> tuple[str, bytes]:
    icon = pictures.favicon(glyph_of(name), palette).encode()
    return hashed(f"icons/{name}.svg", icon), icon


def file_of(path: str) -> str:
    """The file that Cloudflare serves for a page's path."""
    return f"{path}index.html" if path.endswith("/") else f"{path}.html"

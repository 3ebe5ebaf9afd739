"""Writes the static pages."""

from pathlib import Path

from datspace_site.content import Content


def render_site(content: Content, root: Path, out: Path) -> None:
    """Fills the empty folder `out`. `root` holds `content/` and `node_modules/`."""
    from html import escape

    (out / "index.html").write_text(f"<h1>{escape(content.bundle.site.name)}</h1>")
    (out / "404.html").write_text("<h1>No signal</h1>")

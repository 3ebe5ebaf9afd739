"""A project of a few files, and its pages built with no Worker."""

import json
from dataclasses import dataclass
from pathlib import Path

from selectolax.lexbor import LexborHTMLParser

from datspace_site import output
from datspace_site.loading.content import load
from datspace_site.pages.builder import file_of
from datspace_site.render import render_pages
from support.network import ROOT


def entry(title, body="", **front):
    return f"---\n{json.dumps({'title': title, **front})}\n---\n{body}"


def write_files(root, files):
    for name, data in files.items():
        path = root / "content" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data.encode() if isinstance(data, str) else data)


@dataclass
class Built:
    out: Path
    warnings: list[str]

    def text(self, path):
        return (self.out / path[1:]).read_text()

    def page(self, path):
        return LexborHTMLParser(self.text(file_of(path)))

    def values(self, path, selector, attribute="href"):
        return [node.attributes[attribute] for node in self.page(path).css(selector)]


def render_site(content, root, out):
    """Gives the warnings."""
    builder, warnings = render_pages(content, root)
    output.write_files(builder.files, out)
    return warnings


def build_site(root, files, settings="", drafts=False):
    (root / "node_modules").symlink_to(ROOT / "node_modules")
    site = f'name = "Weft"\ndescription = "Woven things."\nbands = ["io"]\n{settings}'
    profile = json.dumps({"basics": {"name": "Ada Example"}})
    write_files(root, {"site.toml": site, "profile.json": profile} | files)
    content, out = load(root, drafts=drafts), root / "out"
    out.mkdir()
    return Built(out, [*content.warnings, *render_site(content, root, out)])

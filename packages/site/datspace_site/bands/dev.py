"""The network's shape and contract, and the means to check its ledger and its answers."""

import io
import zipfile
from datetime import UTC, datetime
from importlib.metadata import distribution
from importlib.resources import files
from pathlib import Path
from typing import Any

from datspace_contract import API_VERSION
from datspace_contract.content.answerability import Case
from datspace_contract.registry.tool import Tool
from datspace_site.bands.clock import bar_at
from datspace_site.pages.builder import SiteBuilder

_PYODIDE = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
)


def build(builder: SiteBuilder) -> None:
    _ = builder.labels.gettext
    pyodide = {name: builder.root / "node_modules" / "pyodide" / name for name in _PYODIDE}
    # A case that would really send a message is not for every visitor's button.
    tools = builder.network.tools
    cases = [case for case in builder.content.cases if tools[case.tool].read_only or case.mustError]
    versioned = datetime.fromisoformat(API_VERSION).replace(tzinfo=UTC)
    builder.page(
        "/dev",
        "dev.html",
        band="dev",
        title=_("Check for yourself"),
        description=_(
            "How %(site)s is put together, what it promises, "
            "and the means to test those promises from your own browser.",
            site=builder.site.name,
        ),
        script="dev/page.js",
        style="dev/page.css",
        data={
            "origin": builder.agents_origin,
            "apiVersion": API_VERSION,
            "cases": [_request(case, tools[case.tool]) for case in cases],
            "pyodide": {"url": builder.assets.folder("pyodide", pyodide), "files": _PYODIDE},
            "worker": builder.assets.url("verifier/python-worker.js"),
            "verifier": builder.assets.add("verifier.zip", _verifier_archive()),
        },
        needs_api=True,
        entries=builder.reference,
        cases=cases,
        version_bar=bar_at(versioned, builder.bundle.clock),
    )


def _request(case: Case, tool: Tool[Any, Any]) -> dict[str, Any]:
    return {
        "method": tool.method,
        "target": tool.target(case.input),
        "body": None if tool.read_only else case.input,
        "mustContain": case.mustContain,
        "mustError": case.mustError,
    }


def _verifier_archive() -> bytes:
    """The installed verifier, byte for byte, with what it needs to run in a browser."""
    contract = Path(str(files("datspace_contract")))
    modules = [contract / "__init__.py", *(contract / "verifier").glob("*.py")]
    sources = {path.relative_to(contract.parent).as_posix(): path.read_bytes() for path in modules}
    sources["in_browser.py"] = (files("datspace_site") / "in_browser.py").read_bytes()
    for file in distribution("pyodide-http").files or []:
        if file.suffix == ".py" or file.name == "LICENSE":
            sources[file.as_posix()] = file.read_binary()
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        for name, source in sorted(sources.items()):
            # A bare ZipInfo has a fixed date, so the same sources give the same hash.
            writer.writestr(zipfile.ZipInfo(name), source, zipfile.ZIP_DEFLATED)
    return archive.getvalue()

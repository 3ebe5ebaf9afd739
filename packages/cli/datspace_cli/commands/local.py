"""The commands that work on a project's folder."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from datspace_cli.project import Project


class Runtime(StrEnum):
    packed = "packed"
    stock = "stock"


def build(
    out: Annotated[Path | None, typer.Option(help="Where to build.", show_default="build/")] = None,
) -> None:
    """Check the content, and build the pages and both Workers."""
    from datspace_cli.local.build import build

    project = Project.find()
    content = build(project, out or project.root / "build")
    print(f"Built {len(content.bundle.works)} stations and {len(content.bundle.pages)} pages.")


def dev(
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8787,
    state: Annotated[
        Path | None, typer.Option(help="The data folder.", show_default=".datspace/state")
    ] = None,
    runtime: Annotated[
        Runtime, typer.Option(help="packed needs no download; stock goes through pywrangler.")
    ] = Runtime.packed,
    ai: Annotated[bool, typer.Option("--ai", help="Call the real, billed Workers AI.")] = False,
    rate_limits: Annotated[
        bool, typer.Option(envvar="RATE_LIMITS", help="Apply the per-minute limits.")
    ] = True,
) -> None:
    """Serve the network under wrangler dev, and rebuild it after each edit."""
    from datspace_cli.local.configs import Options
    from datspace_cli.local.dev import dev

    project = Project.find()
    state = (state or project.default_state).expanduser().resolve()
    dev(project, Options(port, state, runtime == Runtime.packed, ai, rate_limits))

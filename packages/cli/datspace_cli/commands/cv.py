"""`datspace cv`: a PDF of the CV for one application."""

import os
import re
import shlex
from typing import Annotated

import typer

from datspace_cli.failure import Failure, Misuse
from datspace_cli.options import Json
from datspace_cli.output import report
from datspace_cli.project.project import Project, ignored_folder
from datspace_contract.core.errors import nearest
from datspace_contract.registry.lines import Line, Note

# Outside content/, so that no build reads it. git passes over it, as it tells where one applies.
FOLDER = "tailored"


def cv(
    name: Annotated[str, typer.Argument(metavar="NAME", help=f"Reads {FOLDER}/NAME.toml.")],
    new: Annotated[bool, typer.Option("--new", help="Write that file, to start from.")] = False,
    as_json: Json = False,
) -> None:
    """Write a PDF of your CV that is tailored to one application. It is never published."""
    from datspace_cli.project.toolchain import Toolchain
    from datspace_site.atomic import replacing
    from datspace_site.cv.pdf import typeset
    from datspace_site.cv.tailoring import starter, tailored_sheet
    from datspace_site.loading.reading import ContentError

    project = Project.find()
    # As the shell completes it.
    name = re.sub(rf"^(\./)?{FOLDER}[/\\]|\.(toml|pdf)$", "", name)
    if not re.fullmatch(r"[^./\\:\x00-\x1f][^/\\:\x00-\x1f]{0,59}", name):
        raise Misuse("NAME is a short name with no folder, such as acme.")
    folder, command = project.root / FOLDER, f"datspace cv {shlex.quote(name)}"
    source, target = folder / f"{name}.toml", folder / f"{name}.pdf"
    shown = os.path.relpath(source)
    if new and source.exists():
        raise Failure(f"{shown} is there already. To make its PDF: {command}")
    if not new and not source.exists():
        meant = nearest(name, [file.stem for file in folder.glob("*.toml")])
        hint = f" Did you mean {meant}?" if meant else ""
        raise Failure(f"There is no {shown}.{hint} To start one from your CV: {command} --new")
    ignored_folder(folder, "*")
    lines: list[Line]
    try:
        if new:
            source.write_text(starter(project.root, project.site()), "utf-8")
            lines = [f"Wrote {shown}. Edit it, then run: {command}"]
            return report({"file": str(source)}, lines, as_json)
        sheet = tailored_sheet(project.root, project.site(), source)
    except ContentError as error:
        raise Failure(str(error)) from None
    pdf = typeset(sheet, project.root, Toolchain(project).npm_install)
    with replacing(target) as draft:
        draft.write_bytes(pdf.data)
    lines = [Note(f"Warning: {pdf.warning}")] if pdf.warning else []
    lines.append(f"Wrote {os.path.relpath(target)}. It is not published, and git passes over it.")
    return report({"file": str(target), "leftOut": pdf.left_out}, lines, as_json)


COMMANDS = {"cv": cv}

"""What is missing or at odds before anything is uploaded. Each function lists every problem."""

from pathlib import Path

from datspace_cli.audit.checks.offline import check_offline
from datspace_cli.project.configs.checks import Stops, find_faults
from datspace_cli.project.project import Project
from datspace_cli.project.starter.made_up import made_up_content
from datspace_cli.terminal import note, one_line
from datspace_site.loading.content import CASES_FILE, Content

_MIB = 2**20
_FREE_FILES, _PAID_FILES, _FILE_MIB = 20_000, 100_000, 25
_TEMPORARY_FILES, _TEMPORARY_FILE_MIB = 1_000, 5
_BROWSER_PYTHON = "assets/pyodide.*/pyodide.asm.wasm"


def config_problems(project: Project, *, workers_dev: bool) -> list[str]:
    """Warnings are left to the build, which wrangler runs before each upload."""
    faults = find_faults(project, workers_dev=workers_dev)
    return [fault.text for fault in faults if fault.stops is not Stops.NOTHING]


def example_problems(project: Project, *, dry_run: bool) -> list[str]:
    """Of the starter's made-up content. A dry run publishes nothing, so it only warns."""
    lines = made_up_content(project)
    if dry_run:
        for line in lines:
            note(f"  Warning: {line} A deploy would stop at this.")
        return []
    advice = "To bring in your own, run datspace import PATH. --with-examples publishes these."
    return lines and [*lines, advice]


def foreign_address(project: Project, api: str) -> list[str]:
    """Of a DATSPACE_API left over from work on a local network, or on someone else's."""
    if project.is_at(api):
        return []
    return [
        f"DATSPACE_API names {api}, which is not this project's address. That network would get "
        "the token, and be checked in place of the uploaded one. Unset it, or give --api."
    ]


def fit_for_temporary(site: Path) -> None:
    """Has wrangler pass over the one file of datspace's own that such an account would refuse."""
    if any(site.glob(_BROWSER_PYTHON)):
        with (site / ".assetsignore").open("a") as ignored:
            ignored.write(f"\n/{_BROWSER_PYTHON}\n")


def file_problems(site: Path, *, temporary: bool) -> list[str]:
    """Of the built pages, against what Cloudflare takes as a Worker's assets."""
    files = set(filter(Path.is_file, site.rglob("*")))
    files -= {site / name for name in ("_headers", "_redirects", ".assetsignore")}
    most, mib, taker = _PAID_FILES, _FILE_MIB, "Cloudflare"
    if temporary:
        files -= set(site.glob(_BROWSER_PYTHON))
        most, mib, taker = _TEMPORARY_FILES, _TEMPORARY_FILE_MIB, "a temporary account"
    problems = [
        one_line(f"/{file.relative_to(site)} is over the {mib} MiB that {taker} takes of a file. ")
        + "Shrink it, or link to it elsewhere."
        for file in sorted(files)
        if file.stat().st_size > mib * _MIB
    ]
    if len(files) > most:
        problems.append(f"The site has {len(files):,} files, and {taker} takes {most:,}.")
    elif len(files) > _FREE_FILES:  # The API does not tell a deploy which plan the account has.
        note(f"  The site has {len(files):,} files. Over {_FREE_FILES:,} need the paid plan.")
    return problems


def case_problems(content: Content, api: str | None) -> list[str]:
    failed = [result for result in check_offline(content, api) if result.fault]
    lines = [one_line(f"{result.subject} Wrong: {result.fault}") for result in failed]
    return lines and [*lines, f"Mend the content, or change these cases in {CASES_FILE}."]

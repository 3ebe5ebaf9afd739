"""Chooses the checks for a network and runs them."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from datspace_cli.audit.checks import Result
from datspace_cli.audit.checks.answers import cases_in, check_answers, general_cases
from datspace_cli.audit.checks.assistants import check_assistants
from datspace_cli.audit.checks.pages import check_pages
from datspace_cli.client.client import Client
from datspace_cli.failure import Failure
from datspace_cli.project.project import Project
from datspace_cli.terminal import note, one_line
from datspace_contract.ledger.proofs import Storage
from datspace_contract.tools import TOOLS
from datspace_site.loading.content import CASES_FILE


def run_checks(
    network: Client, project: Project | None, *, cases: Path | None = None, pages: bool = False
) -> Iterator[Result]:
    """The cases in the file given, else the project's, else those that fit any network."""
    if cases is None and project and (project.root / CASES_FILE).exists():
        cases = project.root / CASES_FILE
    tools = {name: tool.usage for name, tool in TOOLS.items()}
    if cases:
        with suppress(Failure):  # The cases will say what is wrong with the network.
            tools |= network.usages()
    asked = cases_in(cases, tools) if cases else general_cases(network)
    yield from check_answers(network, asked, tools)
    yield from check_assistants(network)
    _warn_of_storage(network)
    if pages:
        yield from check_pages(network, project)


def _warn_of_storage(network: Client) -> None:
    """A Ledger that is filling up fails no check, since a deploy is how it is mended."""
    with suppress(Failure):  # The original has no such route.
        storage = network.typed(Storage, network.request("GET", "/ledger/storage"))
        if storage.warning:
            note(one_line(f"Warning: {storage.warning} {storage.fix}"))

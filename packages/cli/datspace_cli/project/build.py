"""Builds what the two Workers upload: `ai/` and `web/`, each with its `main.py`, and `site/`."""

import json
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

from filelock import FileLock

from datspace_cli.commands.table import own_names
from datspace_cli.failure import Failure
from datspace_cli.project.bytecode import write_bytecode
from datspace_cli.project.project import Project
from datspace_cli.project.secret_names import check_secret_names
from datspace_cli.project.toolchain import Toolchain
from datspace_cli.terminal import note
from datspace_contract.core.model import is_built_in
from datspace_contract.core.schema import PREPARED, prepared_schemas
from datspace_contract.protocols.discovery import FULL_TEXT_PATH, full_text, llms_txt
from datspace_contract.registry.definition import Misdefined
from datspace_contract.registry.network import Network
from datspace_site import progress
from datspace_site.loading.content import Content, load
from datspace_site.loading.extensions import source_files, within
from datspace_site.loading.reading import ContentError
from datspace_site.output import write_files
from datspace_site.pages.builder import SiteBuilder
from datspace_site.parallel import Background
from datspace_site.render import render_pages

# A variable, since wrangler runs `datspace build` again itself.
ADDRESS_VARIABLE = "DATSPACE_ADDRESS"
AI_PACKAGES = ("datspace", "datspace_ai", "datspace_contract", "datspace_fm", "datspace_objects")
WEB_PACKAGES = ("datspace_web",)
_NOT_STAGED = shutil.ignore_patterns("__pycache__", ".*")
_MARKER = ".datspace-build"
_AI_MAIN = """\
from datspace_ai.cloudflare.entry import on_fetch
from datspace_objects.cloudflare.objects import Budget, Inbox, Ledger, OnAir, Watchers
"""
_WEB_MAIN = "from datspace_web.cloudflare.entry import Default\n"


def package_folder(name: str) -> Path:
    return Path(str(files(name)))


def build(project: Project, out: Path, *, strict: bool = False, address: str = "") -> Content:
    """Replaces the three folders in `out`. A build that fails leaves them as they were."""
    address = address or _given_address()
    if not (out / _MARKER).exists() and any(
        (out / part).exists() for part in ("ai", "web", "site")
    ):
        raise Failure(f"{out} holds an ai, web or site folder that no build made. Choose another.")
    out.mkdir(parents=True, exist_ok=True)
    (out / _MARKER).touch()
    with tempfile.TemporaryDirectory(dir=out, prefix=".") as scratch:
        try:
            content = load(project.root)
            _warn(content.warnings, strict=strict)
            _check_commands(project, content)  # Before anything is installed or compiled.
            write_workers(project, content, Path(scratch))
            with writing_catalog(content, Path(scratch), address):
                builder, warnings = render(project, content, address=address)
                _warn(warnings, strict=strict)
                write_files(builder.files, Path(scratch, "site"))
        except ContentError as error:
            raise Failure(str(error)) from None
        with FileLock(project.private / "build.lock"):
            for part in Path(scratch).iterdir():
                shutil.rmtree(out / part.name, ignore_errors=True)
                part.rename(out / part.name)
    return content


def _given_address() -> str:
    """The origin of a site that has no domain, if the environment tells it."""
    address = os.environ.get(ADDRESS_VARIABLE, "").strip().rstrip("/").lower()
    if address and not re.fullmatch(r"https?://[a-z0-9.-]+(:[0-9]+)?", address):
        example = "https://mine-ai.someone.workers.dev"
        raise Failure(f"{ADDRESS_VARIABLE} must be an address with no path, such as {example}.")
    return address


def _warn(warnings: list[str], *, strict: bool) -> None:
    if strict and warnings:
        raise ContentError(warnings)
    for warning in warnings:
        note(f"Warning: {warning}")


def _check_commands(project: Project, content: Content) -> None:
    taken = own_names()
    for tool in content.network.tools.values():
        if tool.command in taken:
            fault = tool.fault(f"datspace has its own command {tool.command}; set command=")
            raise ContentError([within(project.root, str(fault))])


def _check_secrets(project: Project, content: Content) -> None:
    try:
        for extension in content.network.registry.with_secrets:
            check_secret_names(extension, project.config("ai"))
    except Misdefined as fault:
        raise ContentError([within(project.root, str(fault))]) from None


def render(
    project: Project, content: Content, last: SiteBuilder | None = None, address: str = ""
) -> tuple[SiteBuilder, list[str]]:
    """The site, with the warnings that only its pages can show. Raises ContentError."""
    _check_commands(project, content)
    _check_secrets(project, content)
    tools = Toolchain(project)
    if not last:
        tools.node_modules()
    builder, warnings = render_pages(content, project.root, last, address, tools.npm_install)
    builder.write(
        FULL_TEXT_PATH, full_text(content.network, (item.entry for item in content.items))
    )
    return builder, warnings


def write_workers(project: Project, content: Content, out: Path) -> None:
    """All of `ai/` and `web/` but the catalog."""
    # wrangler uploads .txt files and silently leaves .json out.
    texts = {"main.py": _AI_MAIN, "bundle.txt": content.bundle.model_dump_json()}
    _stage(out / "ai", AI_PACKAGES, texts)
    write_bytecode(Toolchain(project), _library(project, out / "ai"), out / "ai" / "bytecode")
    routes = content.network.routes.routes
    models = [m for route in routes for m in (route.input, route.output) if isinstance(m, type)]
    schemas = prepared_schemas(filter(is_built_in, models))
    (out / "ai" / "datspace_contract" / PREPARED).write_bytes(schemas)
    for source in source_files(project.root):
        target = out / "ai" / source.relative_to(project.root)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
    _stage_web(out / "web", content.network)


def _library(project: Project, staged: Path) -> list[Path]:
    """What is worth compiling. An owner's extensions are small, and an edit would wait for it."""
    vendored = project.folder("ai") / "python_modules"
    unused = vendored / "pydantic" / "v1"
    ours = [path for name in AI_PACKAGES for path in (staged / name).rglob("*.py")]
    return ours + [path for path in vendored.rglob("*.py") if not path.is_relative_to(unused)]


@contextmanager
def writing_catalog(content: Content, out: Path, address: str = "") -> Iterator[None]:
    """Writes it, and the one page that is made from it, on another core while the block runs."""
    network, catalog = content.network, out / "ai" / "catalog.bin"

    def write() -> None:
        catalog.write_bytes(content.database.serialize())
        if origin := network.site.agents_origin(address):
            write_files({"/llms.txt": llms_txt(network, origin).encode()}, out / "site")

    try:
        with Background(write):
            yield
            progress.show("Writing the search index")
    finally:
        progress.show("")


def web_network(network: Network) -> str:
    """All that the web Worker knows."""
    hosts, paths = network.hosts, network.routes.public_paths()
    return json.dumps({"bands": hosts.bands, "domains": hosts.domains, "agent_paths": paths})


def _stage_web(folder: Path, network: Network) -> None:
    _stage(folder, WEB_PACKAGES, {"main.py": _WEB_MAIN, "network.txt": web_network(network)})
    # The rest of the contract needs pydantic, which this Worker does without.
    contract, staged = package_folder("datspace_contract"), folder / "datspace_contract"
    shutil.copytree(contract / "hosting", staged / "hosting", ignore=_NOT_STAGED)
    shutil.copy(contract / "__init__.py", staged)


def _stage(folder: Path, packages: tuple[str, ...], texts: dict[str, str]) -> None:
    for name in packages:
        shutil.copytree(package_folder(name), folder / name, ignore=_NOT_STAGED)
    for name, text in texts.items():
        (folder / name).write_text(text, "utf-8")

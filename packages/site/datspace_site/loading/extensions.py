"""Loads a project's `extensions/*.py`, and refuses here what would fail in the Worker."""

import ast
import importlib
import inspect
import os
import random
import sys
import threading
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import FrameType, ModuleType, NoneType
from typing import get_args

from datspace_ai.app import check_handlers
from datspace_ai.built_in import BUILT_IN
from datspace_contract.content.section import Section
from datspace_contract.core.model import Model
from datspace_contract.hosting.hosts import BANDS
from datspace_contract.registry.definition import Misdefined
from datspace_contract.registry.extension import Extension, Registry
from datspace_contract.registry.routes import first_segment
from datspace_site.litter import is_hidden
from datspace_site.loading.reading import ContentError
from datspace_site.sections.kinds import kinds_of

# The folder, and the package that its files are modules of, here and in the Worker.
PACKAGE = "extensions"
# Every project's extensions are imported under that one name.
_ONE_LOAD_AT_A_TIME = threading.Lock()
# The first segments of the paths that the pages' build uses, and the folders of content/ it reads.
SITE_SEGMENTS = {*BANDS, "404", "assets", "index", "media", "tape"}
# Apart, because a page may be called tags, though no route or kind may.
_OF_LISTS = {*SITE_SEGMENTS, "tags"}
_SITE_FOLDERS = {"fm", "media", "static"}

_VENDORED = {"annotated_types", "datspace", "pydantic", "pydantic_core", "typing_extensions"}
_RUNTIME = {"js", "pyodide", "workers", PACKAGE}
# Left out of Pyodide, or removed from Python by the Worker's version.
_ABSENT = {
    *("curses", "dbm", "ensurepip", "grp", "idlelib", "msvcrt", "nt", "pwd", "readline"),
    *(
        "pydoc_data",
        "resource",
        "syslog",
        "tkinter",
        "turtle",
        "turtledemo",
        "venv",
        "winreg",
        "winsound",
    ),
    *("aifc", "asynchat", "asyncore", "audioop", "cgi", "cgitb", "chunk", "crypt", "distutils"),
    *("imghdr", "imp", "lib2to3", "mailcap", "msilib", "nis", "nntplib", "ossaudiodev", "pipes"),
    *("smtpd", "sndhdr", "spwd", "sunau", "telnetlib", "uu", "xdrlib"),
}
WORKER_MODULES = (sys.stdlib_module_names - _ABSENT) | _VENDORED | _RUNTIME


def source_files(root: Path) -> list[Path]:
    """All that goes into the Worker: the extensions, and the modules that they share."""
    folder = root / PACKAGE
    return sorted(p for p in folder.rglob("*.py") if not is_hidden(p.relative_to(folder).parts))


def load_registry(root: Path, sections: Mapping[str, Section]) -> tuple[Registry, list[str]]:
    """The built-in features with the owner's, and the owner's modules. Raises ContentError."""
    files = source_files(root)
    others = (root / PACKAGE).rglob("*.*")
    left_out = {path.name for path in others if path.is_file() and path.suffix != ".py"}
    problems = [problem for path in files for problem in _source_problems(path, left_out)]
    owners = {}
    if not problems:
        with _importable(root / PACKAGE):
            for path in files:
                if path.parent == root / PACKAGE and not path.name.startswith("_"):
                    try:
                        owners[path.stem] = _extension_in(path, files)
                    except Misdefined as fault:
                        problems.append(str(fault))
            problems += _model_problems()
            try:
                ours = [k for each in BUILT_IN if isinstance(each, Extension) for k in each.kinds]
                added = [*owners.values(), Extension(kinds=kinds_of(sections, ours))]
                registry = Registry([*BUILT_IN, *added])
                check_handlers(registry)
                for extension in reversed(added):  # A section is easier renamed than a route.
                    _check_paths(extension, registry)
            except Misdefined as fault:
                problems.append(str(fault))
    if problems:
        raise ContentError([within(root, problem) for problem in dict.fromkeys(problems)])
    return registry, list(owners)


def within(root: Path, problem: str) -> str:
    """With the project's files named from its root."""
    return problem.replace(f"{root}/", "")


def _source_problems(path: Path, left_out: set[str]) -> Iterator[str]:
    if not path.stem.isidentifier():
        yield f"{path}:1: a module's name is letters, digits and underscores"
    try:
        tree = ast.parse(path.read_bytes())
    except (SyntaxError, ValueError) as error:
        yield f"{path}:{getattr(error, 'lineno', None) or 1}: {getattr(error, 'msg', error)}"
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and _names_a_file(str(node.value), left_out):
            yield f"{path}:{node.lineno}: only .py files reach the Worker; put this data in one"
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names = [node.module]
        else:
            continue
        for name in names:
            package = name.partition(".")[0]
            if package not in WORKER_MODULES:
                has = "datspace, pydantic, most of the standard library, and `extensions` itself"
                yield f"{path}:{node.lineno}: the Worker has no package {package}; it has {has}"


def _names_a_file(text: str, names: set[str]) -> bool:
    return "://" not in text and text.rpartition("/")[2] in names


@contextmanager
def _importable(folder: Path) -> Iterator[None]:
    """For one load alone, so that a later one reads the files again."""
    package = ModuleType(PACKAGE)
    package.__path__ = [str(folder)]
    with _ONE_LOAD_AT_A_TIME:
        sys.modules[PACKAGE] = package
        # Bytecode is dated to the second, so it could outlive a quick edit.
        before, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        importlib.invalidate_caches()
        try:
            yield
        finally:
            sys.dont_write_bytecode = before
            for name in _imported():
                del sys.modules[name]


def _imported() -> dict[str, ModuleType]:
    """The owner's package and its modules, by name."""
    modules = sys.modules.copy()  # Another thread may be importing.
    return {name: each for name, each in modules.items() if name.partition(".")[0] == PACKAGE}


@contextmanager
def _without_entropy() -> Iterator[None]:
    """As in the Worker, whose memory after its imports is copied to every isolate."""
    shared_generator = random.seed.__self__  # type: ignore[attr-defined]

    def watch(frame: FrameType, event: str, called: object) -> None:
        if event != "c_call":
            return
        if called is os.urandom or getattr(called, "__self__", None) is shared_generator:
            raise OSError("the Worker has no random numbers at import; draw them in a function")

    before = sys.getprofile()
    sys.setprofile(watch)
    try:
        yield
    finally:
        sys.setprofile(before)


def _extension_in(path: Path, files: list[Path]) -> Extension:
    try:
        with _without_entropy():
            module = importlib.import_module(f"{PACKAGE}.{path.stem}")
    except Misdefined:
        raise
    except (Exception, SystemExit) as error:
        place = f"{path}:1"
        for frame in traceback.extract_tb(error.__traceback__):
            if Path(frame.filename) in files:
                place = f"{frame.filename}:{frame.lineno}"
        raise Misdefined(f"{place}: {type(error).__name__}: {error}") from None
    extension = getattr(module, "extension", None)
    if not isinstance(extension, Extension):
        fix = "or start its name with _ if it is only imported by others"
        raise Misdefined(f"{path}:1: it must set `extension = Extension(...)`, {fix}")
    return extension


def _model_problems() -> Iterator[str]:
    """Of the owner's models, those whose values could not be made, or would break their schema."""
    for module in _imported().values():
        for _, model in inspect.getmembers(module, inspect.isclass):
            if not issubclass(model, Model) or model.__module__ != module.__name__:
                continue
            faults = [f"{name} must be a plain field" for name in model.model_computed_fields]
            for name, field in model.model_fields.items():
                if field.is_required() and NoneType in get_args(field.annotation):
                    faults.append(f"None means absent, so give {name} the default None")
            for fault in faults:
                yield f"{module.__file__}:{_line_of(model)}: in {model.__name__}, {fault}"


def _line_of(model: type) -> int:
    try:
        return inspect.getsourcelines(model)[1]
    except OSError:  # No class statement made it.
        return 1


def _check_paths(extension: Extension, registry: Registry) -> None:
    kinds = [kind for kind in registry.kinds.values() if kind.has_folder]
    of_pages = _OF_LISTS | {first_segment(kind.path) for kind in kinds}
    for route in extension.routes:
        if first_segment(route.path) in of_pages:
            raise route.fault(f"/{first_segment(route.path)} belongs to the pages")
        if route.is_private and route.access not in ("deployer", "owner"):
            raise route.fault('a route under /admin/ needs access="owner" or "deployer"')
    added = [*extension.routes, *(r for tool in extension.tools for r in tool.routes())]
    ours = Registry(BUILT_IN if added else []).routes
    for route in added:
        for hidden in ours.at(route.path):
            if hidden.method == route.method:
                raise route.fault(f"{route} would hide a part of {hidden}")
    for kind in extension.kinds:
        if first_segment(kind.path) in _OF_LISTS | registry.routes.first_segments:
            raise kind.fault(
                f"/{first_segment(kind.path)} is a path of the network; choose another"
            )
        if kind.folder in _SITE_FOLDERS:
            raise kind.fault(f"content/{kind.folder} is a folder of the network; choose another")
        if "{slug}" not in kind.path:
            raise kind.fault("a kind's path must end in {slug}")

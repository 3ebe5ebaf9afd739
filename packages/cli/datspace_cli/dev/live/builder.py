"""A process that keeps the last build, so that the next redoes only what has changed."""

import gc
import json
import multiprocessing
import signal
import traceback
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

from datspace_cli.failure import Failure
from datspace_cli.project.build import render, web_network, write_workers, writing_catalog
from datspace_cli.project.project import Project
from datspace_cli.terminal import note
from datspace_site.loading.cache import LoadCache
from datspace_site.loading.content import Content, load
from datspace_site.loading.reading import ContentError
from datspace_site.output import File, write_files
from datspace_site.pages.builder import SiteBuilder
from datspace_site.parallel import Background

_HERE = Path(__file__).parent
# wrangler or the web Worker reads these itself, so the overlay cannot stand in for them.
_RULES = ("/_headers", "/_redirects")


@dataclass(frozen=True)
class Built:
    name: str
    warnings: list[str]
    bands: list[str]
    # Whether `folder` holds a whole build, which wrangler must start from. If not, it will soon
    # hold the network alone, as `Edition.network` describes it.
    is_whole: bool
    folder: Path
    # Every file if it is whole, and else those that differ from the last build's.
    files: Mapping[str, File | None]
    # The names of those that extensions declare.
    secrets: list[str]


class Builder:
    """Asks that process for builds. `stop` makes the next build run the code as it is by then."""

    def __init__(self, project: Project, overlay_url: str) -> None:
        self._arguments = project, overlay_url
        self._running: tuple[multiprocessing.context.SpawnProcess, Connection] | None = None

    def build(self, folder: Path, *, whole: bool) -> Built:
        """`folder` is not there yet. Raises Failure with what the owner should read."""
        if not self._running:
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            process = context.Process(target=_Rebuilder(*self._arguments).serve, args=[theirs])
            process.start()
            theirs.close()
            self._running = process, ours
        _, pipe = self._running
        try:
            pipe.send((folder, whole))
            answer: Built | str = pipe.recv()
        except (EOFError, OSError):
            self.stop()
            raise Failure("The build ended early; the terminal shows why.") from None
        if isinstance(answer, str):
            raise Failure(answer)
        return answer

    def stop(self) -> None:
        if self._running:
            process, _ = self._running
            self._running = None
            process.terminate()
            process.join()


class _Rebuilder:
    """What runs in that process."""

    def __init__(self, project: Project, overlay_url: str) -> None:
        self._project, self._overlay_url = project, overlay_url
        self._cache = LoadCache()
        self._last: SiteBuilder | None = None

    def serve(self, pipe: Connection) -> None:
        # Ctrl-C reaches the whole group, and is for the parent to act on.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        gc.disable()  # A collection takes as long as an edit, so it waits until the answer is sent.
        with ExitStack() as writing, suppress(EOFError, BrokenPipeError, KeyboardInterrupt):
            while True:
                pipe.send(answer := self._answer(*pipe.recv()))
                if isinstance(answer, Built) and not answer.is_whole and self._last:
                    writing.close()
                    # In the background, since the search index takes longer than the pages.
                    write = partial(_write_network, self._last.content, answer.folder)
                    writing.callback(Background(write, nice=10).cancel)
                if not pipe.poll(0.5):
                    gc.collect()

    def _answer(self, folder: Path, whole: bool) -> Built | str:
        try:
            return self._build(folder, whole)
        except (ContentError, Failure) as error:
            return str(error)
        except Exception:
            self._cache = LoadCache()  # What was kept may name a file in a cache that is gone.
            return traceback.format_exc().rstrip()

    def _build(self, folder: Path, whole: bool) -> Built:
        content = load(self._project.root, drafts=True, cache=self._cache)
        builder, warnings = render(self._project, content, self._last)
        files: dict[str, File | None] = {}
        folder.mkdir()
        if whole or not self._last or _rules_of(builder) != _rules_of(self._last):
            self._write_whole(builder, folder)
            whole, files = True, dict.fromkeys(builder.files)
        else:
            before = self._last.files
            files = {name: file for name, file in builder.files.items() if before.get(name) != file}
            files |= dict.fromkeys(before.keys() - builder.files.keys())
        self._last = builder
        warnings = [*content.warnings, *warnings]
        site, secrets = builder.site, content.network.registry.secrets
        return Built(site.name, warnings, list(site.bands), whole, folder, files, secrets)

    def _write_whole(self, builder: SiteBuilder, folder: Path) -> None:
        write_workers(self._project, builder.content, folder)
        with writing_catalog(builder.content, folder):
            write_files(builder.files, folder / "site")
        live: dict[str, object] = {
            "overlay": self._overlay_url,
            "script": (_HERE / "reload.js").read_text("utf-8"),
        }
        first = self._project.config("ai")["assets"].get("run_worker_first") or []
        live["worker_first"] = ["/*"] if first is True else first
        (folder / "ai" / "live.txt").write_text(json.dumps(live))
        (folder / "ai" / "main.py").write_bytes((_HERE / "in_worker.py").read_bytes())


def _rules_of(builder: SiteBuilder) -> list[object]:
    return [
        web_network(builder.network),
        builder.redirects.dumps(),
        *map(builder.files.get, _RULES),
    ]


def _write_network(content: Content, folder: Path) -> None:
    try:
        network = f"{content.bundle.model_dump_json()}\n".encode() + content.database.serialize()
    except Exception as error:
        note(f"The catalog was not written. {error}")
        network = b""
    with suppress(FileNotFoundError):  # A later edition has taken this one's place.
        (folder / "draft").write_bytes(network)
        (folder / "draft").rename(folder / "network")

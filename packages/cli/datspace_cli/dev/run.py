"""`datspace dev`: builds, serves, records the deploy, and shows each edit. See `live/`."""

import ast
import os
import shutil
import signal
import socket
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from threading import Timer
from typing import Any

import httpx

from datspace_ai.features.ledger.deploys import RECORD_DEPLOY
from datspace_cli.audit.trust import key_of
from datspace_cli.backup.export_file import Export
from datspace_cli.dev.claim import claim, run_folder
from datspace_cli.dev.configs import Options, local_config, local_secrets
from datspace_cli.dev.live import log
from datspace_cli.dev.live.builder import Builder, Built
from datspace_cli.dev.live.edits import edits
from datspace_cli.dev.live.overlay import Edition, Overlay
from datspace_cli.dev.live.proxy import Proxy
from datspace_cli.dev.server import Server, listen
from datspace_cli.failure import Failure
from datspace_cli.options import connect
from datspace_cli.project.build import AI_PACKAGES, WEB_PACKAGES, package_folder
from datspace_cli.project.configs.checks import check_locally
from datspace_cli.project.project import WORKERS, Project
from datspace_cli.terminal import note, say_as_it_comes
from datspace_contract.witness.models import LOCAL_ORIGIN
from datspace_site.loading.content import CASES_FILE

_NO_COMMIT = "0" * 40
_PACKAGES = (*AI_PACKAGES, *WEB_PACKAGES, "datspace_site")
# A run of saves is recorded once, after the last.
_RECORD_AFTER_SECONDS = 2
_MOST_LINES_SHOWN = 40


def dev(
    project: Project, options: Options, restore: Path | None, *, verbose: bool, as_json: bool
) -> None:
    """Runs until interrupted. `restore` is an export to load before the deploy is recorded."""
    export = _open_export(restore, options.state) if restore else None
    for name in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(name, signal.default_int_handler)
    with (
        # Before the port, whose refusal advises another port alone.
        claim(options.state) as lock,
        listen(options.port) as listener,
        run_folder(project, options.state) as folder,
    ):
        project.keep_state(options.port, options.state)
        run = _Run(project, options, folder, listener, lock, verbose)
        try:
            changes = run.watch()
            built = run.start(export)
            _announce(built, options, as_json)
            for changed in changes:
                run.server.check_alive()
                if run.server.has_crashed:
                    run.recover()
                if changed:
                    run.follow(changed)
        except KeyboardInterrupt:
            pass
        finally:
            for name in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
                signal.signal(name, signal.SIG_IGN)
            run.stop()


class _Run:
    def __init__(
        self,
        project: Project,
        options: Options,
        folder: Path,
        port: socket.socket,
        lock: int,
        verbose: bool,
    ) -> None:
        self._project, self._folder, self._is_verbose = project, folder, verbose
        self._configs = [project.config_file(worker) for worker in WORKERS]
        self._warnings: dict[str, list[str]] = {}
        self._check_configs()
        self._commit = project.commit() or _NO_COMMIT
        self._secrets = local_secrets(options.state)
        self._declared: list[str] = []
        self._home = f"http://localhost:{options.port}"
        self._secrets_file = options.state / "secrets.env"
        with listen(0) as spare:
            inner_port = spare.getsockname()[1]
        vars = {"COMMIT": self._commit, **options.vars}
        self._options = replace(options, port=inner_port, vars=vars)
        self.server = Server(project, self._options, folder, [lock])
        self._proxy, self._overlay = Proxy(port, inner_port), Overlay()
        self._builder = Builder(project, self._overlay.url)
        # Named after the run too, so that a page left open from an earlier one reloads.
        self._editions = (f"{folder.name}-{number}" for number in count())
        self._workers: dict[str, dict[str, Any]] = {}
        self._shown: Path | None = None
        self._needs_restart = False
        self._recording: Timer | None = None

    def watch(self) -> Iterable[set[Path]]:
        root = self._project.root
        folders = [root / "content", root / "extensions", root / "theme"]
        files = [root / CASES_FILE, *self._configs, self._secrets_file]
        return edits([*folders, *map(package_folder, _PACKAGES)], files)

    def start(self, export: Export | None) -> Built:
        built = self._build()
        self._restart(built)
        if export:
            with connect(self.server.url, self._secrets["OWNER_TOKEN"]) as network:
                export.restore(network, self._home)
            note(f"Restored {export}. The head was {export.head.hash}")
        self._record_deploy()
        self._proxy.tell(self._overlay.edition.name)
        self._proxy.open()
        return built

    def follow(self, changed: set[Path]) -> None:
        began, root = time.monotonic(), self._project.root
        for path in changed:
            is_content = any(path.is_relative_to(root / name) for name in ("content", "theme"))
            if path.suffix == ".py" and not is_content:
                self._needs_restart = True
                if not path.is_relative_to(root / "extensions"):
                    self._builder.stop()
            if path == root / "extensions" or path in self._configs:
                self._needs_restart = True
        if self._secrets_file in changed:
            before, self._secrets = (
                self._secrets,
                local_secrets(self._options.state, self._declared),
            )
            self._needs_restart |= self._secrets != before
        try:
            if self._needs_restart or root / "content" / "site.toml" in changed:
                self._check_configs()
            built = self._build()
        except Failure as failure:
            self._fail(failure, "The build failed; the last good one is still served.")
            return
        if built.is_whole:
            try:
                self._restart(built)
            except Failure as failure:
                self.server.stop()
                self._fail(failure, "Waiting for the next edit.")
                return
            finally:
                self._proxy.open()
        else:
            last = self._overlay.edition
            files = {**last.changed, **built.files}
            self._show(
                built, Edition(built.folder.name, last.base, files, built.folder / "network")
            )
        self._proxy.tell(self._overlay.edition.name)
        note(f"Rebuilt in {time.monotonic() - began:.2f} s.")
        self._cancel_recording()
        self._recording = Timer(_RECORD_AFTER_SECONDS, self._record_deploy)
        self._recording.daemon = True
        self._recording.start()

    def recover(self) -> None:
        """Starts wrangler afresh on the build that it had. The overlay still has the edits."""
        self._proxy.hold()
        self.server.stop()
        self._serve()
        self._proxy.open()
        note("The Workers are running again.")

    def stop(self) -> None:
        self._cancel_recording()
        self._builder.stop()
        self.server.stop()

    def _check_configs(self) -> None:
        warnings: list[str] = []
        check_locally(self._project, warnings.append)
        self._warn("configs", warnings)
        for worker in WORKERS:
            self._project.config(worker)  # That check only warns of one that is absent.

    def _build(self) -> Built:
        built = self._builder.build(self._folder / next(self._editions), whole=self._needs_restart)
        self._needs_restart = built.is_whole
        self._warn("content", [f"Warning: {warning}" for warning in built.warnings])
        if built.is_whole:
            _check_syntax(built.folder)
            self._declared = built.secrets
            self._secrets = local_secrets(self._options.state, self._declared)
            file = os.path.relpath(self._secrets_file)
            unset = [name for name in self._declared if name not in self._secrets]
            self._warn("secrets", [f"Warning: set the secret {name} in {file}." for name in unset])
        return built

    def _restart(self, built: Built) -> None:
        """Not wrangler's own reload, which can lose the Durable Objects' alarms."""
        self._proxy.hold()
        self._cancel_recording()
        if self.server.group:
            # A read of the Ledger waits until the calls before it are recorded.
            with suppress(httpx.TransportError):
                httpx.get(f"{self.server.url}/ledger.json?limit=1", timeout=5, trust_env=False)
        self.server.stop()
        served = self._folder / "served"
        shutil.rmtree(served, ignore_errors=True)
        built.folder.rename(served)
        self._show(built, Edition(built.folder.name, built.files.keys()))
        self._workers = {w: local_config(self._project, w, served, self._options) for w in WORKERS}
        # So that the overlay's files come before wrangler's.
        self._workers["ai"]["assets"]["run_worker_first"] = True
        self._serve()
        self._needs_restart = False

    def _serve(self) -> None:
        self.server.start(self._workers, self._secrets, self._log)
        self.server.wait_until_ready()
        self.server.try_calls()

    def _show(self, built: Built, edition: Edition) -> None:
        self._overlay.edition = edition
        if self._shown:
            shutil.rmtree(self._shown, ignore_errors=True)
        self._shown = built.folder

    def _warn(self, about: str, warnings: list[str]) -> None:
        """Of each one once, for as long as it holds."""
        known = set(self._warnings.get(about, ()))
        self._warnings[about] = warnings
        for warning in warnings:
            if warning not in known:
                note(warning)

    def _fail(self, failure: Failure, outcome: str) -> None:
        lines = str(failure).splitlines()
        if len(lines) > _MOST_LINES_SHOWN:
            lines[_MOST_LINES_SHOWN:] = [f"  … and {len(lines) - _MOST_LINES_SHOWN} more lines"]
        text = "\n".join([*lines, outcome])
        note(text)
        self._proxy.tell(self._overlay.edition.name, text)

    def _log(self, line: str) -> None:
        line = log.COLOUR.sub("", line)
        if self._is_verbose or not log.ROUTINE.match(line):
            note(line)

    def _record_deploy(self) -> None:
        token = self._secrets.get("DEPLOY_TOKEN") or self._secrets.get("OWNER_TOKEN")
        with suppress(httpx.TransportError):  # wrangler is restarting, and it is recorded after.
            reply = httpx.post(
                self.server.url + RECORD_DEPLOY.path,
                json={"commit": self._commit},
                headers={"authorization": f"Bearer {token}"},
                timeout=180,
                trust_env=False,
            )
            if reply.is_error:
                note(f"The deploy was not recorded (HTTP {reply.status_code}).")
                if "being restored" in reply.text:
                    note("A restore of this data was interrupted. Run dev again with --restore.")

    def _cancel_recording(self) -> None:
        if self._recording:
            self._recording.cancel()


def _check_syntax(out: Path) -> None:
    """The build only copies the Workers' code."""
    for worker in WORKERS:
        for path in (out / worker).rglob("*.py"):
            try:
                ast.parse(path.read_bytes(), path.relative_to(out / worker))
            except SyntaxError as error:
                raise Failure(str(error)) from None


def _open_export(file: Path, state: Path) -> Export:
    export, secrets = Export.open(file), local_secrets(state)
    if "OWNER_TOKEN" not in secrets:
        raise Failure("--restore needs OWNER_TOKEN, which is set to nothing.")
    if "LEDGER_KEY" in secrets:
        export.refuse_fork(key_of(secrets["LEDGER_KEY"], LOCAL_ORIGIN))
    return export


def _announce(built: Built, options: Options, as_json: bool) -> None:
    home = f"http://localhost:{options.port}/"
    places = {f".{band}": f"http://{band}.localhost:{options.port}/" for band in built.bands}
    places |= {"MCP": f"{home}mcp", "JSON": f"{home}api/stations"}
    places["secrets"] = os.path.relpath(options.state / "secrets.env")
    rows = "".join(f"  {label:9}{at}\n" for label, at in places.items())
    text = f"\n{built.name} is on the air at {home}\n\n{rows}\nCtrl-C stops it."
    say_as_it_comes({"name": built.name, "url": home, **places}, text, as_json)

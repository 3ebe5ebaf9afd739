"""One `wrangler dev` process, from its configs to its last child."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path
from threading import Thread
from typing import Any

import httpx

from datspace_cli.dev.configs import Options
from datspace_cli.dev.watchdog import Watchdog
from datspace_cli.failure import Failure
from datspace_cli.polling import attempts
from datspace_cli.project.project import WORKERS, Project
from datspace_cli.project.toolchain import Toolchain, lines_of, start

_START_SECONDS = 180
_STOP_SECONDS = 5
# wrangler then starts workerd again, but if both of its two died, every request waits for ever.
_CRASH = "The Workers runtime crashed unexpectedly"
# Each passes through the Worker to another part, and none adds an event to the Ledger.
_TRIAL_CALLS = {
    "/ledger.json?limit=1": "The Ledger",
    "/api/rules/verify": "The Inbox",
    "/": "The home page",
}


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        reason = os.strerror(error.errno or 0).lower()
        fix = "Choose another: make dev PORT=8788, or datspace dev --port 8788."
        raise Failure(f"Port {port} cannot be used: {reason}. {fix}") from None


class Server:
    """`folder` is this run's own, so that runs side by side share nothing.

    If this process is killed, wrangler ends too and the folder is deleted. `locks` are descriptors
    that stay open until then.
    """

    def __init__(
        self, project: Project, options: Options, folder: Path, locks: Sequence[int] = ()
    ) -> None:
        self.url = f"http://127.0.0.1:{options.port}"
        self._project, self._options, self._folder = project, options, folder
        self._tools = Toolchain(project)
        self._process: subprocess.Popen[str] | None = None
        self._locks = locks
        self._watchdog: Watchdog | None = None
        # Each is named, as the last wrangler's lines may arrive after the next has started.
        self._crashed: set[subprocess.Popen[str]] = set()
        self.environment = self._tools.environment | {
            "WRANGLER_REGISTRY_PATH": str(folder / "registry"),
            "WRANGLER_LOG_PATH": str(folder / "logs"),
            # Otherwise a .env of the project's would be read into the Worker.
            "CLOUDFLARE_LOAD_DEV_VARS_FROM_DOT_ENV": "false",
            # The explorer would serve the Inbox and receipts with no token.
            "X_LOCAL_EXPLORER": "false",
            # The trace store would keep every URL, and so an anonymous call's arguments.
            "X_LOCAL_OBSERVABILITY": "false",
        }
        if options.packed:
            self._tools.python_modules()
            self.environment["MINIFLARE_WORKERD_PATH"] = str(self._tools.packed_runtime())
            self._command = self._tools.wrangler()
        else:
            self._tools.node_modules()
            for worker in WORKERS:
                self._tools.run(["pywrangler", "sync"], project.folder(worker))
            self._command = ["pywrangler"]

    def start(
        self,
        configs: dict[str, dict[str, Any]],
        secrets: dict[str, str],
        log: Callable[[str], object],
    ) -> None:
        """Serves the first config on the port, with the secrets; the rest answer its bindings."""
        command = [*self._command, "dev", "--ip=127.0.0.1", f"--port={self._options.port}"]
        command += ["--inspector-port=0", f"--persist-to={self._options.state}"]
        command += ["--show-interactive-dev-session=false"]
        command += [] if self._options.real_ai else ["--local"]
        self._watchdog = Watchdog(self._folder, self._locks)
        for number, (name, config) in enumerate(configs.items()):
            path = self._write(name, config, {} if number else secrets)
            command += [f"--config={path}"]
        root = self._project.root
        self._process = process = start(
            command, root, self.environment, start_new_session=True, pass_fds=self._locks
        )
        self._watchdog.watch(process.pid)

        def relay() -> None:
            for line in lines_of(process):
                log(line)
                if _CRASH in line:
                    self._crashed.add(process)

        Thread(target=relay, daemon=True).start()

    def wait_until_ready(self, path: str = "/llms.txt") -> None:
        for _ in attempts(_START_SECONDS, pause=0.1):
            self.check_alive()
            with contextlib.suppress(httpx.TransportError):
                httpx.get(self.url + path, timeout=30, trust_env=False)
                return
        raise Failure(f"wrangler dev did not answer within {_START_SECONDS} seconds.")

    def try_calls(self) -> None:
        """A Worker that cannot start, or lacks a part, still accepts connections."""
        for path, part in _TRIAL_CALLS.items():
            try:
                reply = httpx.get(self.url + path, timeout=_START_SECONDS, trust_env=False)
            except httpx.TransportError as error:
                raise Failure(f"{part} did not answer GET {path}: {error!r}.") from None
            if reply.is_server_error:
                cause = textwrap.shorten(reply.text, 300)
                failed = f"{part} answered GET {path} with {reply.status_code}: {cause}"
                raise Failure(f"{failed}\nwrangler's log is above.")

    def check_alive(self) -> None:
        if self._process and self._process.poll() is not None:
            raise Failure(f"wrangler dev ended with status {self._process.returncode}; see above.")

    @property
    def has_crashed(self) -> bool:
        """Whether a workerd process has died under the wrangler that is running."""
        return self._process in self._crashed

    @property
    def group(self) -> int | None:
        """The process group of wrangler and its workerd processes."""
        return self._process.pid if self._process else None

    def stop(self, how: signal.Signals = signal.SIGTERM) -> None:
        if process := self._process:
            with contextlib.suppress(ProcessLookupError, subprocess.TimeoutExpired):
                os.killpg(process.pid, how)
                process.wait(_STOP_SECONDS)
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
            self._process = None
        for secrets in self._folder.glob("configs/*/.dev.vars"):
            secrets.unlink(missing_ok=True)
        if watchdog := self._watchdog:
            self._watchdog = None
            watchdog.dismiss()

    def _write(self, name: str, config: dict[str, Any], secrets: dict[str, str]) -> Path:
        folder = self._folder / "configs" / name
        folder.mkdir(parents=True, exist_ok=True)
        modules = folder / "python_modules"
        if config["main"].endswith(".py") and not modules.is_symlink():
            modules.symlink_to(
                self._project.folder("web" if name == "web" else "ai") / modules.name
            )
        # As secrets and not as vars, which wrangler prints.
        lines = "".join(f"{key}=`{value}`\n" for key, value in secrets.items())
        if lines:
            (folder / ".dev.vars").touch(0o600)
            (folder / ".dev.vars").write_text(lines, "utf-8")
        (folder / "wrangler.json").write_text(json.dumps(config, indent=2))
        return folder / "wrangler.json"

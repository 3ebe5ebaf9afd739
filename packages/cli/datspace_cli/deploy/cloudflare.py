"""What datspace has wrangler do: list and replace the secrets, and upload."""

import json
import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

from datspace_cli.deploy.login import NO_BANNER, Login
from datspace_cli.dev.watchdog import Watchdog
from datspace_cli.failure import Failure
from datspace_cli.project.build import ADDRESS_VARIABLE
from datspace_cli.project.project import Project, Worker, ignored_folder
from datspace_cli.project.secrets_file import SECRETS
from datspace_cli.project.toolchain import Toolchain, lines_of, start
from datspace_cli.terminal import note

# wrangler prints it in each command for a temporary account, and whoever has it can take the site.
_CLAIM_LINK = re.compile(r"Claim URL: \S+")


@contextmanager
def _scratch() -> Iterator[Path]:
    """For the secrets' file, which must not outlast even a deploy that is killed."""
    with tempfile.TemporaryDirectory() as folder:
        watchdog = Watchdog(Path(folder))
        try:
            yield Path(folder)
        finally:
            watchdog.dismiss()


class Cloudflare:
    def __init__(
        self,
        project: Project,
        login: Login | None = None,
        *,
        routes: bool = True,
        dry_run: bool = False,
    ) -> None:
        self._project, self._routes, self._dry_run = project, routes, dry_run
        self._tools, self._login = Toolchain(project), login or Login(project)
        # The keys of the configs that an upload goes without.
        self.left_out: set[str] = set()
        # For the build that wrangler runs.
        self.address = ""

    def secret_names(self) -> set[str] | None:
        """The secrets that the ai Worker holds, or None if the account has no such Worker."""
        try:
            listing = self._secret("list", "--format=json")
        except Failure as failure:
            if f'Worker "{self._project.name("ai")}" not found' in str(failure):
                return None
            raise
        return set(re.findall(r'"name": "(\w+)"', listing))

    def replace_secret(self, name: str, value: str) -> None:
        """Deploys the code that is running again, with this secret."""
        # wrangler would make an empty Worker for the secret, in an account that has none.
        if name not in (self.secret_names() or ()):
            raise Failure(
                f"This account has no Worker {self._project.name('ai')} with a secret {name}."
            )
        with _scratch() as scratch:
            (file := scratch / "secrets.json").write_text(json.dumps({name: value}))
            self._secret("bulk", file)

    def upload(
        self,
        worker: Worker,
        vars: Mapping[str, str],
        secrets: Mapping[str, str],
        *,
        routes: bool = True,
    ) -> None:
        """Uploads the build. The Worker's secrets that are not given stay in place.

        wrangler creates a D1 database or R2 bucket that the config names and the account lacks.
        """
        self._vendor(worker)
        with _scratch() as scratch, self._config(worker, routes=routes and self._routes) as config:
            command = ["pywrangler", "deploy", f"--config={config}"]
            command += [f"--var={name}:{value}" for name, value in vars.items()]
            command += ["--dry-run"] if self._dry_run else []
            # An object that kept its old settings would not hold its appends.
            command += ["--durable-objects-code-update-mode=immediate"] * ("RESTORE" in vars)
            if secrets:
                (secrets_file := scratch / "secrets.json").write_text(json.dumps(secrets))
                command += [f"--secrets-file={secrets_file}"]
            self._run(command, worker)

    def _secret(self, *words: str | Path) -> str:
        flags, variables = self._login.for_wrangler()
        command = [*self._tools.wrangler(), "secret", *words, *flags]
        try:
            config = self._project.config_file("ai")
            return self._tools.run([*command, f"--config={config}"], more=variables)
        except Failure as failure:
            raise Failure(_CLAIM_LINK.sub("", str(failure))) from None

    def _vendor(self, worker: Worker) -> None:
        """Uploads the wheels that `datspace dev` ran. These stamps keep pywrangler from resolving
        them again, for which it would download an interpreter."""
        self._tools.node_modules()
        self._tools.python_modules()
        folder = self._project.folder(worker)
        for stamped in (folder / "python_modules", ignored_folder(folder / ".venv-workers")):
            (stamped / ".synced").write_text(version("workers-py"))

    @contextmanager
    def _config(self, worker: Worker, *, routes: bool) -> Iterator[Path]:
        folder = self._project.folder(worker)
        left_out = self.left_out | (set() if routes else {"route", "routes"})
        if not left_out:
            yield folder / "wrangler.toml"
            return
        config = self._project.config(worker)
        kept = {key: value for key, value in config.items() if key not in left_out}
        if not self._routes and worker == "ai" and self._project.site().domains:
            # The built file names the domain, and the Worker's own answer names the host asked.
            first = (assets := kept.get("assets", {})).get("run_worker_first") or []
            if first is not True and "/llms.txt" not in first:
                assets["run_worker_first"] = [*first, "/llms.txt"]
        # Beside the committed one, as wrangler finds python_modules/ and each path from there.
        with tempfile.NamedTemporaryFile("w", dir=folder, prefix=".", suffix=".json") as file:
            json.dump(kept if self._routes else kept | {"workers_dev": True}, file)
            file.flush()
            yield Path(file.name)

    def _run(self, command: list[str], worker: Worker) -> None:
        withheld = (*SECRETS, "FORCE_COLOR")
        inherited = {k: v for k, v in self._tools.environment.items() if k not in withheld}
        flags, variables = ([], {}) if self._dry_run else self._login.for_wrangler()
        variables |= NO_BANNER | {"NO_COLOR": "1"}
        variables |= {ADDRESS_VARIABLE: self.address} if self.address else {}
        with start(command + flags, self._project.folder(worker), inherited | variables) as process:
            for line in lines_of(process):
                if not _CLAIM_LINK.search(line):
                    note(f"    {line}")
        if process.returncode:
            raise Failure(f"pywrangler deploy ended with status {process.returncode}; see above.")

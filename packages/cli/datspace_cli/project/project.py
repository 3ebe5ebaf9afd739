"""A network's folder: `content/`, the two wrangler configs, and the tools beside them."""

import os
import subprocess
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal
from urllib.parse import urlsplit

from datspace_cli.failure import Failure
from datspace_cli.project.secrets_file import SecretsFile
from datspace_contract.content.site import Site

Worker = Literal["ai", "web"]
WORKERS: tuple[Worker, ...] = ("ai", "web")


class NoProject(Failure):
    pass


@dataclass(frozen=True)
class Project:
    root: Path

    @classmethod
    def find(cls) -> "Project":
        """The project that holds the working directory."""
        here = Path.cwd()
        for folder in (here, *here.parents):
            if (folder / "content" / "site.toml").is_file():
                return cls(folder)
        raise NoProject("There is no content/site.toml here or above. Start one: datspace init DIR")

    @property
    def private(self) -> Path:
        """Tools, running servers and local data. Never committed."""
        return ignored_folder(self.root / ".datspace", "*")

    @property
    def deployed_secrets(self) -> SecretsFile:
        """The deployed network's, which its first deploy made."""
        return SecretsFile(self.private)

    @property
    def default_state(self) -> Path:
        """Where `datspace dev` keeps its data and secrets unless told otherwise."""
        return self.root / ".datspace" / "state"

    def keep_state(self, port: int, state: Path) -> None:
        """Notes which data folder `datspace dev` serves on a port, for `state_at`."""
        (self.private / f"port-{port}").write_bytes(bytes(state))

    def state_at(self, api: str) -> Path:
        """The data folder of the network at a loopback address."""
        note = self.root / ".datspace" / f"port-{urlsplit(api).port or 80}"
        return Path(os.fsdecode(note.read_bytes())) if note.exists() else self.default_state

    def folder(self, worker: Worker) -> Path:
        """Where a Worker's config and `python_modules/` are."""
        return self.root if worker == "ai" else self.root / "workers" / "web"

    def config(self, worker: Worker) -> dict[str, Any]:
        return self.toml(self.config_name(worker))

    def name(self, worker: Worker) -> str:
        """The Worker's name at Cloudflare."""
        return str(self.config(worker)["name"])

    def config_file(self, worker: Worker) -> Path:
        return self.folder(worker) / "wrangler.toml"

    def config_name(self, worker: Worker) -> str:
        """The config's path from the root."""
        return self.config_file(worker).relative_to(self.root).as_posix()

    def site(self) -> Site:
        try:
            # The keys that are not known are the owner's, for templates.
            return Site.model_validate(self.toml("content/site.toml"), extra="ignore")
        except ValueError:
            raise Failure("content/site.toml is not valid; datspace build says why.") from None

    def address(self) -> str | None:
        """Where its network is: where the last deploy from here left it, if that had no domain."""
        if self._address_file.exists():
            return self._address_file.read_text("utf-8").strip()
        domain = self.site().agents_domain
        return domain and f"https://{domain}"

    def is_at(self, api: str) -> bool:
        """Whether the address is one of its domains, or its ai Worker's at workers.dev."""
        host, worker = urlsplit(api).hostname or "", self.config("ai").get("name")
        is_workers_dev = host.startswith(f"{worker}.") and host.endswith(".workers.dev")
        return is_workers_dev or host in self.site().domains.values()

    def keep_address(self, address: str | None) -> None:
        """None says that the network is at its domain."""
        if address:
            (self.private / self._address_file.name).write_text(address, "utf-8")
        else:
            self._address_file.unlink(missing_ok=True)

    @property
    def _address_file(self) -> Path:
        return self.root / ".datspace" / "address"

    def commit(self) -> str | None:
        """The checked-out commit, or None outside git and before the first commit."""
        try:
            command = ["git", "rev-parse", "--verify", "--quiet", "HEAD"]
            found = subprocess.run(command, cwd=self.root, capture_output=True, text=True)
        except FileNotFoundError:
            return None
        return found.stdout.strip() or None

    def has_changes(self) -> bool:
        """Whether the files differ from the checked-out commit. Ask only when there is one."""
        command = ["git", "status", "--porcelain", "--", "."]
        return bool(subprocess.run(command, cwd=self.root, capture_output=True).stdout)

    def toml(self, name: str) -> dict[str, Any]:
        try:
            return tomllib.loads((self.root / name).read_text("utf-8-sig"))
        except (OSError, ValueError) as error:
            raise Failure(f"Cannot read {name}: {error}") from None


def ignored_folder(folder: Path, *patterns: str) -> Path:
    """Creates a folder in which git passes over these patterns."""
    folder.mkdir(parents=True, exist_ok=True)
    rules = folder / ".gitignore"
    there = rules.read_bytes().split() if rules.exists() else []
    if missing := [pattern for pattern in patterns if pattern.encode() not in there]:
        with rules.open("a") as file:
            file.write("\n" * bool(there) + "\n".join(missing) + "\n")
    return folder


def data_folder(state: Path) -> Path:
    """It may hold the owner's own files too, so only ours are ignored."""
    return ignored_folder(state, "/.gitignore", "/in-use.lock", "/secrets.*", "/v3/")

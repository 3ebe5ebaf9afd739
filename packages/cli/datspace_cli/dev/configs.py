"""Derives the configs for `wrangler dev` from the two committed ones."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from datspace_cli.project.packed_runtime import DEVELOPMENT_FLAG
from datspace_cli.project.project import Project, Worker, data_folder
from datspace_cli.project.secrets_file import GENERATED_SECRETS, SECRETS, SecretsFile
from datspace_contract.witness.models import LOCAL_ORIGIN

_LIFTED_LIMIT = 10**9


@dataclass(frozen=True)
class Options:
    port: int
    state: Path
    packed: bool = True
    real_ai: bool = False
    rate_limits: bool = True
    vars: dict[str, str] = field(default_factory=dict)


def local_secrets(state: Path, declared: Sequence[str] = ()) -> dict[str, str]:
    """From the environment, else from `secrets.env` in the data folder. Empty means unset."""
    file = SecretsFile(data_folder(state))
    file.generate(name for name in GENERATED_SECRETS if name not in os.environ)
    kept = file.read()
    given = {name: os.environ.get(name, kept.get(name, "")) for name in (*SECRETS, *declared)}
    return {name: value for name, value in given.items() if value}


def local_config(project: Project, worker: Worker, build: Path, options: Options) -> dict[str, Any]:
    config = project.config(worker)
    # With routes, wrangler makes every request look as if it were for the first one's host.
    for key in ("route", "routes", "build"):
        config.pop(key, None)
    config["main"] = str(build / worker / "main.py")
    flags = config.setdefault("compatibility_flags", [])
    if options.packed and DEVELOPMENT_FLAG not in flags:
        flags.append(DEVELOPMENT_FLAG)
    config["assets"]["directory"] = str(build / "site")
    if worker == "web":
        return config
    # A local network must never sign under the name of the deployed one.
    config["vars"] = config.get("vars", {}) | {"LEDGER_ORIGIN": LOCAL_ORIGIN} | options.vars
    if not options.real_ai:
        config.pop("ai", None)
    if not options.rate_limits:
        for binding in config.get("ratelimits", []):
            binding["simple"]["limit"] = _LIFTED_LIMIT
    return config

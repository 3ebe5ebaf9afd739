"""Runs in workerd the modules, assets and bindings that wrangler sent to the stand-in API."""

import json
import logging

from datspace_cli.dev.configs import Options, local_config
from datspace_cli.dev.server import Server
from datspace_cli.project.project import WORKERS
from support.network import free_port

_STORES = {"d1_databases": "d1", "r2_buckets": "r2_bucket"}


def serve_uploaded(account, project, folder, running):
    """Gives the port. Nothing comes from the project's build or its python_modules/."""
    bound = account.bound[project.name("ai")]
    vars, secrets = (
        {name: binding["text"] for name, binding in bound.items() if binding["type"] == kind}
        for kind in ("plain_text", "secret_text")
    )
    options = Options(free_port(), folder / "state", vars=vars | {"LEDGER_ORIGIN": ""})
    configs = {worker: local_config(project, worker, folder, options) for worker in WORKERS}
    for key, kind in _STORES.items():
        if not any(binding["type"] == kind for binding in bound.values()):
            del configs["ai"][key]
    for worker in WORKERS:
        _unpack(account, project.name(worker), folder, worker)
        # Server would link the project's own here.
        (beside := folder / "run" / "configs" / worker).mkdir(parents=True)
        (beside / "python_modules").symlink_to(folder / f"{worker}-vendored" / "python_modules")
    server = Server(project, options, folder / "run")
    server.start(configs, secrets, logging.info)
    running.callback(server.stop)
    server.wait_until_ready()
    return options.port


def _unpack(account, name, folder, worker):
    parts = {path: part.get_payload(decode=True) for path, part in account.scripts[name].items()}
    rules = json.loads(parts.pop("metadata"))["assets"]["config"]
    files = {f"site/{file}": rules[file].encode() for file in ("_headers", "_redirects")}
    for path, content in parts.items():
        files[f"{worker}{'-vendored' * path.startswith('python_modules/')}/{path}"] = content
    for path, file in account.manifests[name].items():
        if file["hash"] in account.files:
            files[f"site{path}"] = account.files[file["hash"]]
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)

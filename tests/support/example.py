"""The made-up network that the tests run on, so that editing `content/` breaks none of them."""

import json
import shutil
import tempfile
from pathlib import Path

from datspace_cli.project.project import WORKERS, Project
from datspace_cli.project.starter import write_starter
from datspace_site.loading.content import load

ROOT = Path(__file__).parents[1] / "example_network"
CONTENT = load(ROOT)
BUNDLE, CATALOG = CONTENT.bundle, CONTENT.network.catalog
ENTRIES = [item.entry for item in CONTENT.items]


def write_project(folder):
    """A copy to build or edit, with the starter's configs under this network's names."""
    shutil.copytree(ROOT, folder, dirs_exist_ok=True)
    project, site = Project(folder), BUNDLE.site
    with tempfile.TemporaryDirectory() as scratch:
        starter = Project(Path(scratch))
        write_starter(starter.root, site.name, None, site.bands)
        for worker in WORKERS:
            source, target = starter.folder(worker), project.folder(worker)
            target.mkdir(parents=True, exist_ok=True)
            shutil.copy(source / "pyproject.toml", target)
            config = _settings_for_domains(worker) + (source / "wrangler.toml").read_text()
            if worker == "ai":
                config = config.replace('"/mcp"]', '"/mcp", "/", "/llms.txt"]')
            (target / "wrangler.toml").write_text(config)
    return project


def _settings_for_domains(worker):
    """What a starter with no domain leaves out."""
    domains = BUNDLE.site.hosts.domains_of(worker)
    routes = ", ".join(f'{{ pattern = "{domain}", custom_domain = true }}' for domain in domains)
    settings = f"routes = [{routes}]\n"
    if worker == "ai":
        senders = json.dumps([BUNDLE.site.mail_sender])
        settings += f'send_email = [{{ name = "MAIL", allowed_sender_addresses = {senders} }}]\n'
    return settings

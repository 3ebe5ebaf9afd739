"""Finds every fault in the configs, and says which commands each one stops.

A fault stops `build` and `dev` only if the network could not answer locally either.
"""

import json
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto

from datspace_cli.failure import Failure
from datspace_cli.project.configs.model import Config
from datspace_cli.project.packed_runtime import DEVELOPMENT_FLAG
from datspace_cli.project.project import WORKERS, Project, Worker
from datspace_cli.project.upgrade.plan import require_upgrade
from datspace_cli.project.upgrade.steps import PUBLIC_FETCH
from datspace_cli.terminal import note
from datspace_contract.content.site import Site

# The vendored wheels are for Python 3.14, which a Worker gets from this date or with this flag.
_PYTHON_DATE, _PYTHON_FLAG = "2026-09-08", "python_workers_314"
_RATE_LIMITS = ("AGENT_LIMIT", "FEED_LIMIT")


class Stops(Enum):
    NOTHING = auto()
    DEPLOY = auto()
    EVERYTHING = auto()


@dataclass(frozen=True)
class Fault:
    stops: Stops
    text: str


Found = Iterator[tuple[Stops, str]]


def check_locally(project: Project, warn: Callable[[str], object] = note) -> None:
    """For `build` and `dev`: fails if the Workers could not answer, and warns of the rest."""
    require_upgrade(project)
    faults = find_faults(project)
    for fault in faults:
        if fault.stops is Stops.DEPLOY:
            warn(f"Warning, and an error in a deploy: {fault.text}")
        elif fault.stops is Stops.NOTHING:
            warn(f"Warning: {fault.text}")
    if errors := [f"  {fault.text}" for fault in faults if fault.stops is Stops.EVERYTHING]:
        raise Failure("\n".join(["The Workers could not answer with these configs.", *errors]))


def find_faults(project: Project, *, workers_dev: bool = False) -> list[Fault]:
    """`workers_dev` says that the domains will be left out."""
    faults, configs, site = [], {}, None
    with suppress(Failure):  # The build says what is wrong with site.toml.
        site = project.site()
    for worker in WORKERS:
        try:
            configs[worker] = Config.read(project, worker)
        except Failure as failure:
            # The pages can be built without one, and wrangler can be given a config by hand.
            is_there = project.config_file(worker).exists()
            faults.append(Fault(Stops.EVERYTHING if is_there else Stops.DEPLOY, str(failure)))
    for worker, config in configs.items():
        found = [*_runtime(config, worker), *_files(config, project, worker)]
        found += _assets(config, worker)
        if worker == "ai":
            found += [*_service(config, configs.get("web")), *_objects(config, site)]
            found += [*_limits(config, site), *_mail(config, site)]
            found += [*_front_pages(config, site), *_witnesses(config, site)] if site else []
        if site:
            found += _addresses(config, site, worker, workers_dev)
        faults += [Fault(stops, f"{project.config_name(worker)}: {text}") for stops, text in found]
    return faults


def _runtime(config: Config, worker: Worker) -> Found:
    if not config.name:
        yield Stops.EVERYTHING, f'add name = "NAME-{worker}", with the name it was deployed under'
    elif not config.name.endswith(f"-{worker}"):
        yield Stops.DEPLOY, f"name must end in -{worker}"
    flags, date = config.compatibility_flags, config.compatibility_date
    if DEVELOPMENT_FLAG in flags:
        yield Stops.DEPLOY, f"{DEVELOPMENT_FLAG} must never be deployed; remove it"
    if date is None:
        yield Stops.DEPLOY, f'add compatibility_date = "{_PYTHON_DATE}", or a later day'
    elif not re.fullmatch(r"\d{4}-\d\d-\d\d", date):
        yield Stops.EVERYTHING, f'compatibility_date must be a day, such as "{_PYTHON_DATE}"'
    elif date < _PYTHON_DATE and _PYTHON_FLAG not in flags:
        yield Stops.DEPLOY, f'compatibility_date must be "{_PYTHON_DATE}" or later, for Python 3.14'


def _files(config: Config, project: Project, worker: Worker) -> Found:
    """`dev` puts its own build in place of these paths."""
    folder = project.folder(worker)
    paths = {"main": (config.main, f"{worker}/main.py")}
    if config.assets:
        paths["assets.directory"] = (config.assets.directory, "site")
    for key, (given, built) in paths.items():
        wanted = os.path.relpath(project.root / "build" / built, folder)
        if not given:
            yield Stops.DEPLOY, f'add {key} = "{wanted}"'
        elif (folder / given).resolve() != (folder / wanted).resolve():
            yield Stops.DEPLOY, f'{key} is not "{wanted}", so a deploy would not upload its build'
    if not (folder / "pyproject.toml").is_file():
        yield Stops.DEPLOY, "it needs a pyproject.toml beside it, as datspace init writes"


def _service(config: Config, web: Config | None) -> Found:
    services = {entry.binding: entry.service for entry in config.services}
    if web and web.name and services.get("WEB") != web.name:
        fix = f'services needs {{ binding = "WEB", service = "{web.name}" }}'
        yield Stops.EVERYTHING, f"the service WEB must be {web.name}: {fix}"


def _objects(config: Config, site: Site | None) -> Found:
    bound = {binding.name: binding for binding in config.durable_objects.bindings}
    uses_budget = site and ("fm" in site.bands or site.reviews.on_deploy or site.unanswered)
    for_budget = Stops.EVERYTHING if uses_budget else Stops.NOTHING
    needs = dict.fromkeys(("Ledger", "Inbox", "OnAir", "Watchers"), Stops.EVERYTHING)
    needs["Budget"] = for_budget
    for class_name, stops in needs.items():
        binding = bound.get(class_name.upper())
        if binding and binding.script_name not in (None, config.name):
            continue  # Another Worker holds it.
        if not binding or binding.class_name != class_name:
            entry = f'{{ name = "{class_name.upper()}", class_name = "{class_name}" }}'
            yield stops, f"bindings under [durable_objects] needs {entry}"
        if class_name not in config.sqlite_classes:
            entry = f'{class_name} = {{ type = "durable-object", storage = "sqlite" }}'
            yield stops, f"[exports] needs {entry}"


def _limits(config: Config, site: Site | None) -> Found:
    wanted = list(_RATE_LIMITS)
    if site and "fm" in site.bands:
        wanted.append("FM_LIMIT")
    for name in wanted:
        if name not in [limit.name for limit in config.ratelimits]:
            fix = "Copy its line from a project made by datspace init"
            yield Stops.NOTHING, f"ratelimits has no {name}, so that limit refuses nobody. {fix}"


def _mail(config: Config, site: Site | None) -> Found:
    sender = site.mail_sender if site else None
    for mail in config.send_email:
        allowed = mail.allowed_sender_addresses
        if sender and allowed is not None and sender not in allowed:
            yield Stops.DEPLOY, f"send_email must allow {sender}, site.toml's mail_sender"


def _witnesses(config: Config, site: Site) -> Found:
    if site.witnesses and PUBLIC_FETCH not in config.compatibility_flags:
        fix = f'add "{PUBLIC_FETCH}" to compatibility_flags'
        yield Stops.NOTHING, f"{fix}, or a witness in the same account cannot be reached"


def _front_pages(config: Config, site: Site) -> Found:
    first, wanted = config.assets and config.assets.run_worker_first, site.hosts.worker_first
    if wanted and first is not True and {"/", "/*"}.isdisjoint(first or ()):
        fix = f"assets.run_worker_first needs {' and '.join(map(json.dumps, wanted))}"
        yield Stops.DEPLOY, f"{fix}, or every domain shows the same front page"


def _assets(config: Config, worker: Worker) -> Found:
    if not (assets := config.assets):
        directory = "../../build/site" if worker == "web" else "build/site"
        yield Stops.EVERYTHING, f'add [assets], with directory = "{directory}", binding = "ASSETS"'
        return
    if worker == "ai" and assets.not_found_handling != "none":
        yield Stops.EVERYTHING, "remove assets.not_found_handling, which would hide the routes"
    if worker == "web" and assets.run_worker_first is True:
        yield Stops.EVERYTHING, "remove assets.run_worker_first, with which every page is a 404"
    if assets.html_handling == "none":
        yield Stops.EVERYTHING, 'assets.html_handling must be "auto-trailing-slash"'
    if assets.binding != "ASSETS":
        stops = Stops.DEPLOY if worker == "web" else Stops.EVERYTHING
        yield stops, 'assets.binding must be "ASSETS", or an unknown page gives 500'


def _addresses(config: Config, site: Site, worker: Worker, workers_dev: bool) -> Found:
    wanted, attached = site.hosts.domains_of(worker), config.custom_domains
    for domain in wanted:
        if domain not in attached:
            entry = f'{{ pattern = "{domain}", custom_domain = true }}'
            yield Stops.DEPLOY, f"routes needs {entry}, as site.toml names it"
    for domain in attached:
        if domain not in wanted:
            yield Stops.DEPLOY, f"routes has {domain}, which site.toml does not give to this Worker"
    if (workers_dev or not site.domains) and config.workers_dev is False:
        yield Stops.DEPLOY, "workers_dev must be true, as the Worker will have no domain"

"""The steps of a deploy, in order. Each is safe to repeat, so a failed deploy is run again."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any

from datspace_ai.features.backup import restore
from datspace_ai.features.ledger.deploys import RECORD_DEPLOY, RUNNING, Recorded, Running
from datspace_cli.audit.checks import Result
from datspace_cli.audit.checks.pages import missing_for_pages
from datspace_cli.audit.checks.suite import run_checks
from datspace_cli.audit.trust import key_of, recall
from datspace_cli.backup.export_file import HAS_EVENTS, Export, newest_event
from datspace_cli.client.actions import act
from datspace_cli.client.client import Client
from datspace_cli.client.connection import address
from datspace_cli.deploy import domains, preflight, removals
from datspace_cli.deploy.account import Account
from datspace_cli.deploy.cloudflare import Cloudflare
from datspace_cli.deploy.continuity import ON_PURPOSE, Continuity
from datspace_cli.deploy.roll_back import RollBack
from datspace_cli.deploy.secrets import Secrets
from datspace_cli.failure import ApiError, Failure, Unreachable
from datspace_cli.options import connect
from datspace_cli.polling import attempts
from datspace_cli.project.build import build
from datspace_cli.project.project import WORKERS, Project, Worker
from datspace_cli.project.upgrade.plan import require_upgrade
from datspace_cli.terminal import note
from datspace_site.loading.content import Content

_WRONG_TOKEN = (
    "The token given is not the one that the Worker holds. "
    "To change one, use datspace rotate or wrangler secret put."
)
_NOT_OPEN = f"the Ledger is not open for a restore. {HAS_EVENTS}"


@dataclass(frozen=True)
class Plan:
    api: str | None = None
    commit: str | None = None
    dry_run: bool = False
    workers_dev: bool = False
    restore: Path | None = None
    pages: bool = False
    trust_anew: bool = False
    wait: float = 600
    api_from_variable: bool = False
    replace_dns: bool = False
    remove_entries: bool = False


class Deployment:
    def __init__(self, project: Project, plan: Plan) -> None:
        self._project, self._plan = project, plan
        self._cloudflare = Cloudflare(project, routes=not plan.workers_dev, dry_run=plan.dry_run)
        self._secrets = Secrets(project, restoring=bool(plan.restore), trust_anew=plan.trust_anew)
        self._is_first = True
        self._export: Export | None = None
        self._account = Account(project)
        self._roll_back = RollBack(project, self._account)

    def run(self) -> dict[str, Any]:
        plan = self._plan
        require_upgrade(self._project)
        with self._step("settings"):
            api = self._check_settings()
        with self._step("build"):
            content = build(self._project, self._project.root / "build")
            commit = plan.commit or self._name_the_build()
        vars = {"COMMIT": commit} | ({"RESTORE": "1"} if self._export else {})
        if plan.dry_run:
            self._upload("web", {}, {})
            self._upload("ai", vars, {})
            return {"commit": commit, "dryRun": True}
        ledger = self._look_before(api) if api else None
        if not self._is_first and not plan.remove_entries:
            self._look_at_entries(api, content)
        if not plan.workers_dev and any(map(self._project.site().hosts.domains_of, WORKERS)):
            self._look_at_domains(vars)
        self._upload("web", {}, {})
        # With no domain, the account's workers.dev name is asked of the first Worker.
        ledger = ledger or self._look_before(self._find_address())
        self._upload("ai", vars, self._secrets.to_upload())
        with connect(ledger.network.api, self._secrets.token) as admin:
            with self._step("wait for the new code"):
                self._wait(lambda: _lag(act(admin, RUNNING), commit))
            self._project.keep_address(None if self._domain else admin.api)
            if self._export:
                with self._step("restore"):
                    self._wait(lambda: None if act(admin, restore.STATE).open else _NOT_OPEN)
                    self._export.restore(admin)
                    note(f"  Restored {self._export}.")
            with self._step("compare the ledger"):
                ledger.compare()
            with self._step("record the deploy"):
                recorded = _record(admin, commit)
        with self._step("keep the checkpoint"):
            ledger.keep()
        with self._step("check"):
            results = self._check(ledger)
        return {
            "api": ledger.network.api,
            "commit": commit,
            "event": recorded.event,
            "published": recorded.published,
            **(asdict(ledger.trust) if ledger.trust else {}),
            "checks": [result.plain() for result in results],
        }

    @contextmanager
    def _step(self, name: str) -> Iterator[None]:
        note(f"> {name}")
        try:
            yield
        except (Failure, OSError, KeyboardInterrupt) as failure:
            reason = str(failure) or "Interrupted."
            lines = [f'The deploy failed at the step "{name}".', reason]
            raise Failure("\n".join(lines + self._roll_back.advice())) from None

    def _check_settings(self) -> str | None:
        """Gives the network's address, unless only an upload can tell it."""
        plan, domain = self._plan, self._domain
        problems = preflight.config_problems(self._project, workers_dev=plan.workers_dev)
        problems += missing_for_pages() if plan.pages else []
        if not plan.dry_run:
            missing = preflight.missing_account(os.environ)
            if not missing and (held := self._cloudflare.secret_names()) is not None:
                self._secrets.held, self._is_first = held, False
            problems += missing
            if not missing:  # Until Cloudflare has answered, what the Worker holds is not known.
                self._secrets.make_missing()
                problems += self._secrets.problems()
            if plan.api and plan.api_from_variable:
                problems += preflight.foreign_address(self._project, address(plan.api))
        if problems:
            raise Failure("\n".join(f"  {problem}" for problem in problems))
        if plan.restore:
            self._export = Export.open(plan.restore)
            self._export.refuse_fork(self._new_key)
        if plan.dry_run:
            return None
        for line in self._secrets.warnings():
            note(f"  {line}")
        api = plan.api or (domain and f"https://{domain}")
        if not api and not self._is_first:
            api = self._account.workers_dev_address()
        if api:
            connect(api, self._secrets.token).close()
        return api and address(api)

    @property
    def _domain(self) -> str | None:
        site = self._project.site()
        return None if self._plan.workers_dev else site.agents_domain

    @property
    def _new_key(self) -> str | None:
        seed = self._secrets.given.get("LEDGER_KEY")
        origin = self._project.config("ai").get("vars", {}).get("LEDGER_ORIGIN")
        return seed and key_of(seed, origin or self._project.site().ledger_origin)

    def _name_the_build(self) -> str:
        if (commit := self._project.commit()) and not self._project.has_changes():
            return commit
        # Under the last commit's name, the wait could not tell this code from the old.
        digest, root = sha256(), self._project.root
        configs = map(self._project.config_file, WORKERS)
        for path in filter(Path.is_file, sorted([*(root / "build").rglob("*"), *configs])):
            digest.update(os.fsencode(path.relative_to(root)) + sha256(path.read_bytes()).digest())
        note("  These files are not a git commit, so the deploy is named by a hash of its build.")
        return digest.hexdigest()[:40]

    def _look_at_domains(self, vars: dict[str, str]) -> None:
        """If Cloudflare cannot tell until the Workers exist, they are made without domains."""
        with self._step("look at the domains"):
            if domains.may_attach(self._account, replace=self._plan.replace_dns):
                return
        with self._step("create the Workers"):
            for worker in ("web", "ai"):
                self._roll_back.before_upload(worker)
                if not self._account.live_versions(worker):
                    settings = (vars, self._secrets.to_upload()) if worker == "ai" else ({}, {})
                    self._cloudflare.upload(worker, *settings, routes=False)
        with self._step("look at the domains"):
            if not domains.may_attach(self._account, replace=False):
                raise Failure(f"Cloudflare gave 404 for their changes.\n{domains.UNKNOWN}")

    def _upload(self, worker: Worker, vars: dict[str, str], secrets: dict[str, str]) -> None:
        with self._step(f"{'rehearse' if self._plan.dry_run else 'upload'} {worker}"):
            if not self._plan.dry_run:
                self._roll_back.before_upload(worker)
            self._cloudflare.upload(worker, vars, secrets)

    def _find_address(self) -> str:
        with self._step("find the address"):
            if api := self._account.workers_dev_address():
                return api
            raise Failure("Cloudflare named no workers.dev address. Give one with --api.")

    def _look_before(self, api: str) -> Continuity:
        with self._step("look at the running network"):
            ledger = Continuity(connect(api), None if self._plan.trust_anew else recall(api))
            if not self._is_first:
                try:
                    self._inspect(ledger)
                except (ApiError, Unreachable) as failure:
                    # A deploy is how a broken network gets mended, and how a new domain starts.
                    note(f"  It cannot be read, so it is checked after the upload only. {failure}")
            elif ledger.trust and not self._export:
                fix = f"Bring its data with --restore FILE. {ON_PURPOSE}"
                raise Failure(f"A new ledger would replace the one seen at {api}. {fix}")
            else:
                note("  The account has no such Worker yet: this is a first deploy.")
            if ledger.trust and self._new_key not in (None, ledger.trust.key):
                why = "LEDGER_KEY or the domain has changed, so every reader would see a new key."
                raise Failure(f"{why} {ON_PURPOSE}")
            return ledger

    def _look_at_entries(self, api: str | None, content: Content) -> None:
        with self._step("look at the live entries"):
            live = None
            if api:
                with connect(api, self._secrets.token) as admin, suppress(Failure):
                    live = removals.live_entries(admin, content)
            if live is None:
                note("  The network does not list them, so only an empty build is refused.")
            removals.refuse_if_most_vanish(live, content)

    def _inspect(self, ledger: Continuity) -> None:
        is_restoring = False
        if self._secrets.token not in self._secrets.to_upload().values():
            with connect(ledger.network.api, self._secrets.token) as admin:
                try:
                    if self._export:
                        is_restoring = act(admin, restore.STATE).open
                    else:
                        act(admin, RUNNING)
                except Failure as failure:  # What else is wrong shows in the ledger.
                    if isinstance(failure, ApiError) and failure.status == 401:
                        raise Failure(_WRONG_TOKEN) from None
        if self._export:
            if not is_restoring and newest_event(ledger.network):
                raise Failure(HAS_EVENTS)
        elif not self._plan.trust_anew:
            ledger.look()

    def _wait(self, obstacle: Callable[[], str | None]) -> None:
        """Rides out errors and old code until `obstacle` names nothing."""
        last = None
        for _ in attempts(self._plan.wait, pause=1):
            try:
                state = obstacle()
            except Failure as failure:
                state = str(failure)
            if state is None:
                return
            if state != last:
                note(f"  Waiting: {state}")
            last = state
        raise Failure(f"Gave up after {self._plan.wait:g} s, recording nothing: {last}")

    def _check(self, ledger: Continuity) -> list[Result]:
        results = list(run_checks(ledger.network, self._project, pages=self._plan.pages))
        if failed := [str(result) for result in results if result.fault]:
            raise Failure("\n".join(failed))
        note(f"  All {len(results)} checks passed.")
        return results


def _lag(running: Running, commit: str) -> str | None:
    parts = {"worker": running.worker, "ledger": running.ledger}
    return ", ".join(f"the {part} runs {at}" for part, at in parts.items() if at != commit) or None


def _record(admin: Client, commit: str) -> Recorded:
    recorded = act(admin, RECORD_DEPLOY, commit=commit)
    note(f"  Event {recorded.event['seq']}; {len(recorded.published)} entries published.")
    if reviews := recorded.reviews:
        why_not = f"none. {reviews.problem}"
        note(f"  Reviews queued: {why_not if reviews.problem else f'{reviews.queued}.'}")
    return recorded

"""The steps of a deploy, in order. Each is safe to repeat, so a failed deploy is run again."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path
from typing import Any

from typer import Abort

from datspace_ai.features.backup import restore
from datspace_ai.features.ledger.deploys import RECORD_DEPLOY, RUNNING, Recorded, Running
from datspace_ai.features.owner.sessions import LINK
from datspace_cli.audit.checks import Result
from datspace_cli.audit.checks.pages import missing_for_pages
from datspace_cli.audit.checks.suite import run_checks
from datspace_cli.audit.trust import key_of
from datspace_cli.backup.export_file import HAS_EVENTS, Export
from datspace_cli.client.actions import act
from datspace_cli.client.arrival import Arrival
from datspace_cli.client.client import Client
from datspace_cli.client.connection import address
from datspace_cli.deploy import domains, preflight, stores
from datspace_cli.deploy.account import Account
from datspace_cli.deploy.cloudflare import Cloudflare
from datspace_cli.deploy.login import Login
from datspace_cli.deploy.plan import Plan
from datspace_cli.deploy.roll_back import RollBack
from datspace_cli.deploy.running import feeds
from datspace_cli.deploy.running.continuity import Continuity
from datspace_cli.deploy.running.live import Live
from datspace_cli.deploy.secrets import Secrets
from datspace_cli.failure import ApiError, Failure, OtherSite
from datspace_cli.options import connect
from datspace_cli.polling import attempts
from datspace_cli.project.build import build
from datspace_cli.project.project import WORKERS, Project, Worker
from datspace_cli.project.secrets_file import new_secret
from datspace_cli.project.toolchain import Toolchain
from datspace_cli.project.upgrade.plan import require_upgrade
from datspace_cli.terminal import note, one_line
from datspace_contract.owner.console import CONSOLE_PATH
from datspace_site.loading.content import Content

_NOT_OPEN = f"the Ledger is not open for a restore. {HAS_EVENTS}"


class Deployment:
    def __init__(self, project: Project, plan: Plan) -> None:
        self._project, self._plan, self._login = project, plan, Login(project)
        self._cloudflare = Cloudflare(
            project, self._login, routes=not plan.workers_dev, dry_run=plan.dry_run
        )
        self._secrets = Secrets(project, restoring=bool(plan.restore), trust_anew=plan.trust_anew)
        self._is_first = True
        self._export: Export | None = None
        self._account = Account(project, self._login)
        self._roll_back = RollBack(project, self._account)

    def run(self) -> dict[str, Any]:
        plan = self._plan
        require_upgrade(self._project)
        with self._step("settings"):
            self._check_settings()
        # A temporary account's hour starts only once the site is known to fit in it.
        if plan.dry_run or plan.temporary:
            content, commit = self._build()
            self._check_build(content, None)
        if plan.dry_run:
            self._upload("web", {}, {})
            self._upload("ai", self._vars(commit), {})
            return {"commit": commit, "dryRun": True}
        with self._step("account"):
            api = self._check_account()
        with self._step("secrets"):
            self._check_secrets(api)
        if not self._is_first:
            with self._step("look at the live feeds"):
                feeds.remember_live_feeds(self._project, self._addresses_so_far(api))
        content, commit = self._build()
        feeds.name_changed_ids(self._project, content)
        self._secrets.declare(content.network.registry.secrets)
        live = Live(api, plan, self._secrets)
        with self._step("look at the running network"):
            ledger = live.ledger(is_first=self._is_first, new_key=self._new_key)
        if not self._is_first and not plan.remove_entries:
            with self._step("look at the live entries"):
                live.keep_entries(content)
        if not plan.temporary:
            self._check_build(content, api)
        if not plan.workers_dev and any(map(self._project.site().hosts.domains_of, WORKERS)):
            self._look_at_domains(self._vars(commit))
        self._upload("web", {}, {})
        self._upload("ai", self._vars(commit), self._secrets.to_upload())
        return self._finish(ledger, commit)

    def _finish(self, ledger: Continuity, commit: str) -> dict[str, Any]:
        """The steps after the upload."""
        api = ledger.network.api
        with connect(api, self._secrets.token) as admin:
            admin.arrival = ledger.network.arrival = Arrival(self._plan.wait)
            with self._step("wait for the new code"):
                self._wait(lambda: _lag(act(admin, RUNNING), commit))
            self._project.keep_address(None if self._domain else api)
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
        site = api
        if home := self._project.site().domains.get("io"):
            site = f"https://{home}" if self._domain else f"{api}/io"
        return {
            "api": api,
            "site": site,
            "mcp": f"{api}/mcp",
            "console": self._console(api),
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
        except (Failure, OSError, KeyboardInterrupt, Abort) as failure:
            reason = str(failure) or "Interrupted."
            lines = [f'The deploy failed at the step "{name}".', reason]
            # wrangler's roll-back, typed by hand, would not find a temporary account.
            advice = [] if self._plan.temporary else self._roll_back.advice()
            raise Failure("\n".join(lines + advice)) from None

    def _check_settings(self) -> None:
        plan = self._plan
        problems = preflight.config_problems(self._project, workers_dev=plan.workers_dev)
        problems += missing_for_pages() if plan.pages else []
        if plan.api and plan.api_from_variable and not plan.dry_run:
            problems += preflight.foreign_address(self._project, address(plan.api))
        if not plan.with_examples:
            problems += preflight.example_problems(self._project, dry_run=plan.dry_run)
        _refuse(problems)
        if plan.restore:
            self._export = Export.open(plan.restore)
            self._export.refuse_fork(self._new_key)
        if plan.temporary:
            # Another build by wrangler would bring back the file that does not fit.
            self._cloudflare.left_out = {"build", *stores.lacking_when_temporary(self._project)}

    def _check_account(self) -> str:
        """Gives the network's address."""
        plan, account = self._plan, self._account
        if plan.temporary:
            self._login.use_temporary(accept_terms=plan.accept_terms)
        account.require_permission()
        if account.lacks_subdomain():
            domains.register_subdomain(account, self._project.name("ai"), plan.subdomain)
        if not plan.temporary:
            bound = account.live_bindings()
            self._cloudflare.left_out = stores.lacking(self._project, self._login, bound)
        if not self._domain:
            self._cloudflare.address = account.workers_dev_address() or ""
        if not (api := plan.api or self._cloudflare.address or self._domain):
            raise Failure("Cloudflare named no workers.dev address. Give one with --api.")
        self._login.remember()
        return address(f"https://{api}" if api == self._domain else api)

    def _check_secrets(self, api: str) -> None:
        if (held := self._cloudflare.secret_names()) is not None:
            self._secrets.held, self._is_first = held, False
        elif self._login.has_left_temporary and not self._export:
            # The key has signed the log that went with that account, and must not sign another.
            file = self._project.deployed_secrets
            file.set("FORMER_LEDGER_KEY", file.read().get("LEDGER_KEY", ""))
            file.set("LEDGER_KEY", new_secret())
            note("  The temporary site's log stays behind, so this one has a new LEDGER_KEY.")
        self._secrets.make_missing()
        _refuse(list(self._secrets.problems()))
        for line in self._secrets.warnings():
            note(f"  {line}")
        connect(api, self._secrets.token).close()  # It refuses an address that would leak a token.

    def _addresses_so_far(self, api: str) -> Iterator[str]:
        """Where the site may be until this deploy, which may be the one that moves it."""
        yield api
        if self._plan.api or not self._project.site().domains:
            return
        with suppress(Failure):
            yield from (
                f"https://{name}" for name in sorted(self._account.domain_changes().dropped)
            )
        with suppress(Failure):
            if (workers_dev := self._account.workers_dev_address()) not in (None, api):
                yield str(workers_dev)

    def _build(self) -> tuple[Content, str]:
        """Gives the deploy's name too."""
        with self._step("build"):
            Toolchain(self._project).python_modules()  # The build compiles what is there.
            out = self._project.root / "build"
            content = build(self._project, out, address=self._cloudflare.address)
            if self._plan.temporary:
                preflight.fit_for_temporary(out / "site")
            return content, self._plan.commit or self._name_the_build()

    def _check_build(self, content: Content, api: str | None) -> None:
        with self._step("check the build"):
            site = self._project.root / "build" / "site"
            problems = preflight.file_problems(site, temporary=self._plan.temporary)
            _refuse(problems + preflight.case_problems(content, api))

    def _vars(self, commit: str) -> dict[str, str]:
        return {"COMMIT": commit} | ({"RESTORE": "1"} if self._export else {})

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

    def _console(self, api: str) -> str:
        """A link that signs in once, if one may be shown and made. Else the console's address."""
        if self._plan.sign_in_link and (token := self._secrets.given.get("OWNER_TOKEN")):
            with suppress(Failure), connect(api, token) as owner:
                return act(owner, LINK).url
        return api + CONSOLE_PATH

    def _wait(self, obstacle: Callable[[], str | None]) -> None:
        """Rides out errors and old code until `obstacle` names nothing."""
        last = None
        for _ in attempts(self._plan.wait, pause=1):
            try:
                state = obstacle()
            except Failure as failure:
                if not self._may_pass(failure):
                    raise
                state = str(failure)
            if state is None:
                return
            if state != last:
                note(f"  Waiting: {state}")
            last = state
        raise Failure(f"Gave up after {self._plan.wait:g} s, recording nothing: {last}")

    def _may_pass(self, failure: Failure) -> bool:
        """Old code refuses a new token, and resolvers keep a replaced record for a while."""
        if isinstance(failure, ApiError) and failure.status == 401:
            return self._secrets.token in self._secrets.to_upload().values()
        return self._plan.replace_dns or not isinstance(failure, OtherSite)

    def _check(self, ledger: Continuity) -> list[Result]:
        results = list(run_checks(ledger.network, self._project, pages=self._plan.pages))
        failed = [result for result in results if result.fault]
        if any(result.fails_a_deploy for result in failed):
            raise Failure("\n".join(map(str, failed)))
        for result in failed:
            note(one_line(f"  Warning: {result.fault}"))
        note(f"  All {len(results) - len(failed)}{' other' * bool(failed)} checks passed.")
        return results


def _refuse(problems: list[str]) -> None:
    if problems:
        raise Failure("\n".join(f"  {problem}" for problem in problems))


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

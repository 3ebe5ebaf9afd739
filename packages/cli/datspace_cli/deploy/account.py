"""What a deploy must know of the account, and wrangler does not tell when its output is piped.

These are the calls that wrangler itself makes, and none of them changes anything.
"""

import os
from dataclasses import dataclass
from typing import Any, TypeVar

import httpx
from pydantic import BaseModel, ValidationError

from datspace_cli.client.connection import TIMEOUT_SECONDS, is_loopback
from datspace_cli.failure import Failure
from datspace_cli.project.project import WORKERS, Project, Worker
from datspace_cli.terminal import one_line

M = TypeVar("M", bound=BaseModel)
_API = "https://api.cloudflare.com/client/v4"
# Each live version's id, with its percentage of the traffic.
Versions = dict[str, float]


class _Version(BaseModel):
    version_id: str
    percentage: float


class _Deployment(BaseModel):
    versions: list[_Version]


class _Deployments(BaseModel):
    # Newest first.
    deployments: list[_Deployment]


class _Domain(BaseModel):
    hostname: str


class _HeldDomain(_Domain):
    id: str
    modified: bool = True


class _DomainRecord(BaseModel):
    service: str


class _Changeset(BaseModel):
    updated: list[_HeldDomain]
    conflicting: list[_Domain]
    removed: list[_Domain]


class _Subdomain(BaseModel):
    url: str | None = None


class _Worker(BaseModel):
    subdomain: _Subdomain


class _AccountName(BaseModel):
    subdomain: str


@dataclass(frozen=True)
class DomainChanges:
    # A line for each domain that serves something other than this network.
    conflicts: list[str]
    # The Worker's domains that its config no longer names.
    dropped: list[str]


class Account:
    def __init__(self, project: Project) -> None:
        self._project = project

    def live_versions(self, worker: Worker) -> Versions:
        """Empty if there is no such Worker."""
        found = self._ask(_Deployments, worker, f"scripts/{self._project.name(worker)}/deployments")
        if not found or not found.deployments:
            return {}
        return {live.version_id: live.percentage for live in found.deployments[0].versions}

    def workers_dev_address(self) -> str | None:
        """The ai Worker's. The account is asked last, as a token for one Worker may not read it."""
        worker = self._ask(_Worker, "ai", f"workers/{self._project.name('ai')}")
        if worker and worker.subdomain.url:
            return worker.subdomain.url
        account = self._ask(_AccountName, "ai", "subdomain")
        return (
            f"https://{self._project.name('ai')}.{account.subdomain}.workers.dev"
            if account
            else None
        )

    def domain_changes(self, worker: Worker, domains: list[str]) -> DomainChanges | None:
        """What attaching these would do. None if the Worker must exist first."""
        path = f"scripts/{self._project.name(worker)}/domains/changeset?replace_state=true"
        changes = self._ask(_Changeset, worker, path, [{"hostname": name} for name in domains])
        if changes is None:
            return None
        conflicts = {
            domain.hostname: "has a DNS record of its own" for domain in changes.conflicting
        }
        for domain in changes.updated:
            if not domain.modified:
                continue
            record = self._ask(_DomainRecord, worker, f"domains/records/{domain.id}")
            if record is None:
                conflicts[domain.hostname] = "belongs to a Worker that Cloudflare does not name"
            elif record.service in map(self._project.name, WORKERS):
                conflicts.pop(domain.hostname, None)
            else:
                conflicts[domain.hostname] = f"belongs to the Worker {record.service}"
        lines = [one_line(f"{name} {what}") for name, what in conflicts.items()]
        return DomainChanges(lines, [domain.hostname for domain in changes.removed])

    def _ask(self, model: type[M], worker: Worker, path: str, body: Any = None) -> M | None:
        """None for a 404."""
        api = os.environ.get("CLOUDFLARE_API_BASE_URL") or _API
        # As in wrangler, the config's account wins.
        account = self._project.config(worker).get("account_id")
        try:
            reply = httpx.request(
                "GET" if body is None else "POST",
                f"{api}/accounts/{account or os.environ['CLOUDFLARE_ACCOUNT_ID']}/workers/{path}",
                json=body,
                headers={"authorization": f"Bearer {os.environ['CLOUDFLARE_API_TOKEN'].strip()}"},
                timeout=TIMEOUT_SECONDS,
                trust_env=not is_loopback(api),
            )
        except (httpx.HTTPError, UnicodeError) as error:
            # By its type, as its text can quote the token.
            raise Failure(f"Cloudflare's API cannot be reached: {type(error).__name__}.") from None
        if reply.status_code == 404:
            return None
        try:
            return model.model_validate(reply.raise_for_status().json()["result"])
        except (httpx.HTTPStatusError, ValidationError, ValueError, LookupError, TypeError):
            answer = f"HTTP {reply.status_code} {one_line(reply.text[:300])}"
            raise Failure(f"Cloudflare's API gave no usable answer for {path}: {answer}") from None

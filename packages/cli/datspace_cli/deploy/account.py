"""What a deploy must know of the account, and wrangler does not tell when its output is piped.

These are the calls that wrangler itself makes, and none of them changes anything.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import httpx

from datspace_cli.client.connection import TIMEOUT_SECONDS, is_loopback
from datspace_cli.failure import Failure
from datspace_cli.project.project import WORKERS, Project, Worker
from datspace_cli.terminal import one_line

_API = "https://api.cloudflare.com/client/v4"
# Each live version's id, with its percentage of the traffic.
Versions = dict[str, float]


@dataclass
class DomainChanges:
    # A line for each domain that serves something other than this network.
    conflicts: list[str] = field(default_factory=list)
    # The Workers' domains that site.toml no longer names.
    dropped: set[str] = field(default_factory=set)
    # False if Cloudflare will not say until a Worker exists.
    is_whole: bool = True


class Account:
    def __init__(self, project: Project) -> None:
        self._project = project

    def live_versions(self, worker: Worker) -> Versions:
        """Empty if there is no such Worker."""
        with self._asking(worker, f"scripts/{self._project.name(worker)}/deployments") as found:
            if found is None or not found["deployments"]:
                return {}
            newest = found["deployments"][0]
            return {live["version_id"]: float(live["percentage"]) for live in newest["versions"]}

    def workers_dev_address(self) -> str | None:
        """The ai Worker's. The account is asked last, as a token for one Worker may not read it."""
        name = self._project.name("ai")
        for worker in WORKERS:
            with self._asking(worker, f"workers/{self._project.name(worker)}") as found:
                if found is not None and (url := found["subdomain"].get("url")):
                    return f"https://{name}.{url.partition('.')[2]}"
        with self._asking("ai", "subdomain") as account:
            return None if account is None else f"https://{name}.{account['subdomain']}.workers.dev"

    def domain_changes(self) -> DomainChanges:
        """What attaching site.toml's domains would do."""
        site, changes = self._project.site(), DomainChanges()
        for worker in filter(site.hosts.domains_of, WORKERS):
            path = f"scripts/{self._project.name(worker)}/domains/changeset?replace_state=true"
            wanted = [{"hostname": name} for name in site.hosts.domains_of(worker)]
            with self._asking(worker, path, wanted) as changeset:
                if changeset is None:
                    changes.is_whole = False
                    continue
                changes.conflicts += self._conflicts(worker, changeset)
                changes.dropped |= {domain["hostname"] for domain in changeset["removed"]}
        changes.dropped.difference_update(*map(site.hosts.domains_of, WORKERS))
        return changes

    def _conflicts(self, worker: Worker, changeset: Any) -> list[str]:
        with_records = [domain["hostname"] for domain in changeset["conflicting"]]
        uses = dict.fromkeys(with_records, "has a DNS record of its own")
        for domain in changeset["updated"]:
            if domain.get("modified") is False:
                continue
            with self._asking(worker, f"domains/records/{domain['id']}") as record:
                if record is None:
                    uses[domain["hostname"]] = "belongs to a Worker that Cloudflare does not name"
                elif record["service"] in map(self._project.name, WORKERS):
                    uses.pop(domain["hostname"], None)
                else:
                    uses[domain["hostname"]] = f"belongs to the Worker {record['service']}"
        return [one_line(f"{name} {use}") for name, use in uses.items()]

    @contextmanager
    def _asking(self, worker: Worker, path: str, body: Any = None) -> Iterator[Any]:
        """Gives the result, or None for a 404. One that the block cannot read is a Failure."""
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
        try:
            is_missing = reply.status_code == 404
            yield None if is_missing else dict(reply.raise_for_status().json()["result"])
        except (httpx.HTTPStatusError, ValueError, LookupError, TypeError, AttributeError):
            answer = f"HTTP {reply.status_code} {one_line(reply.text[:300])}"
            raise Failure(f"Cloudflare's API gave no usable answer for {path}: {answer}") from None

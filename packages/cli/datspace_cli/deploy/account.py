"""What a deploy must know of the account, and wrangler does not tell when its output is piped.

These are the calls that wrangler itself makes. Only `register` changes anything.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from datspace_cli.deploy.login import PERMISSIONS, Login
from datspace_cli.failure import Failure
from datspace_cli.project.project import WORKERS, Project, Worker
from datspace_cli.terminal import one_line

_NAME_IS_TAKEN = 10031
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
    def __init__(self, project: Project, login: Login) -> None:
        self._project, self._login = project, login

    def require_permission(self) -> None:
        """A token cannot read its own permissions, so this begins an upload of no files."""
        for name in map(self._project.name, WORKERS):
            path = f"workers/scripts/{name}/assets-upload-session"
            if self._login.ask("POST", path, {"manifest": {}}).is_denied:
                if self._login.is_temporary:
                    fix = "If you have claimed it, deploy without --temporary."
                    raise Failure(f"Cloudflare refuses the temporary account's token. {fix}")
                raise Failure(
                    f"Cloudflare does not let this token edit the Worker {name} in the account "
                    f"{self._login.account_id}. It has expired, is for another account, or lacks "
                    f"Workers Scripts (edit). {PERMISSIONS}"
                )

    def live_bindings(self) -> list[dict[str, Any]]:
        """The ai Worker's."""
        with self._asking(f"scripts/{self._project.name('ai')}/settings") as found:
            return [] if found is None else list(found["bindings"])

    def lacks_subdomain(self) -> bool:
        """Whether it has no workers.dev name, without which Cloudflare refuses the upload."""
        return self._login.ask("GET", "workers/subdomain").status == 404

    def register(self, subdomain: str) -> bool:
        """Takes a workers.dev name. False if another account has it."""
        answer = self._login.ask("PUT", "workers/subdomain", {"subdomain": subdomain})
        if not answer.is_success and answer.code != _NAME_IS_TAKEN:
            raise answer.unusable()
        return answer.is_success

    def live_versions(self, worker: Worker) -> Versions:
        """Empty if there is no such Worker."""
        with self._asking(f"scripts/{self._project.name(worker)}/deployments") as found:
            if found is None or not found["deployments"]:
                return {}
            newest = found["deployments"][0]
            return {live["version_id"]: float(live["percentage"]) for live in newest["versions"]}

    def workers_dev_address(self) -> str | None:
        """The ai Worker's. The account is asked last, as a token for one Worker may not read it."""
        name = self._project.name("ai")
        for worker in WORKERS:
            with self._asking(f"workers/{self._project.name(worker)}") as found:
                if found is not None and (url := found["subdomain"].get("url")):
                    return f"https://{name}.{url.partition('.')[2]}"
        with self._asking("subdomain") as account:
            return None if account is None else f"https://{name}.{account['subdomain']}.workers.dev"

    def domain_changes(self) -> DomainChanges:
        """What attaching site.toml's domains would do."""
        site, changes = self._project.site(), DomainChanges()
        for worker in filter(site.hosts.domains_of, WORKERS):
            path = f"scripts/{self._project.name(worker)}/domains/changeset?replace_state=true"
            wanted = [{"hostname": name} for name in site.hosts.domains_of(worker)]
            with self._asking(path, wanted) as changeset:
                if changeset is None:
                    changes.is_whole = False
                    continue
                changes.conflicts += self._conflicts(changeset)
                changes.dropped |= {domain["hostname"] for domain in changeset["removed"]}
        changes.dropped.difference_update(*map(site.hosts.domains_of, WORKERS))
        return changes

    def _conflicts(self, changeset: Any) -> list[str]:
        with_records = [domain["hostname"] for domain in changeset["conflicting"]]
        uses = dict.fromkeys(with_records, "has a DNS record of its own")
        for domain in changeset["updated"]:
            if domain.get("modified") is False:
                continue
            with self._asking(f"domains/records/{domain['id']}") as record:
                if record is None:
                    uses[domain["hostname"]] = "belongs to a Worker that Cloudflare does not name"
                elif record["service"] in map(self._project.name, WORKERS):
                    uses.pop(domain["hostname"], None)
                else:
                    uses[domain["hostname"]] = f"belongs to the Worker {record['service']}"
        return [one_line(f"{name} {use}") for name, use in uses.items()]

    @contextmanager
    def _asking(self, path: str, body: Any = None) -> Iterator[Any]:
        """Gives the result, or None for a 404. One that the block cannot read is a Failure."""
        answer = self._login.ask("GET" if body is None else "POST", f"workers/{path}", body)
        try:
            yield None if answer.status == 404 else dict(answer.result)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise answer.unusable() from None

"""Which of the config's optional bindings the account lacks, so that a deploy goes on without."""

from dataclasses import dataclass
from typing import Any

from datspace_cli.deploy.api import DASHBOARD
from datspace_cli.deploy.login import Login
from datspace_cli.failure import Failure
from datspace_cli.project.project import Project
from datspace_cli.terminal import note

_R2_IS_OFF = 10042


@dataclass(frozen=True)
class Store:
    name: str
    # Its key in wrangler.toml, and its type among a live Worker's bindings.
    key: str
    type: str
    listing: str
    gives: str


_D1 = Store("D1", "d1_databases", "d1", "d1/database", "tokens, receipts or reviews")
_R2 = Store("R2", "r2_buckets", "r2_bucket", "r2/buckets", "backups or archive of old events")
_NOT_TEMPORARY = {
    _R2.key: _R2.gives,
    "send_email": "mail",
    "ai": "Workers AI",
}


def lacking_when_temporary(project: Project) -> set[str]:
    """The keys of the config to leave out."""
    config = project.config("ai")
    if len(config.get(_D1.key, ())) > 1:
        raise Failure("A temporary account has one D1 database, and wrangler.toml names more.")
    lacking = {key: loss for key, loss in _NOT_TEMPORARY.items() if config.get(key)}
    losses = [*lacking.values(), *["Python verifier on /dev"] * ("dev" in project.site().bands)]
    if losses:
        note(f"  Until you claim it and deploy again, the site has no {'; no '.join(losses)}.")
    return set(lacking)


def lacking(project: Project, login: Login, live: list[dict[str, Any]]) -> set[str]:
    """The keys of the config to leave out. None is of a store among the `live` bindings."""
    left_out = set()
    for store in (_D1, _R2):
        wanted = project.config("ai").get(store.key, [])
        bound = {binding["name"] for binding in live if binding["type"] == store.type}
        for name in sorted(bound - {entry.get("binding") for entry in wanted}):
            note(f"  wrangler.toml no longer binds {name}, so the upload detaches it.")
            note(f"  Its data stays in {store.name}, where the site can neither read nor erase it.")
        # wrangler asks nothing about a database that has its id.
        if all("database_id" in entry for entry in wanted):
            continue
        answer = login.ask("GET", store.listing)
        if answer.code == _R2_IS_OFF:
            why, fix = "R2 is not turned on", f"Turn it on at {DASHBOARD}/{login.account_id}/r2"
        elif answer.is_denied:
            why, fix = f"The token may not use {store.name}", f"Give it {store.name} (edit)"
        elif answer.is_success:
            continue
        else:
            raise answer.unusable()
        if not bound:
            left_out.add(store.key)
            note(f"  {why}, so the site has no {store.gives}. {fix}, and deploy again.")
        # After a 403 wrangler keeps the live binding as it is.
        elif answer.code == _R2_IS_OFF or answer.status != 403:
            held = f"the live site keeps data there, as {', '.join(sorted(bound))}"
            raise Failure(f"{why}, and {held}. {fix}.")
    return left_out

"""Reads the trail of what was done with the owner's secrets, and finds what one has left open."""

import re
from dataclasses import dataclass

from datspace_ai.features.owner.grants import Grants, LeftOpen, whole_trail
from datspace_ai.ports import Settings
from datspace_ai.web.bearers import SECRETS
from datspace_ai.web.http import Reply
from datspace_ai.web.ids import MOST_MATCHES, Ids
from datspace_ai.web.views import screen, see_other
from datspace_contract.core.errors import Problem
from datspace_contract.core.model import Model
from datspace_contract.core.remote import Remote
from datspace_contract.owner.api import ChainVerdict, TrailApi, TrailEntry
from datspace_contract.owner.console import secret_id
from datspace_contract.owner.paging import Listing
from datspace_contract.registry.action import Action, InConsole
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.routes import UNCLEAR_ID, Route

_SCREEN = "/console/trail"


class TrailQuery(Listing):
    secret: str | None = None


class OneSecret(Model):
    secret: str


@dataclass(frozen=True)
class TrailPage:
    entries: list[TrailEntry]
    # The id of each secret that is in force, by its name.
    secrets: dict[str, str]
    nextBefore: int | None = None


@dataclass
class SecretIds(Ids):
    inbox: Remote[TrailApi]
    settings: Settings
    noun, prefix, length = "secret", "sec_", 8

    @property
    def in_force(self) -> dict[str, str]:
        tokens = {name: self.settings.get(name) for name in SECRETS["deployer"]}
        return {name: secret_id(token) for name, token in tokens.items() if token}

    async def starting(self, start: str) -> list[str]:
        known = {*self.in_force.values(), *(e.secret for e in await whole_trail(self.inbox))}
        return sorted(id for id in known if id.startswith(start))[:MOST_MATCHES]

    async def whole(self, typed: str) -> str:
        if re.fullmatch("sec_[0-9a-f]{8}", id := await super().whole(typed)):
            return id
        # Not repeated, as it may be the secret itself, typed in place of its id.
        message, fix = "That starts no secret's id.", "Each entry of the trail has one: sec_..."
        raise Problem("invalid_input", message, fix, status=UNCLEAR_ID)


async def trail(wanted: TrailQuery, inbox: Remote[TrailApi], ids: SecretIds) -> TrailPage:
    """A page of the trail, newest first, and the id of each secret that is in force."""
    secret = wanted.secret and await ids.whole(wanted.secret)
    found = await inbox.call(TrailApi.trail, wanted.limit + 1, wanted.before, secret)
    entries = found[: wanted.limit]
    return TrailPage(entries, ids.in_force, entries[-1].seq if len(found) > wanted.limit else None)


async def left_open(wanted: OneSecret, ids: SecretIds, grants: Grants) -> LeftOpen:
    """The live tokens and the links that a secret made, which go on working once it is replaced."""
    return await grants.of_secret(await ids.whole(wanted.secret))


async def verify_trail(inbox: Remote[TrailApi]) -> ChainVerdict:
    """Checks the trail's chain."""
    return await inbox.call(TrailApi.verify_trail)


async def check_chain(inbox: Remote[TrailApi]) -> Reply:
    """Checks the trail's chain, and says so on its screen."""
    return see_other(_SCREEN, in_words(await verify_trail(inbox)))


def in_words(verdict: ChainVerdict) -> str:
    if verdict.ok:
        return f"The chain is whole, to entry {verdict.entries}: {verdict.head}"
    return f"The chain breaks at entry {verdict.brokenAt}."


TRAIL = Action(
    "GET",
    "/admin/trail",
    trail,
    console=InConsole(_SCREEN, screen("owner/trail.html", "Trail"), menu="Trail"),
)
LEFT_OPEN = Action("GET", "/admin/trail/open", left_open)
VERIFY = Action("GET", "/admin/trail/verify", verify_trail)
extension = Extension(
    actions=[TRAIL, LEFT_OPEN, VERIFY],
    routes=[Route("POST", f"{_SCREEN}/verify", check_chain, access="session", action=False)],
)

"""The trail of what was done with the owner's secrets, for the command line and the console."""

from datspace_ai.ports import Settings
from datspace_ai.web.bearers import SECRETS
from datspace_ai.web.http import Json, Reply
from datspace_ai.web.views import View, see_other
from datspace_contract.core.remote import Remote, plain
from datspace_contract.owner.api import TrailApi
from datspace_contract.owner.console import TrailQuery, secret_id
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.routes import Route

_SCREEN = "/console/trail"


async def trail(query: TrailQuery, inbox: Remote[TrailApi], settings: Settings) -> Json:
    """A page of the trail, newest first, and the id of each secret that is in force."""
    found = await inbox.call(TrailApi.trail, query.limit + 1, query.before, query.secret)
    tokens = {name: settings.get(name) for name in SECRETS["deployer"]}
    page = {
        "entries": plain(found[: query.limit]),
        "secrets": {name: secret_id(token) for name, token in tokens.items() if token},
    }
    if len(found) > query.limit:
        page["nextBefore"] = found[query.limit - 1].seq
    return page


async def verify_trail(inbox: Remote[TrailApi]) -> Json:
    """Checks the trail's chain."""
    verdict: Json = plain(await inbox.call(TrailApi.verify_trail))
    return verdict


async def trail_screen(query: TrailQuery, inbox: Remote[TrailApi], settings: Settings) -> View:
    """The Trail screen."""
    return View("owner/trail.html", "Trail", await trail(query, inbox, settings))


async def check_chain(inbox: Remote[TrailApi]) -> Reply:
    """Checks the trail's chain, and says so on its screen."""
    verdict = await inbox.call(TrailApi.verify_trail)
    if not verdict.ok:
        return see_other(_SCREEN, f"The chain breaks at entry {verdict.brokenAt}.")
    return see_other(_SCREEN, f"The chain is whole, to entry {verdict.entries}: {verdict.head}")


extension = Extension(
    routes=[
        Route("GET", "/admin/trail", trail, TrailQuery, access="owner"),
        Route("GET", "/admin/trail/verify", verify_trail, access="owner"),
        Route("GET", _SCREEN, trail_screen, TrailQuery, access="session", menu="Trail"),
        Route("POST", f"{_SCREEN}/verify", check_chain, access="session", action=False),
    ]
)

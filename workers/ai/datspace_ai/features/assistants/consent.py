"""The consent screen, which is OAuth's authorization endpoint. A refusal is never redirected."""

from dataclasses import dataclass
from urllib.parse import parse_qs, urlencode, urlsplit

from oauthlib.oauth2 import OAuth2Error

from datspace_ai.features.assistants.clients import Client, Clients, is_local
from datspace_ai.features.assistants.connections import Connections, resource_of
from datspace_ai.features.assistants.validators import check_authorization
from datspace_ai.web.forms import Form
from datspace_ai.web.http import Request
from datspace_ai.web.trail import Trail
from datspace_ai.web.views import View
from datspace_contract.core.errors import Problem
from datspace_contract.owner.console import CONSENT_PATH
from datspace_contract.registry.as_tool import SCOPES
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.network import Network
from datspace_contract.registry.routes import Route

USUAL_SCOPES = "inbox", "insights"


@dataclass
class Consent:
    network: Network
    clients: Clients
    connections: Connections

    @property
    def scopes(self) -> dict[str, str]:
        has_studio = "studio" in self.network.site.bands
        return {name: text for name, text in SCOPES.items() if has_studio or name != "studio"}

    async def asked_by(self, request: Request) -> tuple[Client, str]:
        """The client of the request's query, and where to send the answer."""
        id = request.parameters.get("client_id", "")
        is_connected = any(each.client_id == id for each in await self.connections.live())
        client = await self.clients.find(id, is_connected=is_connected)
        try:
            return client, check_authorization(
                parse_qs(request.query), client, resource_of(request)
            )
        except OAuth2Error as error:
            message = f"This assistant's request was refused. {error.description or error.error}"
            raise Problem("invalid_input", message, "Nothing was connected.") from None

    async def screen(
        self, request: Request, ticked: list[str], problem: Problem | None = None
    ) -> View:
        client, redirect_uri = await self.asked_by(request)
        values = {
            "name": client.name,
            "described_at": urlsplit(client.client_id).netloc,
            "redirect_uri": redirect_uri,
            "host": urlsplit(redirect_uri).netloc,
            "is_local": is_local(redirect_uri),
            "scopes": self.scopes,
            "ticked": ticked,
            "action": request.target,
        }
        return View("assistants/consent.html", "Connect an assistant", values, problem)


async def ask(request: Request, consent: Consent) -> View:
    """Asks whether to connect an assistant."""
    asked = [name for name in request.parameters.get("scope", "").split() if name in SCOPES]
    return await consent.screen(request, [s for s in asked or USUAL_SCOPES if s != "send"])


async def answer(form: Form, request: Request, consent: Consent, trail: Trail) -> View:
    """Takes the owner's answer back to the assistant."""
    client, redirect_uri = await consent.asked_by(request)
    told = {"error": "access_denied"}
    if form.text("answer") == "allow":
        scope = [name for name in consent.scopes if name in form.all("scope")]
        if not scope:
            raise Problem("invalid_input", "Nothing is ticked.", "Tick what it may do.")
        told = {"code": await consent.connections.approve(client, redirect_uri, scope, request)}
        request.client = client.name
        await trail.enter_as("connect", request.subject, request)
    told["iss"] = resource_of(request)
    if state := request.parameters.get("state"):
        told["state"] = state
    url = f"{redirect_uri}{'&' if '?' in redirect_uri else '?'}{urlencode(told)}"
    values = {"name": client.name, "url": url, "host": urlsplit(url).netloc}
    title = "Allowed" if "code" in told else "Not connected"
    # Not a redirect, which the policy `form-action 'self'` stops after a form.
    return View("assistants/answered.html", title, values, headers={"refresh": f"0; url={url}"})


async def _ask_again(form: Form, request: Request, problem: Problem, consent: Consent) -> View:
    return await consent.screen(request, form.all("scope"), problem)


extension = Extension(
    routes=[
        Route("GET", CONSENT_PATH, ask, access="session"),
        Route("POST", CONSENT_PATH, answer, access="session", action=False, refused=_ask_again),
    ]
)

"""Connected assistants: their codes and tokens, and the owner's actions that list and end them."""

import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated
from urllib.parse import urlsplit

from datspace_ai.features.assistants.clients import Client
from datspace_ai.ports import Clock
from datspace_ai.web.http import Json, Request
from datspace_ai.web.ids import MOST_MATCHES, Ids
from datspace_ai.web.sessions import Sessions
from datspace_ai.web.views import back_to, screen
from datspace_contract.core.errors import Problem, echo
from datspace_contract.core.remote import Remote
from datspace_contract.ledger.events import timestamp
from datspace_contract.owner.api import Assistant, AssistantsApi, Pass
from datspace_contract.owner.console import OWNERS_MCP_PATH
from datspace_contract.registry.action import Action, Command, InConsole
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.lines import Line, Note, Table, minute
from datspace_contract.registry.network import Network

CODE_SECONDS = 300
ACCESS_SECONDS = 3600
IDLE_DAYS = 30
ACCESS_PREFIX = "dsa_"
_SCREEN = "/console/assistants"


def resource_of(request: Request) -> str:
    """The address that a token is for. It is the issuer too, so that nothing of OAuth is at the
    root's well-known paths, where a visitor's client would find it."""
    return request.origin + OWNERS_MCP_PATH


@dataclass
class Connections:
    """A refresh token is `<family>.<random>`. The family stays, so an old one is known as such."""

    inbox: Remote[AssistantsApi]
    sessions: Sessions
    clock: Clock

    async def approve(
        self, client: Client, redirect_uri: str, scope: list[str], request: Request
    ) -> str:
        """Gives the code."""
        code, now = secrets.token_urlsafe(32), self._from_now(0)
        request.subject = f"ast_{secrets.token_hex(6)}"
        assistant = Assistant(
            request.subject,
            client.name,
            client.client_id,
            redirect_uri,
            resource_of(request),
            " ".join(scope),
            request.parameters["code_challenge"],
            at=now,
            renewed_at=now,
            expires_at=self._from_now(CODE_SECONDS),
        )
        await self.inbox.call(AssistantsApi.add_assistant, self._stored("code", code), assistant)
        return code

    async def by_code(self, code: str) -> Assistant | None:
        return await self._find("code", code)

    async def by_refresh_token(self, token: str) -> Assistant | None:
        return await self._find("family", token.partition(".")[0])

    async def by_access_token(self, request: Request) -> Assistant | None:
        found = await self._find("access", request.bearer)
        if not found or found.resource != resource_of(request):
            return None
        age = self.clock.now() - datetime.fromisoformat(found.renewed_at).timestamp()
        return found if age < ACCESS_SECONDS else None

    async def renew(self, assistant: Assistant, spent: str) -> Json | None:
        """New tokens for a refresh token, or with none for the code. None if that was used."""
        family = spent.partition(".")[0] or f"dsr_{secrets.token_urlsafe(18)}"
        tokens = {
            "family": family,
            "refresh": f"{family}.{secrets.token_urlsafe(32)}",
            "access": ACCESS_PREFIX + secrets.token_urlsafe(32),
        }
        keys = [self._stored(kind, token).fingerprint for kind, token in tokens.items()]
        old = self._stored("refresh", spent).fingerprint if spent else None
        until = self._from_now(IDLE_DAYS * 86_400)
        if not await self.inbox.call(AssistantsApi.renew_assistant, assistant.id, old, keys, until):
            return None
        return {
            "access_token": tokens["access"],
            "token_type": "Bearer",
            "expires_in": ACCESS_SECONDS,
            "refresh_token": tokens["refresh"],
            "scope": assistant.scope,
        }

    async def live(self) -> list[Assistant]:
        return await self.inbox.call(AssistantsApi.assistants, self.sessions.secret_id or "")

    async def _find(self, kind: str, token: str) -> Assistant | None:
        return await self.inbox.call(AssistantsApi.find_assistant, self._stored(kind, token))

    def _stored(self, kind: str, token: str) -> Pass:
        """The kind is hashed with it, so that none can pass for another."""
        return self.sessions.stored_as(f"{kind} {token}")

    def _from_now(self, seconds: int) -> str:
        return timestamp(self.clock.now() + seconds)


@dataclass
class AssistantIds(Ids):
    connections: Connections
    noun, prefix, length = "assistant", "ast_", 12

    async def starting(self, start: str) -> list[str]:
        live = await self.connections.live()
        return [each.id for each in live if each.id.startswith(start)][:MOST_MATCHES]


@dataclass(frozen=True)
class Connected:
    id: str
    name: str
    # Where it had the owner's browser sent.
    host: str
    scope: list[str]
    at: str
    renewed_at: str


@dataclass(frozen=True)
class Assistants:
    assistants: list[Connected]
    # What to give an assistant.
    url: str


@dataclass(frozen=True)
class Ended:
    revoked: str


async def assistants(request: Request, network: Network, connections: Connections) -> Assistants:
    """List the assistants that are connected, newest first."""
    listed = [
        Connected(
            a.id, a.name, urlsplit(a.redirect_uri).netloc, a.scope.split(), a.at, a.renewed_at
        )
        for a in await connections.live()
    ]
    origin = network.hosts.agents_origin(request.host, request.origin)
    return Assistants(listed, origin + OWNERS_MCP_PATH)


async def revoke(id: Annotated[str, AssistantIds], inbox: Remote[AssistantsApi]) -> Ended:
    """End an assistant at once. Its drafts stay."""
    if not await inbox.call(AssistantsApi.end_assistant, id):
        fix = "It may have ended already. The list of assistants has those that are connected."
        raise Problem("not_found", f"There is no assistant {echo(id)}.", fix)
    return Ended(id)


def _lines(found: Assistants) -> Iterator[Line]:
    yield Table(
        (a.id, a.name, a.host, ",".join(a.scope), f"renewed {minute(a.renewed_at)}")
        for a in found.assistants
    )
    if not found.assistants:
        yield Note(f"None is connected. Give yours the address {found.url}")


REVOKE = Action(
    "DELETE",
    "/admin/assistants/{id}",
    revoke,
    commands=[Command("assistant revoke", lambda done: [f"{done.revoked} is ended."])],
    console=InConsole(_SCREEN + "/{id}/revoke", back_to(_SCREEN, "That assistant is ended.")),
)
_LIST = Action(
    "GET",
    "/admin/assistants",
    assistants,
    commands=[Command("assistant list", _lines)],
    console=InConsole(
        _SCREEN, screen("assistants/assistants.html", "Assistants"), menu="Assistants"
    ),
)
extension = Extension(actions=[_LIST, REVOKE])

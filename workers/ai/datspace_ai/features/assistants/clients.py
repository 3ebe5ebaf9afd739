"""Tells who an OAuth client is: from the document at its id, or from its registration.

A registration is the client's id itself, signed. Nothing is stored, so no number of strangers can
crowd out the owner's. A document is fetched only for a browser that is signed in.
"""

import hmac
import json
import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, Field

from datspace_ai.features.assistants.tools import shown_name
from datspace_ai.features.inbox.sending import Messenger
from datspace_ai.ports import Clock
from datspace_ai.web.http import parse_json
from datspace_contract.core.errors import Problem
from datspace_contract.core.validation import validated
from datspace_contract.registry.outside import Fetch

REGISTERED_DAYS = 30
MAX_DOCUMENT_BYTES = 16 * 1024
# It must fit in an address twice over, as signing in leads on to the consent screen.
MAX_ID_LENGTH = 1500
_SIGNATURE_LENGTH = 32
# The last label has a letter first, so no spelling of an IP address fits.
_HOST = r"(?:[a-z0-9-]+\.)+(?P<last>[a-z][a-z0-9-]*)"
_PATH = r"[A-Za-z0-9._~!$&'()*+,;=:@%/?-]*"
_DOCUMENT = re.compile(f"https://{_HOST}/(?=.){_PATH}")
_HTTPS = re.compile(f"https://{_HOST}(?::[0-9]+)?(?:[/?]{_PATH})?")
_LOOPBACK = re.compile(
    rf"(http://(?:localhost|127\.0\.0\.1|\[::1\]))(?::[0-9]+)?((?:[/?]{_PATH})?)"
)
_DOT_SEGMENT = re.compile(r"/(\.|%2e){1,2}(/|\?|$)", re.IGNORECASE)
# Set aside for private or special use, or much used so.
_NOT_PUBLIC = {"localhost", "local", "localdomain", "internal", "intranet", "private", "corp"}
_NOT_PUBLIC |= {"home", "lan", "arpa", "test", "example", "invalid", "onion", "alt"}


class Client(BaseModel):
    """What is used of a client's metadata (RFC 7591, 2). The rest is passed over."""

    client_id: str = ""
    client_name: str | None = None
    redirect_uris: Annotated[list[str], Field(min_length=1, max_length=20)]
    token_endpoint_auth_method: str | None = None
    token_endpoint_auth_methods_supported: list[str] = []

    @property
    def name(self) -> str:
        return shown_name(self.client_name or "")

    @property
    def redirects(self) -> list[str]:
        """Those that MCP allows: HTTPS, and this machine."""
        return [uri for uri in self.redirect_uris if _HTTPS.fullmatch(uri) or is_local(uri)]

    def may_redirect_to(self, uri: str) -> bool:
        """Only to what it named, but on this machine at any port (RFC 8252, 7.3)."""
        return _portless(uri) in map(_portless, self.redirects)


def is_local(uri: str) -> bool:
    return bool(_LOOPBACK.fullmatch(uri))


def _portless(uri: str) -> str:
    return "".join(found.groups()) if (found := _LOOPBACK.fullmatch(uri)) else uri


def is_public_document(url: str) -> bool:
    """Whether it is a path at a public name, over HTTPS on its usual port.

    A Worker's fetch cannot reach a private address, wherever the name leads.
    """
    found = len(url) <= MAX_ID_LENGTH and _DOCUMENT.fullmatch(url)
    return bool(found and found["last"] not in _NOT_PUBLIC and not _DOT_SEGMENT.search(url))


@dataclass
class Clients:
    fetch: Fetch
    messenger: Messenger
    clock: Clock

    def register(self, metadata: Any) -> Client:
        given = validated(Client, metadata, "a registration")
        if not given.redirects:
            raise _refusal("None of its redirect_uris is HTTPS or on localhost.")
        facts = [int(self.clock.now()), given.name, given.redirects]
        text = urlsafe_b64encode(json.dumps(facts).encode()).decode().rstrip("=")
        id = f"{text}.{self._signature(text)}"
        if len(id) > MAX_ID_LENGTH:
            raise _refusal("Its name and redirect_uris come to over 1,000 characters.")
        return Client(client_id=id, client_name=given.name, redirect_uris=given.redirects)

    def registered(self, id: str, *, is_connected: bool = False) -> Client | None:
        """A registration does not expire while an assistant is connected by it."""
        text, _, signature = id.partition(".")
        if not hmac.compare_digest(signature.encode(), self._signature(text).encode()):
            return None
        at, name, redirects = json.loads(urlsafe_b64decode(f"{text}=="))
        if not is_connected and self.clock.now() - at > REGISTERED_DAYS * 86_400:
            return None
        return Client(client_id=id, client_name=name, redirect_uris=redirects)

    async def find(self, id: str, *, is_connected: bool) -> Client:
        if ":" in id:
            return await self._fetched(id)
        if client := self.registered(id, is_connected=is_connected):
            return client
        message = "This assistant is not registered here, or its registration has expired."
        raise Problem("invalid_input", message, "Remove this site from it, and add it again.")

    async def _fetched(self, url: str) -> Client:
        if not is_public_document(url):
            raise _refusal("Its id is not the address of a document on a public HTTPS host.")
        answer = await self.fetch(url, headers={"accept": "application/json"})
        if answer.status != 200:
            raise _refusal(f"Its document answered with status {answer.status}.")
        if len(body := answer.text.encode()) > MAX_DOCUMENT_BYTES:
            raise _refusal(f"Its document is over {MAX_DOCUMENT_BYTES // 1024} KiB.")
        client = validated(Client, parse_json(body), "the assistant's document")
        if client.client_id != url:
            raise _refusal("Its document is about another client.")
        methods = client.token_endpoint_auth_method, *client.token_endpoint_auth_methods_supported
        if client.token_endpoint_auth_method and "none" not in methods:
            raise _refusal("It signs in only by a key or a secret, and this site takes neither.")
        return client

    def _signature(self, text: str) -> str:
        return self.messenger.sign("client", text)[:_SIGNATURE_LENGTH]


def _refusal(why: str) -> Problem:
    return Problem("invalid_input", why, "This assistant cannot be connected as it is.")

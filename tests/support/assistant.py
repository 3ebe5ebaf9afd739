"""An OAuth client of the owner's MCP server, on any network. It takes one step at a time."""

import json
import secrets
from base64 import urlsafe_b64encode
from hashlib import sha256

import httpx

from support.calls import rpc
from support.console import signed_in
from support.network import bearer, new_client

REDIRECT = "https://assistant.example.org/callback"
METADATA = {"client_name": "Aide", "redirect_uris": [REDIRECT]}


def register(network, **metadata):
    return network.http.post("/mcp/owner/register", json=METADATA | metadata, headers=new_client())


class Assistant:
    def __init__(self, network, client_id=None, **metadata):
        self.network, self.resource = network, f"{network.url}/mcp/owner"
        self.client_id = client_id or register(network, **metadata).json()["client_id"]
        self.verifier, self.code, self.tokens = secrets.token_urlsafe(40), None, {}

    def consent_path(self, **other):
        challenge = urlsafe_b64encode(sha256(self.verifier.encode()).digest()).decode().rstrip("=")
        query = self._naming_itself | {"response_type": "code", "redirect_uri": REDIRECT}
        query |= {"code_challenge": challenge, "code_challenge_method": "S256", "state": "a&b"}
        given = {name: text for name, text in (query | other).items() if text}
        return f"/console/authorize?{httpx.QueryParams(given)}"

    def be_allowed(self, *scope, owner=None):
        owner = owner or signed_in(self.network)
        answered = owner.press(owner.get(self.consent_path()), "Allow", scope=scope or ["inbox"])
        self.code = sent_back(answered).params["code"]
        return self

    def connect(self, *scope, owner=None):
        self.be_allowed(*scope, owner=owner).redeem().raise_for_status()
        return self

    def redeem(self, **other):
        grant = {"grant_type": "authorization_code", "code": self.code}
        return self._token(
            grant | {"redirect_uri": REDIRECT, "code_verifier": self.verifier} | other
        )

    def refresh(self, **other):
        grant = {"grant_type": "refresh_token", "refresh_token": self.tokens["refresh_token"]}
        return self._token(grant | other)

    def post(self, message, url="/mcp/owner"):
        headers = new_client() | bearer(self.tokens["access_token"])
        return self.network.http.post(url, json=message, headers=headers)

    def call(self, name, **arguments):
        """The result, or `{"error": ...}`."""
        reply = self.post(rpc("tools/call", {"name": name, "arguments": arguments}))
        return json.loads(reply.raise_for_status().json()["result"]["content"][0]["text"])

    @property
    def is_admitted(self):
        return self.post(rpc("tools/list")).status_code == 200

    @property
    def _naming_itself(self):
        return {"client_id": self.client_id, "resource": self.resource}

    def _token(self, fields):
        data = self._naming_itself | fields
        reply = self.network.http.post("/mcp/owner/token", data=data, headers=new_client())
        if reply.is_success:
            self.tokens = reply.json()
        return reply


def sent_back(answered):
    """Where the page that follows consent takes the browser."""
    return httpx.URL(answered.headers["refresh"].partition("url=")[2])

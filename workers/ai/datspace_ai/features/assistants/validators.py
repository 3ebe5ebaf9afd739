"""Has oauthlib judge OAuth's requests. It cannot wait for a store, so each is read beforehand.

To its rules these add that PKCE is by S256, and that the resource is this one (RFC 8707).
"""

import re
from typing import Any

from oauthlib.common import Request
from oauthlib.oauth2 import AuthorizationCodeGrant, RefreshTokenGrant, RequestValidator
from oauthlib.oauth2.rfc6749.errors import CustomOAuth2Error, InvalidRequestError

from datspace_ai.features.assistants.clients import Client
from datspace_contract.owner.api import Assistant


def check_authorization(query: dict[str, list[str]], client: Client, resource: str) -> str:
    """Gives where to send the answer. Raises OAuth2Error."""
    request = _request(query, resource)
    AuthorizationCodeGrant(_ForConsent(client)).validate_authorization_request(request)
    is_s256 = request.code_challenge_method == "S256"
    if not (is_s256 and re.fullmatch("[A-Za-z0-9_-]{43}", request.code_challenge or "")):
        raise InvalidRequestError("It must use PKCE, with the method S256.")
    return str(request.redirect_uri)


def check_token_request(form: dict[str, list[str]], found: Assistant | None, resource: str) -> None:
    """`found` is the assistant of the form's code or refresh token. Raises OAuth2Error."""
    request = _request(form, resource)
    grant = RefreshTokenGrant if request.grant_type == "refresh_token" else AuthorizationCodeGrant
    grant(_ForTokens(found, resource)).validate_token_request(request)


def _request(fields: dict[str, list[str]], resource: str) -> Request:
    if any(named.lower().rstrip("/") != resource for named in fields.get("resource", ())):
        raise CustomOAuth2Error("invalid_target", f"The only resource here is {resource}.")
    # oauthlib would read the last, and we the first.
    if any(len(texts) > 1 for name, texts in fields.items() if name != "resource"):
        raise InvalidRequestError("A parameter is given twice.")
    return Request("", body=[(name, text) for name, texts in fields.items() for text in texts])


def _yes(*_: Any, **__: Any) -> bool:
    return True


class _ForConsent(RequestValidator):
    # The client was found, and the owner picks the scopes, whichever were asked for.
    validate_client_id = validate_scopes = is_pkce_required = _yes

    def __init__(self, client: Client) -> None:
        self._client = client

    def validate_redirect_uri(self, client_id: str, redirect_uri: str, *_: Any, **__: Any) -> bool:
        return self._client.may_redirect_to(redirect_uri)

    def get_default_redirect_uri(self, *_: Any, **__: Any) -> str:
        return self._client.redirects[0] if len(self._client.redirects) == 1 else ""

    def validate_response_type(
        self, client_id: str, response_type: str, *_: Any, **__: Any
    ) -> bool:
        return response_type == "code"

    def get_default_scopes(self, *_: Any, **__: Any) -> list[str]:
        return []


class _ForTokens(RequestValidator):
    # A token has the scope that the owner gave, whichever is asked for, and the reply says so.
    is_pkce_required = validate_grant_type = is_within_original_scope = _yes

    def __init__(self, found: Assistant | None, resource: str) -> None:
        self._found, self._resource = found, resource

    def client_authentication_required(self, *_: Any, **__: Any) -> bool:
        return False

    def authenticate_client_id(self, client_id: str, request: Request, *_: Any, **__: Any) -> bool:
        request.client = request  # oauthlib wants an object with a `client_id`.
        return bool(client_id)

    def validate_code(self, client_id: str, *_: Any, **__: Any) -> bool:
        found = self._found
        return bool(found and (found.client_id, found.resource) == (client_id, self._resource))

    def validate_refresh_token(self, refresh_token: str, client: Any, *_: Any, **__: Any) -> bool:
        return self.validate_code(client.client_id)

    def get_code_challenge(self, *_: Any, **__: Any) -> str:
        return self._valid.challenge

    def get_code_challenge_method(self, *_: Any, **__: Any) -> str:
        return "S256"

    def get_default_redirect_uri(self, *_: Any, **__: Any) -> str:
        return self._valid.redirect_uri

    def confirm_redirect_uri(
        self, client_id: str, code: str, redirect_uri: str, *_: Any, **__: Any
    ) -> bool:
        return redirect_uri == self._valid.redirect_uri

    def get_original_scopes(self, *_: Any, **__: Any) -> list[str]:
        return self._valid.scope.split()

    @property
    def _valid(self) -> Assistant:
        assert self._found, "oauthlib asks only once the code or the token is valid"
        return self._found

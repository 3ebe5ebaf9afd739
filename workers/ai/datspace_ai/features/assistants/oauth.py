"""What an OAuth client calls: the metadata, registration and the token endpoint."""

from oauthlib.oauth2 import InvalidClientError, InvalidGrantError, OAuth2Error

from datspace_ai.features.assistants.clients import MAX_DOCUMENT_BYTES, Clients
from datspace_ai.features.assistants.connections import Connections, resource_of
from datspace_ai.features.assistants.consent import USUAL_SCOPES, Consent
from datspace_ai.features.assistants.validators import check_token_request
from datspace_ai.web.forms import Form, read_form
from datspace_ai.web.http import JSON, Json, Reply, Request, indented, text_reply
from datspace_contract.core.errors import Problem
from datspace_contract.owner.console import (
    CONSENT_PATH,
    ISSUER_METADATA_PATH,
    OWNERS_MCP_PATH,
    RESOURCE_METADATA_PATH,
)
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.network import Network
from datspace_contract.registry.routes import Route

_TOKEN_PATH, _REGISTER_PATH = f"{OWNERS_MCP_PATH}/token", f"{OWNERS_MCP_PATH}/register"
_GRANTS = ["authorization_code", "refresh_token"]


def resource_metadata(request: Request, network: Network) -> Reply:
    """Says who gives tokens for the owner's MCP server (RFC 9728)."""
    return _reply(
        {
            "resource": resource_of(request),
            "resource_name": f"{network.site.name}, as its owner",
            "authorization_servers": [resource_of(request)],
            "scopes_supported": USUAL_SCOPES,
            "bearer_methods_supported": ["header"],
        }
    )


def issuer_metadata(request: Request, consent: Consent) -> Reply:
    """Says how to get one (RFC 8414)."""
    return _reply(
        {
            "issuer": resource_of(request),
            "authorization_endpoint": request.origin + CONSENT_PATH,
            "token_endpoint": request.origin + _TOKEN_PATH,
            "registration_endpoint": request.origin + _REGISTER_PATH,
            "scopes_supported": list(consent.scopes),
            "response_types_supported": ["code"],
            "response_modes_supported": ["query"],
            "grant_types_supported": _GRANTS,
            "token_endpoint_auth_methods_supported": ["none"],
            "code_challenge_methods_supported": ["S256"],
            "client_id_metadata_document_supported": True,
            "authorization_response_iss_parameter_supported": True,
        }
    )


async def register(request: Request, clients: Clients) -> Reply:
    """Gives a client an id (RFC 7591). It opens nothing."""
    try:
        client = clients.register(await request.json(MAX_DOCUMENT_BYTES))
    except Problem as problem:
        return _refusal("invalid_client_metadata", problem)
    told = client.model_dump(include={"client_id", "client_name", "redirect_uris"})
    told |= {"grant_types": _GRANTS, "response_types": ["code"]}
    return _reply(told | {"token_endpoint_auth_method": "none"}, 201)


async def token(request: Request, connections: Connections, clients: Clients) -> Reply:
    """Exchanges a code or a refresh token, once."""
    try:
        return _reply(await _new_tokens(await read_form(request), request, connections, clients))
    except OAuth2Error as error:
        return _reply(dict(error.twotuples), error.status_code)
    except Problem as problem:
        return _refusal("invalid_request", problem)


async def _new_tokens(
    form: Form, request: Request, connections: Connections, clients: Clients
) -> Json:
    spent, id = "", form.text("client_id")
    if form.text("grant_type") == "refresh_token":
        found = await connections.by_refresh_token(spent := form.text("refresh_token"))
    else:
        found = await connections.by_code(form.text("code"))
    # This error has a client register anew.
    if not (found or ":" in id or clients.registered(id)):
        raise InvalidClientError("It is not registered, or its registration has expired.")
    check_token_request(form.fields, found, resource_of(request))
    if found and (tokens := await connections.renew(found, spent)):
        return tokens
    raise InvalidGrantError("That was used before.")


def _reply(fields: Json, status: int = 200) -> Reply:
    return text_reply(indented(fields), JSON, status)


def _refusal(code: str, problem: Problem) -> Reply:
    code = "temporarily_unavailable" if problem.status >= 500 else code
    return _reply({"error": code, "error_description": problem.message}, problem.status)


extension = Extension(
    routes=[
        Route("GET", RESOURCE_METADATA_PATH, resource_metadata),
        Route("GET", ISSUER_METADATA_PATH, issuer_metadata),
        # Counted apart from the other routes, which a flood of these must not close.
        Route("POST", _REGISTER_PATH, register, limit="AGENT_LIMIT"),
        Route("POST", _TOKEN_PATH, token),
    ]
)

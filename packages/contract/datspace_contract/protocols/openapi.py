"""The OpenAPI 3.1 document, derived from the routes that have a summary."""

from typing import Any

from datspace_contract import API_VERSION
from datspace_contract.core.errors import Code
from datspace_contract.core.model import Model, Nothing
from datspace_contract.core.schema import Json, schema_of
from datspace_contract.inbox.tools import MAX_KEY_LENGTH, TRANSMIT
from datspace_contract.receipts.models import RECEIPT_HEADER
from datspace_contract.registry.network import Network
from datspace_contract.registry.routes import Route
from datspace_contract.registry.tool import Tool


class _Error(Model):
    code: Code
    message: str
    fix: str


class _Failure(Model):
    error: _Error


def openapi(network: Network) -> Json:
    """Complete but for `servers`, which depends on the request."""
    site, paths = network.site, dict[str, Json]()
    for route in network.routes.routes:
        if route.summary and not route.is_private:
            described = _operation(route)
            if route.tool:
                _add_tool(described, route.tool, route.tool.example_for(network.catalog))
            paths.setdefault(route.path, {})[route.method.lower()] = described
    failure = {"description": "What went wrong, and the fix.", "content": _enveloped(_Failure)}
    token = {"type": "http", "scheme": "bearer", "description": "A capability token."}
    return {
        "openapi": "3.1.0",
        "info": {"title": site.name, "description": site.description, "version": API_VERSION},
        "paths": paths,
        "components": {"responses": {"Failure": failure}, "securitySchemes": {"token": token}},
    }


def _operation(route: Route) -> Json:
    success: Json = {"description": route.summary}
    if isinstance(route.output, str):
        success["content"] = _text(route.output)
    elif route.output:
        success["content"] = _enveloped(route.output)
    failure = {"$ref": "#/components/responses/Failure"}
    described: Json = {
        "operationId": route.name or getattr(route.handler, "__name__", route.path),
        "summary": route.summary,
        "parameters": _parameters(route),
        "responses": {str(route.status): success, "4XX": failure, "5XX": failure},
    }
    if route.input and route.method != "GET":
        content = {"application/json": {"schema": _schema(route.input)}}
        described["requestBody"] = {"required": True, "content": content}
    if route.access == "token":
        described["security"] = [{"token": []}]
    return described


def _parameters(route: Route) -> list[Json]:
    schema = _schema(route.input or Nothing)
    fields = schema["properties"]
    parameters = [
        _parameter(name, "path", fields.get(name, {"type": "string"})) for name in route.fields
    ]
    if route.method != "GET":
        return parameters
    in_url = route.tool.query_names if route.tool else {}
    for name, field in fields.items():
        if name not in route.fields:
            is_required = name in schema.get("required", ())
            parameters.append(_parameter(in_url.get(name, name), "query", field, is_required))
    return parameters


def _add_tool(described: Json, tool: Tool[Any, Any], example: Json) -> None:
    for parameter in described["parameters"]:
        field = tool.usage.query_fields.get(parameter["name"], parameter["name"])
        if field in example:
            parameter["example"] = example[field]
    if tool is TRANSMIT:
        key = {"type": "string", "maxLength": MAX_KEY_LENGTH}
        described["parameters"].append(_parameter("Idempotency-Key", "header", key, False))
    described["security"] = [{}, {"token": []}]
    success = next(iter(described["responses"].values()))
    receipt = {"description": "Present for a call with a token.", "schema": {"type": "string"}}
    success["headers"] = {RECEIPT_HEADER: receipt}
    if tool.cacheable:
        described["responses"]["304"] = {"description": "The ETag in If-None-Match is current."}
    if tool.has_markdown:
        success["content"] |= _text("text/markdown")


def _parameter(name: str, place: str, schema: Json, required: bool = True) -> Json:
    parameter = {"name": name, "in": place, "required": required, "schema": schema}
    if schema.get("type") == "array":
        parameter["explode"] = False  # Joined with commas.
    return parameter


def _schema(model: type[Model]) -> Json:
    return {key: value for key, value in schema_of(model).items() if key != "$schema"}


def _enveloped(model: type[Model]) -> Json:
    schema = _schema(model)
    schema["properties"] = {"apiVersion": {"const": API_VERSION}, **schema["properties"]}
    schema["required"] = ["apiVersion", *schema.get("required", [])]
    return {"application/json": {"schema": schema}}


def _text(media_type: str) -> Json:
    if media_type.endswith("json"):
        return {media_type: {"schema": {}}}
    return {media_type: {"schema": {"type": "string"}}}

"""Has a network do one of the owner's actions."""

from typing import Any, TypeVar
from urllib.parse import quote

from pydantic import TypeAdapter, ValidationError

from datspace_cli.client.connection import Connection
from datspace_cli.client.retry import request_with_retries
from datspace_cli.failure import ApiError, Failure, Misuse
from datspace_cli.terminal import safe
from datspace_contract.registry.action import Action
from datspace_contract.registry.routes import UNCLEAR_ID

Output = TypeVar("Output")


def act(network: Connection, action: Action[Output], /, **arguments: Any) -> Output:
    """`arguments` are the fields of its path and of its input. None leaves one out."""
    path = action.path
    for name in action.route.fields:
        text = str(arguments.pop(name))
        if text.strip() in ("", ".", ".."):
            raise Misuse(f"The {name} is missing.")
        path = path.replace(f"{{{name}}}", quote(safe(text), ""))
    given = {name: value for name, value in arguments.items() if value is not None}
    request = {"params": given} if action.method == "GET" or not action.input else {"json": given}
    try:
        reply = request_with_retries(network, action.method, path, **request)
        return TypeAdapter(action.output).validate_python(reply, extra="ignore")
    except ApiError as refusal:
        if refusal.status == UNCLEAR_ID:
            raise Misuse(str(refusal)) from None
        raise
    except ValidationError as error:
        cause = f"gave no usable `{'.'.join(map(str, error.errors()[0]['loc']))}`"
        fix = "Its Worker needs a deploy: run datspace deploy."
        raise Failure(f"{network.api} {cause}. {fix}") from None

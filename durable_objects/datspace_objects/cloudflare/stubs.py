"""The way to an object, from the Worker or from another object."""

import asyncio
from functools import partial
from typing import Any

from pyodide.ffi import JsException
from workers import env

from datspace_contract.core.remote import Stub
from datspace_objects.cloudflare.values import down, from_js, to_js


def remote(name: str) -> Stub[Any]:
    """It holds no JavaScript object, so it can be made at import."""
    return Stub(partial(_call, name))


def native_stub(name: str) -> Any:
    """Raises AttributeError if it is not bound. The SDK's own `env` would wrap the binding."""
    return getattr(env._env, name.upper()).getByName(name)


async def _call(name: str, method: str, args: list[Any], seconds: float | None) -> Any:
    try:
        calling = getattr(native_stub(name), method)(*map(to_js, args))
        return from_js(await asyncio.wait_for(calling, seconds))
    except (JsException, TimeoutError, AttributeError) as error:
        raise down("The studio" if name == "onair" else f"The {name.title()}", error) from None

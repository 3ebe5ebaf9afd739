"""The way to an object, from the Worker or from another object."""

import asyncio
from functools import partial
from typing import Any

from datspace_contract.core.remote import Remote
from datspace_objects.cloudflare.values import binding, from_js, reaching, to_js


def remote(name: str) -> Remote[Any]:
    """It holds no JavaScript object, so it can be made at import."""
    return Remote(partial(_call, name))


def native_stub(name: str) -> Any:
    return binding(name.upper()).getByName(name)


async def _call(name: str, method: str, args: list[Any], seconds: float | None) -> Any:
    part = "The studio" if name == "onair" else f"The {name.title()}"
    with reaching(part, TimeoutError, AttributeError):
        calling = getattr(native_stub(name), method)(*map(to_js, args))
        return from_js(await asyncio.wait_for(calling, seconds))

"""The way to an object, from the Worker or from another object."""

import asyncio
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from pyodide.ffi import JsException

from datspace_contract.core.overload import Rests
from datspace_contract.core.remote import Remote
from datspace_objects.cloudflare.values import binding, down, from_js, to_js

_RESTS = Rests(time.time)


def remote(name: str) -> Remote[Any]:
    """It holds no JavaScript object, so it can be made at import."""
    return Remote(partial(_call, name))


def native_stub(name: str) -> Any:
    return binding(name.upper()).getByName(name)


@contextmanager
def reaching_object(name: str) -> Iterator[None]:
    """Turns a failure into a 503, and keeps callers from an object that is overloaded."""
    part = "The studio" if name == "onair" else f"The {name.title()}"
    _RESTS.refuse_if_resting(part)
    try:
        yield
    except (JsException, TimeoutError, AttributeError) as error:
        if getattr(error, "overloaded", False):
            logging.error(f"{part} is overloaded.")
            raise _RESTS.begin(part) from None
        raise down(part, error) from None


async def _call(name: str, method: str, args: list[Any], seconds: float | None) -> Any:
    with reaching_object(name):
        calling = getattr(native_stub(name), method)(*map(to_js, args))
        return from_js(await asyncio.wait_for(calling, seconds))

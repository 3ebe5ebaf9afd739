"""Has workerd call the entry directly.

workerd calls a Python handler "promising": Pyodide waits for a timer, switches to a new stack and
binds the arguments by signature, all before the handler's first line. That is a sixth of a call's
CPU, and buys `run_sync`, which nothing here uses. A handler that has no `callWithOptions` is called
by its `callRelaxed`. The handler here is still a whole proxy, so any other way to call it works.
"""

import sys
from collections.abc import Awaitable, Callable
from functools import cache
from traceback import format_exc
from typing import Any

import pyodide
from js import Error, Object, Promise, Reflect
from pyodide.ffi import create_proxy

from datspace_ai.cloudflare.event_loop import WRITTEN_FOR, start_now

Handler = Callable[[Any], Awaitable[Any]]
_new_promise = Promise.withResolvers


@cache
def call_directly(on_fetch: Handler) -> None:
    """Takes effect from the next request. It cannot run at import: a snapshot holds no proxy."""
    main: Any = sys.modules.get("main")
    if pyodide.__version__ == WRITTEN_FOR and getattr(main, "on_fetch", None) is on_fetch:
        main.on_fetch = _direct(on_fetch)


def _direct(on_fetch: Handler) -> Any:
    def call(request: Any, *_: Any) -> Any:
        # JavaScript's own promise, as a proxy of the task would be dearer to make and to await.
        promised = _new_promise()
        start_now(_settle(promised, on_fetch(request)))
        return promised.promise

    proxy = create_proxy(call)
    for name, value in {"callWithOptions": None, "callRelaxed": proxy}.items():
        descriptor = Object.new()
        descriptor.value = value
        Reflect.defineProperty(proxy, name, descriptor)
    return proxy


async def _settle(promised: Any, response: Awaitable[Any]) -> None:
    try:
        promised.resolve(await response)
    except GeneratorExit:  # The request ended long ago, and its task is being collected.
        raise
    except BaseException:  # Such as the CPU limit's. Otherwise the request would hang.
        promised.reject(Error.new(format_exc()))

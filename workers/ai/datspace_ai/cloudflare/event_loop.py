"""Takes the trips through JavaScript's task queue out of Pyodide's event loop.

It leans on Pyodide's internals, so any release but the one it was read against is left alone.
"""

import asyncio
from collections.abc import Callable, Coroutine
from contextvars import Context
from functools import partial
from typing import Any

import pyodide
from js import queueMicrotask
from pyodide.ffi import create_once_callable
from pyodide.webloop import PyodideFuture, PyodideTask

WRITTEN_FOR = "314.0.6"
_LOOP: Any = asyncio.get_event_loop()


def streamline() -> None:
    if pyodide.__version__ != WRITTEN_FOR:
        return
    # Pyodide's own also count what is in progress, for a command line that waits to exit.
    _LOOP.create_future = partial(PyodideFuture, loop=_LOOP)
    _LOOP.create_task = partial(PyodideTask, loop=_LOOP)
    _LOOP.call_soon = _call_soon


def start_now(work: Coroutine[Any, Any, None]) -> None:
    """For a call from JavaScript: runs a new task as far as its first wait."""
    asyncio._set_running_loop(_LOOP)
    asyncio.Task(work, loop=_LOOP, eager_start=True)  # type: ignore[call-arg]


def _call_soon(
    callback: Callable[..., object], *args: Any, context: Context | None = None
) -> asyncio.Handle:
    """Resumes in a microtask, as JavaScript's `await` does; Pyodide would let a browser paint
    first. So `sleep(0)` does not let timers or other requests run."""
    handle = asyncio.Handle(callback, args, _LOOP, context)
    # One each, and no shared queue: a callback must run inside the request that it belongs to.
    queueMicrotask(create_once_callable(partial(_run, handle)))
    return handle


def _run(handle: asyncio.Handle) -> None:
    if not handle.cancelled():
        # Each call from JavaScript may have a thread state of its own.
        asyncio._set_running_loop(_LOOP)
        handle._run()

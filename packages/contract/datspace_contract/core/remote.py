"""Calls to a Durable Object through its Protocol: `await messages.call(MessagesApi.erase, id)`.

For some minutes of a deploy a Worker and an object run different releases. So the wire carries
plain values under the method's name, a reader passes over fields and arguments that it does not
know, and whatever is added has a default. A call that cannot be served raises, and so is a 503.
"""

import inspect
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cache, reduce
from operator import or_
from types import GenericAlias
from typing import Any, Concatenate, Generic, Literal, ParamSpec, TypeVar, get_args, overload

from pydantic import ConfigDict, TypeAdapter, ValidationError

from datspace_contract.core.errors import unavailable
from datspace_contract.core.model import Model

T = TypeVar("T", covariant=True)
P = ParamSpec("P")
R = TypeVar("R")

Reason = Literal[
    "restoring",  # the Ledger is waiting for a restore to end
    "building",  # the tree has only reached `size`
    "unknown",  # the Ledger has only `size` events
    "conflict",  # these rows cannot be restored, as `message` says
    "damaged",  # the Ledger has lost a row that the answer needs, as `message` says
    "sender_limit",  # for `waitMs` more, if that is known
    "address_limit",
    "range_limit",
    "daily_limit",
    "key_reused",
    "banned",
    "wrong_key",  # of a follow-up, as are the next two
    "other_address",
    "conversation_full",
    "over_budget",
    "invalid",  # of the studio, as are the next three; `message` and `fix` say more
    "too_fast",
    "other_host",
    "stale",  # of a witness too, which has cosigned `size` events
    "inconsistent",  # with what a witness has cosigned
]
# Sends a method's name and plain arguments, and gives the plain result. It raises a Problem with
# status 503 if the object fails, or is silent for the given seconds.
Transport = Callable[[str, list[Any], float | None], Awaitable[Any]]


@dataclass(frozen=True)
class Refused:
    """Returned and not raised: an exception loses its type on the way, and means "down"."""

    reason: Reason
    message: str | None = None
    waitMs: int | None = None
    size: int | None = None
    used: int | None = None
    fix: str | None = None


@dataclass(frozen=True)
class Done:
    """The result of a method that has nothing to tell, but could have refused."""


@dataclass(frozen=True)
class Remote(Generic[T]):
    """The Worker's side of the wire."""

    transport: Transport
    seconds: float | None = None

    @overload
    async def call(
        self, method: Callable[Concatenate[T, P], Awaitable[R]], *args: P.args, **kwargs: P.kwargs
    ) -> R: ...

    @overload
    async def call(
        self, method: Callable[Concatenate[T, P], R], *args: P.args, **kwargs: P.kwargs
    ) -> R: ...

    async def call(
        self, method: Callable[Concatenate[T, P], Any], *args: P.args, **kwargs: P.kwargs
    ) -> Any:
        """Runs the method in the object. Raises a Problem with status 503 if that is down."""
        codec = _codec(method)
        answer = await self.transport(codec.name, codec.write_call(args, kwargs), self.seconds)
        try:
            return codec.read_result(answer)
        except ValidationError as error:
            logging.error(f"The answer to {method.__qualname__} cannot be read: {error}")
            message = "A part of the network gave an answer that cannot be read."
            raise unavailable(message, "Try again in a few minutes.") from None

    def within(self, seconds: float) -> "Remote[T]":
        """The same object, taken to be down if a call needs longer. The call may still land."""
        return replace(self, seconds=seconds)


def methods(api: type) -> list[str]:
    return [name for name in vars(api) if not name.startswith("_")]


def serve(api: type, target: object, name: str, args: Sequence[Any]) -> Any:
    """The object's side of the wire: runs a method of `api` on `target`, from plain to plain.

    A target that serves several Protocols names in `parts` what serves each. For a method that is
    async, it gives a coroutine.
    """
    part = getattr(target, "parts", {}).get(api, target)
    result = getattr(part, name)(*_codec(getattr(api, name)).read_call(args))
    return _plain_once_done(result) if inspect.iscoroutine(result) else plain(result)


async def _plain_once_done(result: Awaitable[Any]) -> Any:
    return plain(await result)


def plain(value: Any) -> Any:
    """A value as JSON would hold it. A field that has its empty default is left out."""
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, Model):
        return value.plain()
    if not is_dataclass(value):
        return value
    written = {}
    for field in fields(value):
        item = getattr(value, field.name)
        if item or item != field.default:
            written[field.name] = plain(item)
    if isinstance(value, Refused):
        # With both `ok` and `error`, no caller of any release can take it for a success.
        return {"ok": False, **written, "error": value.message or value.reason}
    return written


@cache
def _reader(*types: Any) -> Callable[[Sequence[Any]], tuple[Any, ...]]:
    """Built on first use, because Cloudflare times the import."""
    # An error is logged, and must not quote a visitor's message.
    private = ConfigDict(hide_input_in_errors=True)
    together: Any = GenericAlias(tuple, types)
    return TypeAdapter(together, config=private).validate_python


class _Codec:
    def __init__(self, method: Callable[..., Any]) -> None:
        self.name = method.__name__
        signature = inspect.signature(method)
        self._parameters = list(signature.parameters.values())[1:]
        self._signature = signature.replace(parameters=self._parameters)
        self._result = signature.return_annotation
        self._can_refuse = Refused in get_args(self._result)
        if self._can_refuse:
            self._result = reduce(or_, (t for t in get_args(self._result) if t is not Refused))

    def write_call(self, args: Sequence[Any], kwargs: dict[str, Any]) -> list[Any]:
        if kwargs:
            bound = self._signature.bind(*args, **kwargs)
            bound.apply_defaults()
            args = bound.args
        return [plain(arg) for arg in args]

    def read_call(self, args: Sequence[Any]) -> tuple[Any, ...]:
        given = []
        for at, parameter in enumerate(self._parameters):
            value = args[at] if at < len(args) else None
            has_default = parameter.default is not parameter.empty
            given.append(parameter.default if value is None and has_default else value)
        return _reader(*(parameter.annotation for parameter in self._parameters))(given)

    def read_result(self, answer: Any) -> Any:
        # A refusal with no `reason` cannot be read, and so is a 503.
        is_refusal = isinstance(answer, dict) and ("error" in answer or answer.get("ok") is False)
        return _reader(Refused if self._can_refuse and is_refusal else self._result)([answer])[0]


_codec = cache(_Codec)

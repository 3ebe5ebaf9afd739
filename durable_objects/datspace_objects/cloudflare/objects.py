"""The classes that Cloudflare runs. The stored data belongs to their names, so those are fixed."""

from collections.abc import Callable
from inspect import iscoroutinefunction
from typing import Any, ClassVar, TypeVar

from workers import DurableObject

from datspace_contract.backup.api import TablesApi
from datspace_contract.budget import BudgetApi
from datspace_contract.content.site import Site
from datspace_contract.core.remote import methods, serve
from datspace_contract.ledger.api import LedgerApi
from datspace_contract.ledger.watchers import WatchersApi
from datspace_contract.studio.api import OnAirApi
from datspace_objects.budget import counters
from datspace_objects.cloudflare.adapters import (
    BindingMailer,
    EnvSettings,
    StorageAlarm,
    StorageSql,
    SystemClock,
)
from datspace_objects.cloudflare.bucket import Bucket
from datspace_objects.cloudflare.outside import FetchHttp, WebCryptoSigner
from datspace_objects.cloudflare.sockets import (
    HibernatingSockets,
    Host,
    finish_closing,
    refuse_message,
)
from datspace_objects.cloudflare.stubs import remote
from datspace_objects.inbox import inbox
from datspace_objects.ledger import log
from datspace_objects.on_air import broadcast
from datspace_objects.ports import RunJob
from datspace_objects.watchers import feed as watchers

C = TypeVar("C", bound=type)


def _serves(*apis: type) -> Callable[[C], C]:
    """Gives the class an RPC method for each of the Protocols', which runs it on `_target`."""

    def forward(api: type, name: str) -> Callable[..., Any]:
        async def await_it(self: Any, *args: Any) -> Any:
            return await serve(api, self._target, name, args)

        if iscoroutinefunction(getattr(api, name)):
            return await_it
        return lambda self, *args: serve(api, self._target, name, args)

    def decorate(cls: C) -> C:
        for api in apis:
            for name in methods(api):
                setattr(cls, name, forward(api, name))
        return cls

    return decorate


@_serves(LedgerApi, TablesApi)
class Ledger(DurableObject):
    # Set by the Worker's entry, as the Budget's jobs are.
    site: ClassVar[Callable[[], Site]]

    def __init__(self, ctx: Any, env: Any) -> None:
        super().__init__(ctx, env)
        storage = ctx._ctx.storage
        around = log.Surroundings(
            settings=EnvSettings(env._env),
            watchers=remote("watchers"),
            blobs=Bucket(),
            signer=WebCryptoSigner(),
            http=FetchHttp(),
            site=Ledger.site,
        )
        self._target = log.Ledger(StorageSql(storage), SystemClock(), StorageAlarm(storage), around)

    async def on_alarm(self) -> None:
        await self._target.on_alarm()


@_serves(*inbox.APIS)
class Inbox(DurableObject):
    def __init__(self, ctx: Any, env: Any) -> None:
        super().__init__(ctx, env)
        storage = ctx._ctx.storage
        self._target = inbox.Inbox(
            StorageSql(storage),
            SystemClock(),
            StorageAlarm(storage),
            BindingMailer(env._env),
            EnvSettings(env._env),
        )

    async def on_alarm(self) -> None:
        await self._target.on_alarm()


@_serves(BudgetApi, TablesApi)
class Budget(DurableObject):
    # Set by the Worker's entry, which every isolate imports.
    run_job: ClassVar[RunJob]

    def __init__(self, ctx: Any, env: Any) -> None:
        super().__init__(ctx, env)
        storage = ctx._ctx.storage
        self._target = counters.Budget(
            StorageSql(storage), SystemClock(), StorageAlarm(storage), Budget.run_job
        )

    async def on_alarm(self) -> None:
        await self._target.on_alarm()


class _Listened:
    """The handlers of an object that holds WebSockets."""

    _target: Host

    def _start(self, state: Any, build: Callable[..., Host]) -> None:
        self._sockets, storage = HibernatingSockets(state), state.storage
        self._target = build(
            StorageSql(storage),
            SystemClock(),
            StorageAlarm(storage),
            self._sockets,
            remote("ledger"),
        )

    async def on_fetch(self, request: Any) -> Any:
        return await self._sockets.accept(self._target, request.url)

    async def on_webSocketMessage(self, socket: Any, *message: Any) -> None:
        refuse_message(socket)

    async def on_webSocketClose(self, socket: Any, *details: Any) -> None:
        finish_closing(socket)

    async def on_webSocketError(self, socket: Any, *details: Any) -> None:
        finish_closing(socket)

    async def on_alarm(self) -> None:
        await self._target.on_alarm()


@_serves(OnAirApi, TablesApi)
class OnAir(_Listened, DurableObject):
    def __init__(self, ctx: Any, env: Any) -> None:
        super().__init__(ctx, env)
        self._start(ctx._ctx, broadcast.OnAir)


@_serves(WatchersApi)
class Watchers(_Listened, DurableObject):
    def __init__(self, ctx: Any, env: Any) -> None:
        super().__init__(ctx, env)
        self._start(ctx._ctx, watchers.Watchers)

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
    finish_closing,
    refuse_message,
)
from datspace_objects.cloudflare.stubs import remote
from datspace_objects.inbox import inbox
from datspace_objects.ledger import log
from datspace_objects.on_air import broadcast
from datspace_objects.ports import RunJob
from datspace_objects.watchers import feed

C = TypeVar("C", bound=type)
_Ports = tuple[StorageSql, SystemClock, StorageAlarm]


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


class _Object(DurableObject):
    """Builds `_target`, which has the logic, on the object's own storage."""

    def __init__(self, ctx: Any, env: Any) -> None:
        super().__init__(ctx, env)
        state = ctx._ctx
        ports = StorageSql(state.storage), SystemClock(), StorageAlarm(state.storage)
        self._target = self._build(state, ports)

    def _build(self, state: Any, ports: _Ports) -> Any:
        raise NotImplementedError

    async def on_alarm(self) -> None:
        await self._target.on_alarm()


@_serves(LedgerApi, TablesApi)
class Ledger(_Object):
    # Set by the Worker's entry, which every isolate imports.
    site: ClassVar[Callable[[], Site]]

    def _build(self, state: Any, ports: _Ports) -> log.Ledger:
        around = log.Surroundings(
            settings=EnvSettings(),
            watchers=remote("watchers"),
            blobs=Bucket(),
            signer=WebCryptoSigner(),
            http=FetchHttp(),
            site=Ledger.site,
        )
        return log.Ledger(*ports, around)


@_serves(*inbox.APIS)
class Inbox(_Object):
    def _build(self, state: Any, ports: _Ports) -> inbox.Inbox:
        return inbox.Inbox(*ports, BindingMailer(), EnvSettings())


@_serves(BudgetApi, TablesApi)
class Budget(_Object):
    # Set by the Worker's entry.
    run_job: ClassVar[RunJob]

    def _build(self, state: Any, ports: _Ports) -> counters.Budget:
        return counters.Budget(*ports, Budget.run_job)


class _WithSockets(_Object):
    _sockets: HibernatingSockets

    async def on_fetch(self, request: Any) -> Any:
        return await self._sockets.accept(self._target, request.url)

    async def on_webSocketMessage(self, socket: Any, *message: Any) -> None:
        refuse_message(socket)

    async def on_webSocketClose(self, socket: Any, *details: Any) -> None:
        finish_closing(socket)

    async def on_webSocketError(self, socket: Any, *details: Any) -> None:
        finish_closing(socket)


@_serves(OnAirApi, TablesApi)
class OnAir(_WithSockets):
    def _build(self, state: Any, ports: _Ports) -> broadcast.OnAir:
        self._sockets = HibernatingSockets(state)
        return broadcast.OnAir(*ports, self._sockets, remote("ledger"))


@_serves(WatchersApi)
class Watchers(_WithSockets):
    def _build(self, state: Any, ports: _Ports) -> feed.Watchers:
        self._sockets = HibernatingSockets(state)
        return feed.Watchers(*ports, self._sockets, remote("ledger"))

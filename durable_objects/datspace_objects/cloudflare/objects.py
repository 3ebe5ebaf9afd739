"""The classes that Cloudflare runs. The stored data belongs to their names, so those are fixed."""

from collections.abc import Callable
from inspect import iscoroutinefunction
from typing import Any, ClassVar, TypeVar

from workers import DurableObject

from datspace_contract.backup.api import TablesApi
from datspace_contract.budget import BudgetApi
from datspace_contract.content.site import Site
from datspace_contract.core.remote import methods, serve
from datspace_contract.core.sockets import PING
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
from datspace_objects.cloudflare.sockets import HibernatingSockets, close
from datspace_objects.cloudflare.stubs import remote
from datspace_objects.inbox import inbox
from datspace_objects.ledger import log
from datspace_objects.on_air import broadcast
from datspace_objects.ports import Ports, RunJob
from datspace_objects.watchers import feed

C = TypeVar("C", bound=type)
_POLICY_VIOLATION = 1008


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
    """Builds `_target`, an instance of the class that has the logic, on the runtime's ports."""

    _logic: ClassVar[type]

    def __init__(self, ctx: Any, env: Any) -> None:
        super().__init__(ctx, env)
        state = ctx._ctx
        self._sockets = HibernatingSockets(state)
        ports = Ports(
            sql=StorageSql(state.storage),
            clock=SystemClock(),
            alarm=StorageAlarm(state.storage),
            sockets=self._sockets,
            settings=EnvSettings(),
            mailer=BindingMailer(),
            blobs=Bucket(),
            signer=WebCryptoSigner(),
            http=FetchHttp(),
            ledger=remote("ledger"),
            watchers=remote("watchers"),
            run_job=Budget.run_job,
            site=Ledger.site,
        )
        self._target = self._logic(ports)

    async def on_alarm(self) -> None:
        await self._target.on_alarm()


class _WithSockets(_Object):
    """Under the entry's flag, each handler's name needs the prefix `on_`."""

    async def on_fetch(self, request: Any) -> Any:
        return await self._sockets.accept(self._target.admit, request.url)

    async def on_webSocketMessage(self, socket: Any, *message: Any) -> None:
        close(socket, _POLICY_VIOLATION, f"This socket only sends. It takes nothing but {PING}.")

    async def on_webSocketClose(self, socket: Any, *details: Any) -> None:
        close(socket)

    on_webSocketError = on_webSocketClose


@_serves(LedgerApi, TablesApi)
class Ledger(_Object):
    _logic = log.Ledger
    # Set by the Worker's entry, which every isolate imports.
    site: ClassVar[Callable[[], Site]]


@_serves(*inbox.APIS)
class Inbox(_Object):
    _logic = inbox.Inbox


@_serves(BudgetApi, TablesApi)
class Budget(_Object):
    _logic = counters.Budget
    # Set by the Worker's entry.
    run_job: ClassVar[RunJob]


@_serves(OnAirApi, TablesApi)
class OnAir(_WithSockets):
    _logic = broadcast.OnAir


@_serves(WatchersApi)
class Watchers(_WithSockets):
    _logic = feed.Watchers

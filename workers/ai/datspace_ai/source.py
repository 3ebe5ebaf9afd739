"""What a tool reads and does in the Worker: the catalog, the Ledger and the Inbox."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime

from datspace_ai.calls.recorder import Recorder
from datspace_ai.features.inbox.sending import Messenger
from datspace_ai.features.ledger.citations import Publications
from datspace_ai.features.studio.broadcast import AgentPlayer, Broadcast
from datspace_ai.ports import Clock, Settings
from datspace_ai.web.http import Caller
from datspace_contract.content.catalog import Catalog
from datspace_contract.content.entry import Listing
from datspace_contract.core.errors import Problem
from datspace_contract.inbox.tools import Erased, Exchange, Keyed, Message, Sent
from datspace_contract.ledger.events import Event
from datspace_contract.ledger.tools import Events, LedgerQuery
from datspace_contract.registry.network import Network
from datspace_contract.registry.outside import Fetch, Secrets


@dataclass
class LiveSources:
    network: Network
    recorder: Recorder
    messenger: Messenger
    clock: Clock
    publications: Publications
    broadcast: Broadcast
    settings: Settings
    fetch: Fetch

    def of(self, caller: Caller, holder: str = "") -> "LiveSource":
        return LiveSource(self, caller, holder)


@dataclass(slots=True)
class LiveSource:
    """The `Source` of one call."""

    _sources: LiveSources
    _caller: Caller
    # The id of the call's authority, if it has one.
    _holder: str = ""
    _declared: Sequence[str] = ()

    @property
    def catalog(self) -> Catalog:
        return self._sources.network.catalog

    @property
    def origin(self) -> str:
        request = self._caller.request
        return self._sources.network.hosts.agents_origin(request.host, request.origin)

    @property
    def today(self) -> date:
        return datetime.fromtimestamp(self._sources.clock.now(), UTC).date()

    @property
    def studio(self) -> AgentPlayer:
        assert self._holder, "only a call with an authority plays the studio"
        return AgentPlayer(self._sources.broadcast, self._holder, self.origin)

    @property
    def secrets(self) -> Secrets:
        return Secrets(self._sources.settings.get, self._declared)

    @property
    def fetch(self) -> Fetch:
        return self._sources.fetch

    def holding(self, secrets: Sequence[str]) -> "LiveSource":
        return replace(self, _declared=secrets)

    async def events(self, query: LedgerQuery) -> Events:
        found = await self._sources.recorder.recent(query.limit + 1, query.before, query.type)
        events = found[: query.limit]
        following = events[-1]["seq"] if len(found) > query.limit else None
        return Events.model_validate({"events": events, "nextBefore": following})

    async def publication(self, entry: Listing) -> Event | None:
        try:
            return await self._sources.publications.of(entry)
        except Problem:
            return None

    async def transmit(self, message: Message) -> Sent:
        return await self._sources.messenger.transmit(message, self._caller)

    async def exchange(self, keyed: Keyed) -> Exchange:
        return await self._sources.messenger.exchange(keyed)

    async def erase(self, keyed: Keyed) -> Erased:
        return await self._sources.messenger.erase(keyed)

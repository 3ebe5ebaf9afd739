"""The Worker's side of the studio: its calls to OnAir, and their refusals."""

from dataclasses import dataclass
from typing import Any

from datspace_contract.core.errors import Problem, unavailable
from datspace_contract.core.remote import Refused, Remote, plain
from datspace_contract.registry.network import Network
from datspace_contract.studio.api import OnAirApi, StudioState
from datspace_contract.studio.edits import Edit
from datspace_contract.studio.tools import Edits, Return, Studio, Switch, WantedPatch


@dataclass
class Broadcast:
    network: Network
    _object: Remote[OnAirApi]

    @property
    def is_possible(self) -> bool:
        return "studio" in self.network.site.bands

    @property
    def on_air(self) -> Remote[OnAirApi]:
        if self.is_possible:
            return self._object
        fix = "The owner must add studio to bands, in site.toml."
        raise unavailable("This network's studio cannot go on air.", fix)


def accepted(answer: StudioState | Refused) -> StudioState:
    if isinstance(answer, StudioState):
        return answer
    message, fix = answer.message or answer.reason, answer.fix or "Try again."
    if answer.reason == "too_fast":
        raise Problem("rate_limited", message, fix, headers={"retry-after": "1"})
    if answer.reason == "unknown":
        raise Problem("not_found", message, fix)
    raise Problem("invalid_input", message, fix, status=400 if answer.reason == "invalid" else 409)


def as_sent(edits: list[Edit]) -> list[dict[str, Any]]:
    return [edit.model_dump(mode="json") for edit in edits]


@dataclass(frozen=True)
class AgentPlayer:
    """The `Player` of one tool call."""

    _broadcast: Broadcast
    _by: str
    _origin: str

    async def read(self, wanted: WantedPatch) -> Studio:
        state = accepted(await self._broadcast.on_air.call(OnAirApi.desk, wanted.revision))
        return self._shown(state, plain(state.history))

    async def edit(self, given: Edits) -> Studio:
        on_air, edits = self._broadcast.on_air, as_sent(given.edits)
        return self._shown(accepted(await on_air.call(OnAirApi.edit, self._by, edits, given.base)))

    async def revert(self, given: Return) -> Studio:
        going = self._broadcast.on_air.call(OnAirApi.revert, self._by, given.revision, given.say)
        return self._shown(accepted(await going))

    async def switch(self, given: Switch) -> Studio:
        on_air = self._broadcast.on_air
        if given.on:
            edits = [{"op": "set", "say": given.say}]
            return self._shown(accepted(await on_air.call(OnAirApi.go_on_air, self._by, edits)))
        return self._shown(accepted(await on_air.call(OnAirApi.go_off_air, self._by)))

    def _shown(self, state: StudioState, history: list[dict[str, Any]] | None = None) -> Studio:
        return Studio(
            revision=state.revision,
            patch=state.patch,
            live=state.live,
            listeners=state.listeners,
            url=f"{self._origin}/studio",
            bar=state.bar,
            landsAt=state.landsAt,
            history=history,
        )

"""The studio's routes: the listeners', and those of the owner's tab. The tools have their own."""

import json
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Annotated

from pydantic import Field

from datspace_ai.features.studio.broadcast import Broadcast, accepted, as_sent
from datspace_ai.ports import Clock, Sockets
from datspace_ai.web.http import JSON, Json, Reply, Request, json_reply, text_reply
from datspace_ai.web.sessions import Sessions
from datspace_ai.web.upgrades import is_handshake, join, offering
from datspace_contract.core.errors import Problem
from datspace_contract.core.model import Model
from datspace_contract.core.remote import Refused, plain
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.routes import Route
from datspace_contract.studio.api import AIR_PATH, TAB_PREFIX, OnAirApi, StudioState
from datspace_contract.studio.edits import MAX_EDITS, Edit
from datspace_contract.studio.tools import STUDIO_TOOLS, Number

_STATE_SECONDS, _LAMP_SECONDS = 1, 10


class FromTab(Model):
    tab: Annotated[str, Field(pattern=f"^{TAB_PREFIX}[0-9a-f]{{16}}$")]
    edits: Annotated[list[Edit], Field(max_length=MAX_EDITS)] = []
    revision: Number = 0
    take_over: bool = False
    base: Number | None = None


@dataclass
class Recent:
    """The public state. An isolate keeps it a moment, so that a crowd that polls is one reader."""

    broadcast: Broadcast
    clock: Clock
    _text: str = ""
    _read_at: float = 0

    async def state(self, seconds: float) -> str:
        if not 0 <= (now := self.clock.now()) - self._read_at < seconds:
            self._text, self._read_at = await self.broadcast.on_air.call(OnAirApi.state), now
        return self._text


class Time(Model):
    now: int = Field(description="Milliseconds since 1970.")


def get_time(clock: Clock) -> Time:
    return Time(now=round(clock.now() * 1000))


async def air(request: Request, recent: Recent, sockets: Sockets) -> Reply:
    """The broadcast's state. As a WebSocket: that, and then each change."""
    if not recent.broadcast.is_possible:
        return json_reply({"type": "state", "live": False, "cues": [], "said": []})
    if is_handshake(request):
        return await join(sockets, "onair", request)
    return offering(text_reply(await recent.state(_STATE_SECONDS), JSON), AIR_PATH)


async def lamp(recent: Recent) -> Reply:
    """Whether the studio is live, for the band menu."""
    is_live = False
    with suppress(Problem):
        is_live = json.loads(await recent.state(_LAMP_SECONDS))["live"]
    return json_reply({"live": is_live}, max_age=_LAMP_SECONDS)


async def owners_view(request: Request, sessions: Sessions, broadcast: Broadcast) -> Json:
    """For the studio's page: whether this browser is the owner's, and then what the owner sees."""
    if not (broadcast.is_possible and await sessions.of(request)):
        return {"canAir": broadcast.is_possible}
    return {"canAir": True, **_shown(await broadcast.on_air.call(OnAirApi.desk))}


async def on_air(wanted: FromTab, broadcast: Broadcast) -> Json:
    """Puts this tab on air."""
    given = wanted.tab, as_sent(wanted.edits), wanted.take_over, wanted.base
    return await _shown_or_stale(await broadcast.on_air.call(OnAirApi.go_on_air, *given), broadcast)


async def off_air(wanted: FromTab, broadcast: Broadcast) -> Json:
    """Ends the broadcast."""
    return _shown(await broadcast.on_air.call(OnAirApi.go_off_air, wanted.tab))


async def edit(wanted: FromTab, broadcast: Broadcast) -> Json:
    """Airs this tab's edits."""
    given = wanted.tab, as_sent(wanted.edits), wanted.base
    return await _shown_or_stale(await broadcast.on_air.call(OnAirApi.edit, *given), broadcast)


async def revert(wanted: FromTab, broadcast: Broadcast) -> Json:
    """Goes back to a revision."""
    return _shown(await broadcast.on_air.call(OnAirApi.revert, wanted.tab, wanted.revision))


def _shown(answer: StudioState | Refused) -> Json:
    return {"desk": plain(accepted(answer))}


async def _shown_or_stale(answer: StudioState | Refused, broadcast: Broadcast) -> Json:
    """A tab that was behind gets the newest revision, on which it can try again at once."""
    if isinstance(answer, Refused) and answer.reason == "stale":
        return {"stale": True, **_shown(await broadcast.on_air.call(OnAirApi.desk))}
    return _shown(answer)


_from_tab = partial(Route, "POST", input=FromTab, access="session")
extension = Extension(
    tools=STUDIO_TOOLS,
    routes=[
        # Listeners count bars by it.
        Route("GET", "/api/time", get_time, output=Time, summary="The server's clock."),
        Route("GET", AIR_PATH, air),
        Route("GET", "/studio/live", lamp),
        Route("GET", "/studio/desk", owners_view, page=True),
        _from_tab("/console/studio/on", on_air, action="on air"),
        _from_tab("/console/studio/off", off_air, action="off air"),
        # The revisions are their record.
        _from_tab("/console/studio/edits", edit, action=False),
        _from_tab("/console/studio/revert", revert, action=False),
    ],
)

"""The tools that play the studio. Only a token with the scope `studio` sees them."""

from typing import Annotated, Any, Protocol

from pydantic import Field

from datspace_contract.core.model import MAX_SAFE_INTEGER, Model, Whole
from datspace_contract.registry.tool import Tool
from datspace_contract.studio.api import KEPT_REVISIONS, MAX_CHANGES_A_SECOND
from datspace_contract.studio.edits import MAX_EDITS, Edit, Line
from datspace_contract.studio.patch import describe_fields, describe_voices

SCOPE = "studio"
Number = Annotated[int, Field(ge=0, le=MAX_SAFE_INTEGER, strict=True), Whole]


class WantedPatch(Model):
    revision: Number | None = Field(None, description="An earlier one, in place of the newest.")


class Edits(Model):
    edits: Annotated[list[Edit], Field(min_length=1, max_length=MAX_EDITS)]
    base: Number | None = Field(None, description="Refuse unless this is the newest revision.")


class Return(Model):
    revision: Number
    say: Line = Field("", description="A line that listeners see.")


class Switch(Model):
    on: bool = Field(strict=True)
    say: Line = Field("", description="A line that listeners see, when going on air.")


class Studio(Model):
    revision: int
    patch: dict[str, Any] = Field(description="Fields at their defaults are left out.")
    live: bool
    listeners: int
    url: str = Field(description="Where to listen.")
    bar: int | None = Field(None, description="The bar on which it lands, if it was aired.")
    landsAt: str | None = None
    history: list[dict[str, Any]] | None = Field(None, description="Newest first.")


class Player(Protocol):
    """The studio, in the name of one caller."""

    async def read(self, wanted: WantedPatch) -> Studio: ...

    async def edit(self, given: Edits) -> Studio: ...

    async def revert(self, given: Return) -> Studio: ...

    async def switch(self, given: Switch) -> Studio: ...


def _manual() -> str:
    return f"{describe_fields()}\nVoices. {describe_voices()}"


GET_PATCH = Tool(
    name="get_patch",
    description="Returns the studio's patch, whether it is on air, how many listen, and the "
    "latest revisions. Read it before you edit.",
    input=WantedPatch,
    output=Studio,
    run=lambda source, given: source.studio.read(given),
    path="/api/studio/patch",
    scope=SCOPE,
)
EDIT_PATCH = Tool(
    name="edit_patch",
    description="Applies a list of edits to the studio's patch, all or none, as one revision. On "
    "air it lands on a coming bar, the same for every listener; off air nobody hears it. At most "
    f"{MAX_CHANGES_A_SECOND} a second. A patch loops by itself, so change a little every few "
    "bars. Loops of unlike lengths drift against each other. For example: "
    '{"edits": [{"op": "add", "track": "harp", "values": {"voice": "pluck", "loop": 12, '
    '"euclid": {"hits": 5, "notes": [0, 4, 2]}, "length": 6}, "say": "A harp comes in."}, '
    '{"op": "set", "track": "kick", "values": {"steps": [{"at": 0}, {"at": 10}]}}, '
    '{"op": "set", "values": {"tempo": 96}}]}',
    manual=_manual,
    input=Edits,
    output=Studio,
    run=lambda source, given: source.studio.edit(given),
    path="/api/studio/edits",
    method="POST",
    scope=SCOPE,
)
REVERT_PATCH = Tool(
    name="revert_patch",
    description=f"Goes back to one of the last {KEPT_REVISIONS:,} revisions, as a new revision. "
    "0 is the default patch.",
    input=Return,
    output=Studio,
    run=lambda source, given: source.studio.revert(given),
    path="/api/studio/revert",
    method="POST",
    scope=SCOPE,
)
SET_ON_AIR = Tool(
    name="set_on_air",
    description="Puts the studio on air with the newest patch, or takes it off. Both enter the "
    "public ledger. Off air, visitors can still play the last patch that was aired.",
    input=Switch,
    output=Studio,
    run=lambda source, given: source.studio.switch(given),
    path="/api/studio/air",
    method="POST",
    scope=SCOPE,
)
STUDIO_TOOLS: list[Tool[Any, Any]] = [GET_PATCH, EDIT_PATCH, REVERT_PATCH, SET_ON_AIR]

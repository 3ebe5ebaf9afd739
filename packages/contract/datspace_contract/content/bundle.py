"""What the Worker reads at import. It does not grow with the entries, which are in the catalog."""

from typing import Annotated, Any, Literal

from pydantic import Field

from datspace_contract.content.site import Site
from datspace_contract.content.work import Station
from datspace_contract.core.model import Model
from datspace_contract.cv.profile import Profile
from datspace_contract.registry.routes import SEARCH_PATH


class Clock(Model):
    genesis: Literal["1973-01-01T00:00:00Z"] = "1973-01-01T00:00:00Z"
    bpm: Annotated[float, Field(gt=0, allow_inf_nan=False)] = 120
    beatsPerBar: Annotated[int, Field(gt=0)] = 4


class Bundle(Model):
    site: Site
    profile: Profile
    # Its dates in ISO 8601, by how they are written. Only the build can read them.
    cv_dates: dict[str, str] = {}
    clock: Clock
    # The dial, in ascending frequency.
    stations: list[Station]
    # The fm band's bank, which `datspace_fm` reads.
    questions: dict[str, Any] | None = None
    # The modules in the project's `extensions/`.
    extensions: list[str] = []
    # Where pages link to the search page.
    search_path: str = SEARCH_PATH

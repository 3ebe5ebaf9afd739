"""The tool that reads the CV."""

from typing import Literal

from pydantic import Field

from datspace_contract.core.model import Model
from datspace_contract.cv.profile import PDF_PATH, Profile
from datspace_contract.cv.sections import SECTIONS
from datspace_contract.registry.tool import Source, Tool

_NAMES = ("basics", "availability", *(name for name in Profile.model_fields if name in SECTIONS))
# The terms whose absence a reader might take for a no.
_TERMS = ("openTo", "from", "remote", "rate", "rightToWork")


class ProfileQuery(Model):
    sections: list[Literal[_NAMES]] | None = Field(  # type: ignore[valid-type]
        default=None, max_length=len(_NAMES), description="Only these, with basics and contact."
    )


def _get_profile(source: Source, query: ProfileQuery) -> Profile:
    profile = source.catalog.bundle.profile
    asked = [name for name in _NAMES if name in (query.sections or _NAMES)]
    data = profile.plain()
    if query.sections:
        data = {name: part for name, part in data.items() if name in ("basics", "contact", *asked)}
    absent = [name for name in asked if not data.get(name)]
    if "availability" in asked:
        terms = data.get("availability", {})
        absent += [f"availability.{term}" for term in _TERMS if term not in terms]
    if not profile.basics.location:
        absent.append("basics.location")
    if not profile.contact.email:
        absent.append("contact.email")
    return Profile.model_validate(data | {"notStated": absent, "pdf": source.origin + PDF_PATH})


GET_PROFILE = Tool(
    name="get_profile",
    title="Get profile",
    description=(
        "Returns the owner's CV as JSON Resume, with contact and availability (start, remote, "
        "rate, right to work). notStated names what it omits."
    ),
    input=ProfileQuery,
    output=Profile,
    run=_get_profile,
    path="/api/profile",
    command="profile",
    cacheable=True,
    memoised=True,
)

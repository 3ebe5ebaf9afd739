"""`GET /api/time`: the network's clock, by which listeners count bars."""

from pydantic import Field

from datspace_ai.ports import Clock
from datspace_contract.core.model import Model
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.routes import Route


class Time(Model):
    now: int = Field(description="Milliseconds since 1970.")


def get_time(clock: Clock) -> Time:
    return Time(now=round(clock.now() * 1000))


extension = Extension(
    routes=[Route("GET", "/api/time", get_time, output=Time, summary="The server's clock.")]
)

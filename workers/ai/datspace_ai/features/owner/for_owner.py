"""The console's own screens. The Worker imports this when it is first used."""

from datspace_ai.features.owner import health, sessions, sign_in, trail
from datspace_contract.registry.extension import joined

extension = joined(sign_in.extension, health.extension, trail.extension, sessions.extension)

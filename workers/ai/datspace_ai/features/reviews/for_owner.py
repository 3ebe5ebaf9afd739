"""Reviews. The Worker imports this when it is first used."""

from datspace_ai.features.reviews import routes, screens
from datspace_contract.registry.extension import joined

extension = joined(routes.extension, screens.extension)

"""Export, restore and the backups. The Worker imports this when it is first used."""

from datspace_ai.features.backup import actions, routes, screen
from datspace_contract.registry.extension import joined

extension = joined(routes.extension, actions.extension, screen.extension)

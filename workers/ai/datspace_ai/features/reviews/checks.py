"""The line of Health about Workers AI."""

from dataclasses import dataclass

from datspace_ai.ports import Models
from datspace_contract.owner.console import Finding


@dataclass
class ModelsCheck:
    models: Models

    async def findings(self) -> list[Finding]:
        if self.models.is_bound:
            return [Finding("Workers AI", "ok", "It is bound. No model is run to try it.")]
        detail = "No review can be made, and fm draws its decisions by chance."
        fix = 'Add ai = { binding = "AI" } to wrangler.toml.'
        return [Finding("Workers AI", "off", detail, fix)]

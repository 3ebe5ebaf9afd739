"""The owner's side of tokens and receipts. The Worker imports this when it is first used."""

from datspace_ai.features.receipts import invocations, receipt_screen, token_screens, tokens
from datspace_contract.registry.extension import joined

extension = joined(
    tokens.extension, token_screens.extension, invocations.extension, receipt_screen.extension
)

"""The owner's side of tokens and receipts. The Worker imports this when it is first used."""

from datspace_ai.features.receipts import invocations, links, receipt_screen, tokens
from datspace_ai.features.receipts.checks import ReceiptsCheck
from datspace_contract.registry.extension import Extension, joined

extension = joined(
    *(module.extension for module in (tokens, invocations, receipt_screen, links)),
    Extension(checks={"Receipts": ReceiptsCheck}),
)

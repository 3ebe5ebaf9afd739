"""The owner's side of the inbox. The Worker imports this when it is first used."""

from datspace_ai.features.inbox import checks, conversations, messages, rules
from datspace_contract.registry.extension import joined

extension = joined(messages.extension, conversations.extension, rules.extension, checks.extension)

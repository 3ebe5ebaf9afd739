"""The owner's side of the inbox. The Worker imports this when it is first used."""

from datspace_ai.features.inbox import conversations, messages, rules, screens
from datspace_contract.registry.extension import joined

extension = joined(messages.extension, conversations.extension, rules.extension, screens.extension)

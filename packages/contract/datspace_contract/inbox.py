"""The limits on messages to the owner."""

DAY_MS = 86_400_000
# Messages from one sender in any 24 hours, and from everyone in one UTC day.
SENDER_LIMIT = 3
DAILY_LIMIT = 30
# How long an identical message over MCP is taken for a retry.
MCP_REPEAT_MS = 600_000

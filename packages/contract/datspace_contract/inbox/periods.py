"""The spans of time over which messages are counted. The numbers are in site.toml."""

DAY_MS = 86_400_000
# How long an identical message over MCP is taken for a retry.
MCP_REPEAT_MS = 600_000

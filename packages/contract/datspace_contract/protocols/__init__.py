"""How an agent finds and calls a network: MCP, OpenAPI and the discovery documents."""

"""The tools as JSON routes and over MCP, and the documents that lead an agent to them."""

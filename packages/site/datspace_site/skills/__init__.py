"""Resolves the graph of skills against the content. The contract's `skills` reads the result."""

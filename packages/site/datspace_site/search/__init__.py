"""Writes the search index. The contract's `search` reads it."""

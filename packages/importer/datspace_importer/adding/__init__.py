"""Adds a source to what the project has, from its owner and from other sources."""

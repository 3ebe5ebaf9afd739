"""Holds the project against the old site's built output."""

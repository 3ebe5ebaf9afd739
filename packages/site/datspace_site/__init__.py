"""Turns `content/` into a content bundle and static pages."""

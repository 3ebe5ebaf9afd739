"""The Worker behind the static pages."""

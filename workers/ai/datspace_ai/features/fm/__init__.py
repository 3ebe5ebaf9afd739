"""The fm band's one route."""

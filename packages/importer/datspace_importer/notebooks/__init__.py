"""Jupyter notebooks, which become Markdown with their saved outputs. Nothing is run."""

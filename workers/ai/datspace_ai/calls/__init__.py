"""A tool call, whatever its surface. Start at `pipeline.py`."""

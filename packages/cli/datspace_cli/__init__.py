"""The `datspace` command and the Python client."""

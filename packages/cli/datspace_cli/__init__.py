"""The `datspace` command and the Python client. These four names are the public surface."""

from datspace_cli.client.client import Client
from datspace_cli.failure import ApiError, Failure, Unreachable

__all__ = ["ApiError", "Client", "Failure", "Unreachable"]

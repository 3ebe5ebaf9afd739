"""What a project's `extensions/*.py` may import. These names are the public surface.

Each file sets `extension = Extension(tools=[...], routes=[...], kinds=[...])`.
"""

from datspace_ai.web.http import Reply, Request
from datspace_contract.content.catalog import Catalog
from datspace_contract.content.entry import Entry, Kind
from datspace_contract.core.errors import Problem
from datspace_contract.core.model import Model
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.outside import Fetch, Secrets
from datspace_contract.registry.routes import Route
from datspace_contract.registry.tool import Source, Tool

__all__ = [
    "Catalog",
    "Entry",
    "Extension",
    "Fetch",
    "Kind",
    "Model",
    "Problem",
    "Reply",
    "Request",
    "Route",
    "Secrets",
    "Source",
    "Tool",
]

"""The built-in features. Each module here has an `extension`, as an owner's file has."""

from datspace_ai.features.agents import discovery, json_api, mcp
from datspace_ai.features.fm import decide
from datspace_ai.features.inbox import rules_check
from datspace_ai.features.ledger import citations, tiles
from datspace_ai.features.ledger import routes as ledger
from datspace_ai.features.receipts import routes as receipts
from datspace_ai.features.studio import routes as studio
from datspace_contract.content.page import PAGE
from datspace_contract.content.post import POST
from datspace_contract.content.work import WORK
from datspace_contract.cv.profile import CV
from datspace_contract.owner.console import (
    CONSENT_PATH,
    ISSUER_METADATA_PATH,
    OWNERS_MCP_PATH,
    RESOURCE_METADATA_PATH,
)
from datspace_contract.registry.extension import Deferred, Extension
from datspace_contract.registry.routes import CONTACT_PATH, SPARE_SEARCH_PATH
from datspace_contract.tools import TOOLS

_OWNERS_PATHS = ("/admin/", "/console")
# The console's menu is in this order.
_OWNERS_MODULES = (
    *("ledger.deploys", "witness.for_owner", "backup.for_owner"),
    *("inbox.messages", "inbox.conversations", "inbox.drafts", "inbox.rules", "inbox.checks"),
    *("insights.visits", "insights.unanswered"),
    *("receipts.tokens", "receipts.invocations", "receipts.receipt_screen", "reviews.actions"),
    *("owner.health", "owner.trail", "owner.sessions", "assistants.connections"),
)


def _on_first_use(module: str, *paths: str) -> Deferred:
    """For what a visitor's call should not have to import: it is loaded under these paths."""
    return Deferred(f"datspace_ai.features.{module}", paths)


BUILT_IN: list[Extension | Deferred] = [
    Extension(tools=list(TOOLS.values()), kinds=[WORK, POST, PAGE, CV]),
    json_api.extension,
    mcp.extension,
    discovery.extension,
    tiles.extension,
    ledger.extension,
    citations.extension,
    rules_check.extension,
    receipts.extension,
    decide.extension,
    studio.extension,
    _on_first_use("inbox.contact", CONTACT_PATH),
    _on_first_use("search.page", SPARE_SEARCH_PATH),
    _on_first_use("witness.routes", "/ledger/witness/"),
    _on_first_use("reviews.public_scores", "/api/scores"),
    *(_on_first_use(module, *_OWNERS_PATHS) for module in _OWNERS_MODULES),
    _on_first_use("assistants.consent", CONSENT_PATH),
    _on_first_use("assistants.server", OWNERS_MCP_PATH),
    _on_first_use(
        "assistants.oauth", OWNERS_MCP_PATH, RESOURCE_METADATA_PATH, ISSUER_METADATA_PATH
    ),
]

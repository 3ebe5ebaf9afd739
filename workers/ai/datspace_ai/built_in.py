"""The built-in features. Each module here has an `extension`, as an owner's file has."""

from datspace_ai.features.agents import discovery, json_api, mcp
from datspace_ai.features.fm import decide
from datspace_ai.features.inbox import for_visitors as inbox
from datspace_ai.features.ledger import citations, tiles
from datspace_ai.features.ledger import routes as ledger
from datspace_ai.features.receipts import routes as receipts
from datspace_ai.features.receipts import sharing
from datspace_ai.features.studio import clock
from datspace_ai.features.studio import routes as studio
from datspace_contract.content.page import PAGE
from datspace_contract.content.post import POST
from datspace_contract.content.work import WORK
from datspace_contract.cv.profile import CV
from datspace_contract.registry.extension import Deferred, Extension
from datspace_contract.tools import TOOLS

_OWNERS_PATHS = ("/admin/", "/console")


def _on_first_use(module: str, *public_paths: str) -> Deferred:
    """For the owner's side, which no visitor's call should have to import."""
    return Deferred(f"datspace_ai.features.{module}", (*_OWNERS_PATHS, *public_paths))


BUILT_IN: list[Extension | Deferred] = [
    Extension(tools=list(TOOLS.values()), kinds=[WORK, POST, PAGE, CV]),
    json_api.extension,
    mcp.extension,
    discovery.extension,
    tiles.extension,
    ledger.extension,
    citations.extension,
    inbox.extension,
    receipts.extension,
    decide.extension,
    clock.extension,
    studio.extension,
    sharing.extension,
    _on_first_use("ledger.deploys"),
    _on_first_use("witness.routes", "/ledger/witness/"),
    _on_first_use("backup.for_owner"),
    # The console's menu is in this order.
    _on_first_use("inbox.for_owner"),
    _on_first_use("insights.for_owner"),
    _on_first_use("receipts.for_owner"),
    _on_first_use("reviews.for_owner", "/api/scores"),
    _on_first_use("owner.for_owner"),
]

"""The built-in tools: one file for each family, with its models beside it."""

from typing import Any

from datspace_contract.content.entry_tools import FETCH, LIST_ENTRIES
from datspace_contract.content.work_tools import GET_GRAPH, GET_WORK, LIST_STATIONS
from datspace_contract.cv.tools import GET_PROFILE
from datspace_contract.inbox.tools import ERASE_MESSAGE, GET_MESSAGE, TRANSMIT
from datspace_contract.ledger.tools import GET_LEDGER
from datspace_contract.registry.tool import Tool
from datspace_contract.search.tools import SEARCH
from datspace_contract.skills.tools import CHECK_SKILLS

_IN_ORDER: list[Tool[Any, Any]] = [
    LIST_STATIONS,
    GET_WORK,
    SEARCH,
    GET_GRAPH,
    GET_PROFILE,
    GET_LEDGER,
    TRANSMIT,
    FETCH,
    LIST_ENTRIES,
    CHECK_SKILLS,
    GET_MESSAGE,
    ERASE_MESSAGE,
]
TOOLS = {tool.name: tool for tool in _IN_ORDER}
# Those that every network has, whatever its release.
FIRST_TOOLS = list(TOOLS)[:7]

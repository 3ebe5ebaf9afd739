"""No table is left out of an export or a backup by oversight."""

import pytest

from datspace_ai.features.backup.parts import Parts
from datspace_ai.storage import store
from datspace_objects.budget import tables as budget
from datspace_objects.inbox import tables as inbox
from datspace_objects.ledger import tables as ledger
from datspace_objects.on_air import tables as on_air

STORES = {"Ledger": ledger, "Inbox": inbox, "Budget": budget, "OnAir": on_air, "D1": store}
# A search index is a virtual table, with shadows. Triggers fill it again in a restore.
ORDINARY = """
SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite%'
"""


@pytest.mark.parametrize("name", STORES)
def test_each_is_a_part_of_an_export_or_is_declared_not_to_be(network, name):
    cut = network.owner("GET", "/admin/export")["cut"]
    parts = network.app.services.get(Parts).every()
    assert set(parts) == set(cut)
    declared = STORES[name].MIGRATIONS.tables
    for table in declared.values():
        is_part = any(part.table is table for part in parts.values())
        assert is_part == table.exported, f"Export {table.name}, or give it exported=False."
    # One that plain SQL made would escape the check above.
    assert {found for (found,) in network.query(name, ORDINARY)} == {"meta", *declared}

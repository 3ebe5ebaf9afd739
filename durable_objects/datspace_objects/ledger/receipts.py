"""A receipt has one event, though the call and a later catch-up may both send it."""

import json

from datspace_objects.ledger.tables import HAS_RECEIPT
from datspace_objects.ports import Sql
from datspace_objects.storage.chain import Fact

# The + strips the column's affinity, with which SQLite would not use the index.
_KNOWN = f"""
SELECT wanted.value AS id FROM json_each(?) AS wanted WHERE EXISTS
(SELECT 1 FROM events WHERE {HAS_RECEIPT} AND data ->> 'receipt' = +wanted.value)
OR EXISTS (SELECT 1 FROM archived_receipts WHERE archived_receipts.id = wanted.value)
"""
_STARTING = f"""
SELECT data ->> 'receipt' AS id FROM events
WHERE {HAS_RECEIPT} AND data ->> 'receipt' >= ? AND data ->> 'receipt' < ?
UNION ALL SELECT id FROM archived_receipts WHERE id >= ? AND id < ? LIMIT ?
"""


def receipts_starting(sql: Sql, start: str, limit: int) -> list[str]:
    span = [start, f"{start}~"]
    return [row["id"] for row in sql.rows(_STARTING, [*span, *span, limit])]


def without_repeats(sql: Sql, facts: list[Fact]) -> list[Fact]:
    receipts = {data: json.loads(data).get("receipt") for _, data in facts if '"receipt"' in data}
    if not receipts:
        return facts
    known = {row["id"] for row in sql.rows(_KNOWN, [json.dumps([*receipts.values()])])}
    new = []
    for type, data in facts:
        receipt = receipts.get(data)
        if receipt not in known:
            new.append((type, data))
        if receipt:
            known.add(receipt)
    return new

"""The Python verifier against the shared vectors. tests/site/test_audit_twin.py has its twin."""

import asyncio

import pytest

from datspace_contract.verifier import Broken, Unreadable
from datspace_contract.verifier.audit import Trust, audit
from support.calls import check_signature
from support.forgery import Forgery
from support.tamperings import INTACT, UNREAD, VECTORS


def said_of(ledger, kept):
    async def fetch(path):
        status, body = ledger.reply(path)
        if status >= 500:
            raise Unreadable(path)
        return body if status == 200 else None

    try:
        asyncio.run(audit(fetch, check_signature, kept and Trust(**kept)))
    except Broken as broken:
        return [broken.kind, broken.seq, str(broken), broken.only_against_kept]
    except Unreadable:
        return UNREAD
    return INTACT


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector.name)
def test_a_new_and_a_returning_reader_are_told(vector):
    ledger, kept = vector.stage()
    assert said_of(ledger, None) == vector.expected(is_returning=False)
    assert said_of(ledger, kept) == vector.expected(is_returning=True)


def test_a_cut_is_not_hidden_by_events_that_cannot_be_read():
    ledger = Forgery(25)
    kept = ledger.trust()
    ledger.write(20)
    ledger.replies["/ledger.json"] = (503, "")
    kind, seq, _, only_against_kept = said_of(ledger, kept)
    assert (kind, seq, only_against_kept) == ("truncated", 21, False)

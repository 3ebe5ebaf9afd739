"""mypy checks a call to an object as it would a local one."""

import re
import subprocess
import sys

from support.network import ROOT

# Each line that must fail names its error.
PROGRAM = """\
from typing import assert_type

from datspace_contract.inbox.api import MessagesApi
from datspace_contract.budget import BudgetApi
from datspace_contract.ledger.api import LedgerApi
from datspace_contract.core.remote import Remote, Transport


class Unfinished(BudgetApi):
    pass


async def calls(transport: Transport, ledger: Remote[LedgerApi]) -> None:
    inbox: Remote[MessagesApi] = Remote(transport)
    assert_type(await inbox.within(1).call(MessagesApi.erase, id="1"), bool)
    await inbox.call(MessagesApi.erace, "1")  # call-overload attr-defined
    await inbox.call(MessagesApi.erase, 1)  # call-overload
    await inbox.call(MessagesApi.erase)  # call-overload
    await inbox.call(LedgerApi.version)  # call-overload
    print((await ledger.call(LedgerApi.checkpoint)).root)  # union-attr
    Unfinished()  # abstract
"""


def test_a_wrong_method_argument_or_object_and_an_unread_refusal_are_errors(tmp_path):
    (program := tmp_path / "calls.py").write_text(PROGRAM)
    # From the root, for the project's settings and the cache that `make lint` has filled.
    command = [sys.executable, "-m", "mypy", program]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout
    found = re.findall(r"calls\.py:(\d+): error: .*\[([a-z-]+)\]$", output, re.MULTILINE)
    lines = enumerate(PROGRAM.splitlines(), 1)
    wanted = [(str(n), code) for n, line in lines for code in line.partition("# ")[2].split()]
    assert found == wanted, output

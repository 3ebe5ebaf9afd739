"""`datspace witness add`: has two networks vouch for each other's ledger."""

from typing import Annotated

import typer

from datspace_cli.failure import Failure
from datspace_cli.options import Json, connect
from datspace_cli.output import report
from datspace_cli.project.project import Project
from datspace_contract.registry.lines import Line, Note
from datspace_contract.witness.models import WITNESS_PATH


def add(
    address: Annotated[str, typer.Argument(help="The other network's, such as https://ai.b.org.")],
    as_json: Json = False,
) -> None:
    """Write its two keys into site.toml. Its owner does the same with your address."""
    from datspace_cli.audit.trust import served_key
    from datspace_cli.project.pairing import pair

    project = Project.find()
    with connect(address if "://" in address else f"https://{address}") as other:
        if not (key := served_key(other, f"{WITNESS_PATH}/key")):
            raise Failure(f"{other.api} is no witness. Its Worker needs a deploy.")
        witness = {"key": key, "url": other.api + WITNESS_PATH}
        log = served_key(other)
    replaced = pair(project, witness, log)
    lines: list[Line] = [
        f"It will cosign your ledger as {witness['key']}",
        f"You will cosign {log}" if log else "Its own ledger is not signed.",
        *(Note(f"This took the place of {key}") for key in replaced),
        Note("Compare these keys with its owner, then deploy. They are in content/site.toml."),
    ]
    report({"witness": witness, "witnessed": log, "replaced": replaced}, lines, as_json)


COMMANDS = {"witness add": add}

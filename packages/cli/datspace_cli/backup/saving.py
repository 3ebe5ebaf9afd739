"""Saves an export or a backup to a file that only its owner can read."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import IO
from urllib.parse import quote

from datspace_ai.features.backup.actions import DOWNLOAD
from datspace_ai.features.backup.export import PAGE, PLAN
from datspace_cli.audit.trust import current_trust, recall, remember
from datspace_cli.client.actions import act
from datspace_cli.client.client import Client
from datspace_cli.failure import Failure, Unreachable
from datspace_cli.terminal import note, progress
from datspace_contract.backup.export_file import ExportWriter, Line, Plan, Position
from datspace_contract.ledger.events import timestamp
from datspace_contract.verifier import Broken
from datspace_site.atomic import replacing


def save(network: Client, path: Path) -> None:
    # Taken before the cut, so that every event it signs is in the file.
    try:
        trust, is_consistent = current_trust(network, recall(network.api)), True
    except (Broken, Failure):
        trust, is_consistent = current_trust(network, None), False
        note("This ledger could not be held to the checkpoint kept for it. Run datspace verify.")
    header = {"at": timestamp(), "api": network.api, **(asdict(trust) if trust else {})}
    plan, writer = act(network, PLAN), ExportWriter()
    with _writing(path) as file:
        file.write(writer.header(header | ({"network": plan.network} if plan.network else {})))
        file.writelines(map(writer.line, pages(network, plan)))
        file.write(writer.closing_line())
    if is_consistent:
        # So that an older export cannot be restored under this key by mistake.
        remember(network.api, trust)


def download(network: Client, id: str, path: Path) -> None:
    with _writing(path) as file, progress("Downloading") as advance:
        for chunk, size in network.download(DOWNLOAD.path.format(id=quote(id, ""))):
            file.write(chunk)
            advance(file.tell(), size)


def pages(network: Client, plan: Plan) -> Iterator[Line]:
    """The parts of the plan, as of its moment."""
    position, count = Position.start(plan), 0
    with progress("Reading rows") as advance:
        while position.ends:
            if position.end is None:
                position.cut_again(act(network, PLAN).cut)
            page = act(
                network, PAGE, part=position.part, after=position.after, through=position.end
            )
            if page.rows and (page.next or 0) <= position.after:
                raise Unreachable(f"The pages of {position.part} do not advance.")
            if line := position.advance(page):
                yield line
            advance(count := count + len(page.rows), None)


@contextmanager
def _writing(path: Path) -> Iterator[IO[bytes]]:
    """The file has no name until it is whole, so a kill leaves no hidden private messages."""
    with tempfile.TemporaryFile(dir=path.parent) as unnamed:
        yield unnamed
        unnamed.seek(0)
        with replacing(path) as draft, draft.open("wb") as file:
            shutil.copyfileobj(unnamed, file)
            file.flush()
            os.fsync(file.fileno())

"""`datspace console`, and the console's sessions and health from a terminal."""

import io
import sys

from datspace_cli.options import Json, OwnApi, connect_as_owner
from datspace_cli.terminal import note, one_line, say, say_json
from datspace_contract.owner.console import LINK_SECONDS


def console(api: OwnApi = None, as_json: Json = False) -> None:
    """Print a link, and its QR code, that signs one browser in to the console."""
    with connect_as_owner(api) as network:
        link = network.request("POST", "/admin/sessions/link")
    if as_json:
        return say_json(link)
    if sys.stderr.encoding.lower().startswith("utf"):
        note(_qr_code(link["url"]))
    note(f"Open it or scan it within {LINK_SECONDS // 60} minutes. It works once.")
    return say(one_line(link["url"]))


def _qr_code(text: str) -> str:
    import segno

    drawn = io.StringIO()
    segno.make_qr(text).terminal(drawn, compact=True)
    return drawn.getvalue()


COMMANDS = {"console": console}

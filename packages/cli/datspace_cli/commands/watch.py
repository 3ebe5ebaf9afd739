"""`datspace watch`: the Ledger as it grows. It reads the feed, so it adds no events."""

from typing import Annotated

import typer

from datspace_cli.options import Api, Json, connect
from datspace_cli.terminal import say_json
from datspace_cli.views import say_event


def watch(
    interval: Annotated[
        float, typer.Option(min=0.1, max=3600, help="Seconds between looks, with no WebSocket.")
    ] = 2,
    api: Api = None,
    as_json: Json = False,
) -> None:
    """Print the Ledger's events as they arrive, until Ctrl-C. With --json, one to a line."""
    # Here, so that no other command waits for the WebSocket library to load.
    from datspace_cli.client.feed import Follower

    with connect(api) as client:
        for event in Follower(client, interval).events():
            if as_json:
                say_json(event.model_dump(), indent=None)
            else:
                say_event(event)


COMMANDS = {"watch": watch}

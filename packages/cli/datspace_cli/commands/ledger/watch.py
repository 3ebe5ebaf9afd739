"""`datspace watch` follows the Ledger. `datspace hewitt` quotes the idea behind Durable Objects."""

from typing import Annotated

import typer

from datspace_cli.options import Api, Json, connect
from datspace_cli.output import report
from datspace_cli.terminal import say_as_it_comes, wrapped
from datspace_cli.views import event_line
from datspace_contract.registry.lines import Heading, Line, Paragraph

_CITATION = (
    'Carl Hewitt, Peter Bishop and Richard Steiger, "A Universal Modular ACTOR Formalism for '
    'Artificial Intelligence", IJCAI 1973.'
)
_OPENING = "An actor has an address and a state that only it can see. Given a message, it may:"
_RULES = (
    "send messages to other actors;",
    "create new actors;",
    "choose how it will behave when the next message comes.",
)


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
            say_as_it_comes(event.model_dump(), event_line(event), as_json)


def hewitt(api: Api = None, as_json: Json = False) -> None:
    """Print the three rules of the 1973 actor paper. Works offline."""
    rules = [f"{number}. {rule}" for number, rule in enumerate(_RULES, 1)]
    lines: list[Line] = [*map(Heading, wrapped(_CITATION).splitlines()), "", Paragraph(_OPENING)]
    lines += [f"  {rule}" for rule in rules]
    report({"citation": _CITATION, "text": "\n".join([_OPENING, *rules])}, lines, as_json)


COMMANDS = {"watch": watch, "hewitt": hewitt}

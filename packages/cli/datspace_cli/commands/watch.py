"""`datspace watch`: the Ledger as it grows. It reads the feed, so it adds no events."""

import time
from typing import Annotated

import typer

from datspace_cli.client import Client
from datspace_cli.failure import ApiError, Unreachable
from datspace_cli.options import Api, Json, connect
from datspace_cli.terminal import note, say_json
from datspace_cli.views import say_event
from datspace_contract.ledger import Event
from datspace_contract.proofs import Feed

_FIRST_SHOWN = 10
_LONGEST_WAIT = 60


def watch(
    interval: Annotated[float, typer.Option(min=0.1, max=3600, help="Seconds between looks.")] = 2,
    api: Api = None,
    as_json: Json = False,
) -> None:
    """Print the Ledger's events as they arrive, until Ctrl-C. With --json, one to a line."""
    with connect(api) as client:
        events = _page(client)[-_FIRST_SHOWN:]
        seen, wait = 0, interval
        while True:
            for event in events:
                if as_json:
                    say_json(event.model_dump(), indent=None)
                else:
                    say_event(event)
                seen = event.seq
            time.sleep(wait)
            try:
                events, wait = _since(client, seen), interval
            except (ApiError, Unreachable) as failure:
                if wait == interval:
                    note(f"{failure} Still trying.")
                events, wait = [], min(wait * 2, _LONGEST_WAIT + interval)


def _page(client: Client, before: int | None = None) -> list[Event]:
    """Oldest first."""
    reply = client.request("GET", "/ledger.json", params={"before": before})
    return sorted(client.typed(Feed, reply).events, key=lambda event: event.seq)


def _since(client: Client, seen: int) -> list[Event]:
    events = _page(client)
    if events and events[-1].seq < seen:
        note(f"The Ledger went back from event {seen} to {events[-1].seq}. Run datspace verify.")
        return events[-_FIRST_SHOWN:]
    while events and (first := events[0].seq) > seen + 1:
        older = [event for event in _page(client, first) if event.seq < first]
        if not older:
            break
        events = older + events
    return [event for event in events if event.seq > seen]

"""The real Worker, with an OnAir that logs each time that it starts."""

from datspace_ai.cloudflare.entry import on_fetch
from datspace_objects.cloudflare.objects import Budget, Inbox, Ledger, OnAir, Watchers
from datspace_objects.on_air import broadcast

__all__ = ["Budget", "Inbox", "Ledger", "OnAir", "Watchers", "on_fetch"]


class Logged(broadcast.OnAir):
    def __init__(self, *ports):
        super().__init__(*ports)
        print("OnAir starts")


OnAir._logic = Logged

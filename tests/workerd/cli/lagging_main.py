"""The ai Worker, with a Ledger that is slow to take up new code."""

import itertools

from datspace_ai.cloudflare.entry import on_fetch
from datspace_objects.cloudflare import objects
from datspace_objects.cloudflare.objects import Budget, Inbox, OnAir, Watchers

__all__ = ["Budget", "Inbox", "Ledger", "OnAir", "Watchers", "on_fetch"]
# Outside the object, which is dropped when idle.
_ASKED = itertools.count()


class Ledger(objects.Ledger):
    def version(self):
        return "0ld" if next(_ASKED) < 3 else super().version()

"""Finds the `publish` event of an entry as it is now."""

from dataclasses import dataclass, field

from datspace_contract.content.catalog import Catalog
from datspace_contract.content.entry import Listing
from datspace_contract.core.remote import Remote
from datspace_contract.ledger.api import LedgerApi
from datspace_contract.ledger.events import Event

# A reader is waiting, and the text does not depend on the Ledger.
_SECONDS = 3


@dataclass
class Publications:
    catalog: Catalog
    ledger: Remote[LedgerApi]
    # By name and hash. There is one at most for each entry, and an event never changes.
    _found: dict[tuple[str, str], Event] = field(default_factory=dict)

    async def of(self, entry: Listing) -> Event | None:
        """None until the deploy is recorded. Raises a 503 if the Ledger is down."""
        key = self.catalog.published_as(entry.kind, entry.slug), entry.hash
        if key not in self._found:
            event = await self.ledger.within(_SECONDS).call(LedgerApi.find_publish, *key)
            if event is None:
                return None
            self._found[key] = Event.model_validate(event)
        return self._found[key]

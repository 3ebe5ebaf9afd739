"""Holds the Ledger after an upload to what it was before, and to what this machine has kept."""

from dataclasses import dataclass

from datspace_cli.audit.trust import current_trust, opened, remember
from datspace_cli.backup.export_file import newest_event
from datspace_cli.client.client import Client
from datspace_cli.failure import Failure
from datspace_cli.terminal import note
from datspace_contract.ledger.events import Event
from datspace_contract.verifier import Broken
from datspace_contract.verifier.audit import Trust

ON_PURPOSE = "If that is on purpose, add --trust-anew."


@dataclass
class Continuity:
    """The checkpoint covers a signed ledger. The newest event covers one that is not signed."""

    network: Client
    trust: Trust | None
    head: Event | None = None

    def look(self) -> None:
        """Demands that the Ledger extends what was seen so far, and keeps what it shows now."""
        try:
            trust = current_trust(self.network, self.trust)
            if self.head and newest_event(self.network, self.head.seq + 1) != self.head:
                raise Broken("rewritten", f"event {self.head.seq} is not the one seen before")
        except Broken as broken:
            message = f"The ledger does not hold ({broken.kind}): {broken}. {ON_PURPOSE}"
            raise Failure(message) from None
        self.trust = trust
        remember(self.network.api, trust)
        self.head = newest_event(self.network)

    def compare(self) -> None:
        """Looks, and says what the Ledger was held to."""
        earlier, head = self.trust, self.head
        self.look()
        if earlier:
            note(f"  It extends the earlier checkpoint of {opened(earlier).size} events.")
        else:
            note("  There is no earlier checkpoint to compare with.")
            if head:
                note(f"  Event {head.seq}, the newest before the upload, is unchanged.")

    def keep(self) -> None:
        self.look()
        if self.trust:
            note(f"  Kept this checkpoint, signed by {self.trust.key}\n{self.trust.checkpoint}")
        else:
            note("  The ledger is not signed, so there is no checkpoint to keep.")

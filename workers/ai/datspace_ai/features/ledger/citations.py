"""An entry's `publish` event, and its words with the signed proof of that event, as one file."""

from dataclasses import dataclass, field

from datspace_ai.features.ledger.routes import Notary
from datspace_ai.web.http import JSON, Reply, Request, text_reply
from datspace_contract.content.addresses import locate
from datspace_contract.content.catalog import Catalog
from datspace_contract.content.entry import Listing
from datspace_contract.content.entry_tools import EntryName
from datspace_contract.core.errors import Problem
from datspace_contract.core.remote import Remote
from datspace_contract.ledger.api import LedgerApi
from datspace_contract.ledger.events import Event
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.routes import Route
from datspace_contract.verifier.citation import Citation
from datspace_contract.verifier.note import Proof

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


async def cite(
    wanted: EntryName, request: Request, catalog: Catalog, published: Publications, notary: Notary
) -> Reply:
    entry, _ = locate(catalog, wanted.id, request.origin)
    key, event = await notary.key(), await published.of(entry)
    if event is None and entry.is_unlisted:
        fix = "It is unlisted, and a publish event would tell everyone its address."
        raise Problem("not_found", f"{entry.id} cannot be cited.", fix)
    if event is None:
        fix = "Try again in a minute. The owner's deploy records each entry as its last step."
        raise Problem("not_found", f"The Ledger has no publish event for {entry.id} yet.", fix)
    text, front = entry.markdown, None
    if entry.hashed:
        front = dict(entry.hashed)
        text = front.pop("body")
    citation = Citation(text, front, str(key), Proof.parse(await notary.proof(event.seq)))
    name = f"{entry.id.replace(':', '-')}-{event.seq}.citation.json"
    saved = {"content-disposition": f'attachment; filename="{name}"'}
    return text_reply(str(citation), JSON).with_headers(saved)


extension = Extension(
    routes=[
        Route(
            "GET",
            "/api/cite",
            cite,
            input=EntryName,
            output="application/json",
            summary="An entry's words, with the signed proof that they were published.",
            limit="AGENT_LIMIT",
        )
    ]
)

"""`datspace cite`: saves an entry's words with the proof that the site published them."""

from pathlib import Path
from typing import Annotated

import typer

from datspace_cli.client.retry import send_with_retries
from datspace_cli.failure import Failure
from datspace_cli.options import Api, Json, connect
from datspace_cli.output import report
from datspace_contract.verifier import Broken
from datspace_contract.verifier.citation import Citation


def cite(
    id: Annotated[str, typer.Argument(help="An entry's id, path or address.")],
    out: Annotated[
        Path | None,
        typer.Option(dir_okay=False, help="The file to write.", show_default="named for the entry"),
    ] = None,
    api: Api = None,
    as_json: Json = False,
) -> None:
    """Save an entry with its signed proof, for datspace verify FILE to check offline."""
    from datspace_cli.audit import trust
    from datspace_cli.audit.quorum import Demand, witnessing_at
    from datspace_site.loading.slugs import slugify

    with connect(api) as network:
        reply = send_with_retries(network, "GET", "/api/cite", params={"id": id})
        network.read(reply)
        try:
            citation = Citation.parse(reply.text)
            served = trust.current_trust(network, trust.recall(network.api))
            if served is None or served.key != citation.key:
                raise Broken("key changed", "it is not under the key that the network serves")
            trust.check_proof(citation.proof, served.key)
            event, remembered = citation.event(), trust.recall_witnesses(network.api)
            seen = witnessing_at(network, citation.proof.note, Demand(), remembered)
        except Broken as fault:
            if fault.kind == "malformed":
                raise Failure(f"Could not check the citation: {fault}.") from None
            raise Failure(f"The citation does not hold: {fault}. Run datspace verify.") from None
    trust.remember(network.api, served, witnesses=list(map(str, seen.pinned)))
    slug, seq = event["data"]["slug"], citation.proof.index + 1
    path = out or Path(f"{slugify(str(slug))}-{seq}.citation.json")
    if path.exists() and not _cites_the_same(path, citation):
        raise Failure(f"{path} is there already. Name another file with --out.")
    path.write_text(str(citation), "utf-8")
    saved = {"file": str(path), "slug": slug, "seq": seq, "at": event["at"]}
    line = f"Saved {path}: {slug}, published at {event['at']} in event {seq}."
    report(saved | seen.fields(), [line, *seen.lines()], as_json)


def _cites_the_same(path: Path, citation: Citation) -> bool:
    try:
        saved = Citation.parse(path.read_text("utf-8-sig", errors="replace"))
    except Broken:
        return False
    return (saved.key, saved.proof.entry) == (citation.key, citation.proof.entry)


COMMANDS = {"cite": cite}

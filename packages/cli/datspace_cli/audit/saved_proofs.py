"""Checks a saved citation or proof offline, under the keys that are given or remembered."""

from pathlib import Path
from urllib.parse import urlsplit

from datspace_cli.audit import trust
from datspace_cli.audit.quorum import Demand, Witnessing
from datspace_cli.audit.whole_ledger import Found
from datspace_cli.failure import Failure
from datspace_cli.terminal import one_line
from datspace_contract.verifier import Broken
from datspace_contract.verifier.citation import Citation
from datspace_contract.verifier.note import Proof

_LARGEST_FILE = 8 << 20


def check_file(file: Path, keys: list[str], demand: Demand) -> Found:
    with file.open(encoding="utf-8-sig", errors="replace") as opened:
        text = opened.read(_LARGEST_FILE + 1)
    if len(text) > _LARGEST_FILE:
        raise Failure(f"Could not check {file}: it is over {_LARGEST_FILE >> 20} MiB.")
    if text.lstrip().startswith("{"):
        return _check_citation(Citation.parse(text), keys, demand)
    proof = Proof.parse(text)
    fields, lines = _check_proof(proof, keys, demand)
    return fields, [*lines, one_line(fields["entry"])]


def _check_citation(citation: Citation, keys: list[str], demand: Demand) -> Found:
    try:
        fields, proved = _check_proof(citation.proof, keys, demand)
    except Broken as broken:
        if not keys and broken.kind == "signature":
            # Anyone can make a key under any name, so the file's own cannot vouch for it.
            broken.add_note(f"The file claims the key {one_line(citation.key[:200])}")
        raise
    if fields["key"] != citation.key:
        raise Broken("signature", "the citation names another key than the one that signed it")
    event = citation.event()
    slug, site = event["data"]["slug"], citation.key.partition("+")[0].removesuffix("/ledger")
    # Any site can serve a key that bears another's name.
    served_at = [] if keys else trust.addresses_of(citation.key)
    if served_at and site.partition("/")[0] not in [urlsplit(api).hostname for api in served_at]:
        site = served_at[0]
    lines = [
        one_line(f"{site} published these words as {slug} at {event['at']}."),
        *proved,
        "",
    ]
    fields |= {"slug": slug, "at": event["at"], "text": citation.text}
    if citation.front is not None:
        fields["front"] = citation.front
        lines += [one_line(f"{name}: {value}") for name, value in citation.front.items() if value]
        lines.append("")
    return fields, [*lines, citation.text]


def _check_proof(proof: Proof, keys: list[str], demand: Demand) -> Found:
    faults = []
    for key in keys or dict.fromkeys(kept.key for kept in trust.recall_all()):
        try:
            signed = trust.check_proof(proof, key)
        except Broken as broken:
            faults.append(broken)
            continue
        seen = Witnessing(proof.note, demand, trust.witnesses_of(key))
        seen.require_quorum(signed.size)
        seq, entry = proof.index + 1, proof.entry.decode(errors="replace")
        fields = {"seq": seq, "entry": entry, "signed": signed.size, "key": key} | seen.fields()
        return fields, [f"Event {seq} is among {signed.size} signed by {key}", *seen.lines()]
    unknown = Broken("signature", "no key that this machine remembers has signed it")
    unknown.add_note("Give the key with --key, or first run datspace verify on its network.")
    proved = next((fault for fault in faults if fault.kind != "signature"), None)
    raise proved or (faults[0] if keys else unknown)

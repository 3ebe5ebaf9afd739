"""The owner's rules: a second hash chain, in which a later entry retires an earlier one.

It is stored with the Inbox, so that a ban and the message it stops are one transaction.
"""

import secrets
from typing import Any

from datspace_contract.verifier import Broken
from datspace_contract.verifier.canonical import canonical
from datspace_objects.chain import StoredChain, chain_schema
from datspace_objects.platform import Platform, Row

RULES_SCHEMA = chain_schema("rules")


class Rules:
    def __init__(self, db: Platform) -> None:
        self.chain = StoredChain(db, "rules")

    def all(self) -> list[Row]:
        entries = list(self.chain.walk())
        retired = {e["data"]["retires"]: e["seq"] for e in entries if e["type"] == "retire"}
        return [
            {"seq": e["seq"], "at": e["at"], "kind": e["type"], "text": e["data"]["text"]}
            | ({"retired_by": retired[e["seq"]]} if e["seq"] in retired else {})
            for e in entries
            if e["type"] != "retire"
        ]

    def add(self, kind: str, text: str) -> Row:
        self._append(kind, {"text": text})
        return self.all()[-1]

    def retire(self, seq: int) -> Row | None:
        rule = next((rule for rule in self.all() if rule["seq"] == seq), None)
        if rule and "retired_by" not in rule:
            rule["retired_by"] = self._append("retire", {"retires": seq})
        return rule

    def bans(self, address: str) -> bool:
        """An address bans its `+tag` forms too, and a domain its subdomains."""
        local, _, domain = address.lower().rpartition("@")
        labels = domain.split(".")
        names = {f"{local}@{domain}", f"{local.partition('+')[0]}@{domain}"}
        names |= {".".join(labels[at:]) for at in range(len(labels))}
        in_force = (rule for rule in self.all() if "retired_by" not in rule)
        return any(rule["kind"] == "ban" and rule["text"] in names for rule in in_force)

    def verify(self) -> dict[str, Any]:
        head = self.chain.head()
        return self.chain.verify() | {"entries": head.seq, "head": head.hash}

    def restore(self, entries: list[Row]) -> dict[str, Any]:
        try:
            self.chain.restore(entries)
        except Broken as broken:
            return {"error": str(broken)}
        return {}

    def _append(self, type: str, data: dict[str, Any]) -> int:
        # The head hash is public; the salt keeps anyone from testing a guess at a rule against it.
        [seq] = self.chain.append([(type, canonical(data | {"salt": secrets.token_hex(16)}))])
        return seq

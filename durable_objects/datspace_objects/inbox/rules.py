"""The owner's rules: a second hash chain, in which a later entry retires an earlier one.

It is stored with the Inbox, so that a ban and the message it stops are one transaction.
"""

import secrets
from dataclasses import replace

from datspace_contract.mailbox import sender_of
from datspace_contract.objects.inbox import Rule, RulesVerdict
from datspace_contract.verifier.canonical import canonical
from datspace_objects.chain import StoredChain
from datspace_objects.inbox.tables import RULES
from datspace_objects.ports import Clock, Sql


class Rules:
    def __init__(self, sql: Sql, clock: Clock) -> None:
        self.chain = StoredChain(sql, clock, RULES)

    def all(self) -> list[Rule]:
        entries = list(self.chain.walk())
        retired = {e["data"]["retires"]: e["seq"] for e in entries if e["type"] == "retire"}
        return [
            Rule(e["seq"], e["at"], e["type"], e["data"]["text"], retired.get(e["seq"]))
            for e in entries
            if e["type"] != "retire"
        ]

    def add(self, kind: str, text: str) -> Rule:
        self._append(kind, {"text": text})
        return self.all()[-1]

    def retire(self, seq: int) -> Rule | None:
        rule = next((rule for rule in self.all() if rule.seq == seq), None)
        if rule is None or rule.retired_by:
            return rule
        return replace(rule, retired_by=self._append("retire", {"retires": seq}))

    def bans(self, address: str) -> bool:
        """An address bans its `+tag` forms too, and a domain its subdomains."""
        labels = address.lower().rpartition("@")[2].split(".")
        names = {address.lower(), sender_of(address)}
        names |= {".".join(labels[at:]) for at in range(len(labels))}
        in_force = (rule for rule in self.all() if not rule.retired_by)
        return any(rule.kind == "ban" and rule.text in names for rule in in_force)

    def verify(self) -> RulesVerdict:
        head, found = self.chain.head(), self.chain.verify()
        return RulesVerdict(ok=found.ok, brokenAt=found.brokenAt, entries=head.seq, head=head.hash)

    def _append(self, type: str, data: dict[str, str | int]) -> int:
        # The head hash is public; the salt keeps anyone from testing a guess at a rule against it.
        [seq] = self.chain.append([(type, canonical(data | {"salt": secrets.token_hex(16)}))])
        return seq

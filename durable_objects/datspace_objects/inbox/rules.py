"""The owner's rules: a second hash chain, in which a later entry retires an earlier one.

It is stored with the Inbox, so that a ban and the message it stops are one transaction.
"""

import secrets

from datspace_contract.core.mailbox import banned_as
from datspace_contract.inbox.api import Rule, RulesApi
from datspace_contract.owner.api import ChainVerdict
from datspace_contract.verifier.canonical import canonical
from datspace_objects.inbox.tables import RULES
from datspace_objects.ports import Clock, Sql
from datspace_objects.storage.chain import StoredChain


class Rules(RulesApi):
    def __init__(self, sql: Sql, clock: Clock) -> None:
        self._chain = StoredChain(sql, clock, RULES)

    def rules(self) -> list[Rule]:
        entries = list(self._chain.walk())
        retired = {e["data"]["retires"]: e["seq"] for e in entries if e["type"] == "retire"}
        return [
            Rule(e["seq"], e["at"], e["type"], e["data"]["text"], retired.get(e["seq"]))
            for e in entries
            if e["type"] != "retire"
        ]

    def add_rule(self, kind: str, text: str) -> Rule:
        if not self._in_force(kind, text):
            self._chain.append([(kind, _salted({"text": text}))])
        return self._in_force(kind, text)[0]

    def retire_rule(self, seq: int) -> Rule | None:
        if rule := self._numbered(seq):
            # The chain may hold duplicates. One added since its retirement is a new rule.
            self._chain.append(
                ("retire", _salted({"retires": same.seq}))
                for same in self._in_force(rule.kind, rule.text)
                if not rule.retired_by or same.seq < rule.retired_by
            )
        return self._numbered(seq)

    def bans(self, address: str) -> bool:
        return bool(self._in_force("ban", *banned_as(address)))

    def verify_rules(self) -> ChainVerdict:
        return self._chain.verify()

    def _in_force(self, kind: str, *texts: str) -> list[Rule]:
        return [r for r in self.rules() if r.kind == kind and r.text in texts and not r.retired_by]

    def _numbered(self, seq: int) -> Rule | None:
        return next((rule for rule in self.rules() if rule.seq == seq), None)


def _salted(data: dict[str, str | int]) -> str:
    """The head hash is public; the salt keeps anyone from testing a guess at a rule against it."""
    return canonical(data | {"salt": secrets.token_hex(16)})

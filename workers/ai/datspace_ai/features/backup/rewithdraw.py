"""Applies the record of withdrawals to what a restore loads. Each step may be repeated."""

from dataclasses import dataclass
from datetime import date

from datspace_ai.features.inbox.erasing import Eraser
from datspace_ai.ports import Clock
from datspace_ai.storage.store import ERASED_MESSAGES, REVOCATIONS, Store
from datspace_ai.storage.withdrawals import Withdrawals
from datspace_contract.budget import BudgetApi
from datspace_contract.core.remote import Remote
from datspace_contract.inbox.api import MessagesApi, RulesApi
from datspace_contract.ledger.events import timestamp
from datspace_objects.storage.tables import Row

_PAGE = 200


@dataclass
class Rewithdraw:
    withdrawals: Withdrawals
    eraser: Eraser
    store: Store
    inbox: Remote[MessagesApi]
    rules: Remote[RulesApi]
    clock: Clock

    async def before_writing(self, part: str, rows: list[Row]) -> list[Row]:
        """Gives the rows to write. A token or a link would work from the moment that it is in."""
        if part == "tokens":
            ids = await self.withdrawals.read("tokens") & {row.get("id") for row in rows}
            revocations = ({"token_id": id, "at": self._now} for id in ids)
            await self.store.batch(*map(REVOCATIONS.restore, revocations))
        elif part == "shares":
            ended = await self.withdrawals.read("shares")
            return [row for row in rows if row.get("fingerprint") not in ended]
        return rows

    async def when_loaded(self) -> None:
        await self._ban()
        await self._forget_words()
        erased = [*await self.withdrawals.read("messages")]
        has_receipts = self.store.database.is_bound
        for start in range(0, len(erased), _PAGE):
            ids = await self.inbox.call(MessagesApi.bodies, erased[start : start + _PAGE])
            if has_receipts:
                tombstones = ({"id": id, "at": self._now} for id in ids)
                await self.store.batch(*map(ERASED_MESSAGES.restore, tombstones))
            # Not by the Eraser, whose search for copies is on record and costs many queries.
            for id in ids:
                await self.inbox.call(MessagesApi.erase, id)
        if has_receipts:
            await self.eraser.receipts([*await self.withdrawals.read("receipts")])
            await self.eraser.finish_all()

    async def _ban(self) -> None:
        rules = await self.rules.call(RulesApi.rules)
        in_force = {r.text: r for r in rules if r.kind == "ban" and not r.retired_by}
        banned = {text: at for at, text in await self.withdrawals.changes("bans")}
        lifted = {text: at for at, text in await self.withdrawals.changes("lifted-bans")}
        for text, at in banned.items():
            if at > lifted.get(text, ""):
                await self.rules.call(RulesApi.add_rule, "ban", text)
        for text, rule in in_force.items():
            if lifted.get(text, "") >= max(rule.at, banned.get(text, "")):
                await self.rules.call(RulesApi.retire_rule, rule.seq)

    async def _forget_words(self) -> None:
        for at, _ in (await self.withdrawals.changes("words"))[-1:]:
            days_since = date.fromisoformat(self._now[:10]) - date.fromisoformat(at[:10])
            await self.withdrawals.budget.call(BudgetApi.forget_words, days_since.days)

    @property
    def _now(self) -> str:
        return timestamp(self.clock.now())

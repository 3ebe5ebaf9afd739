"""Sends the words that found nothing to the Budget, in batches, after their replies."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from datspace_ai.ports import Clock, Tasks
from datspace_contract.budget import BudgetApi
from datspace_contract.core.errors import Problem
from datspace_contract.core.remote import Remote
from datspace_contract.insights.unanswered import KEPT_DAYS, MAX_DAILY_WORDS, TOOLS, words_not_found
from datspace_contract.registry.network import Network

_PAUSE_SECONDS = 1
# After this, the task that was to send a batch is taken to have been killed.
_SEND_SECONDS = 30
_DAY_SECONDS = 86_400


@dataclass
class Unanswered:
    network: Network
    budget: Remote[BudgetApi]
    clock: Clock
    tasks: Tasks
    _waiting: Counter[tuple[str, str]] = field(default_factory=Counter)
    _sending_until: float = 0

    @cached_property
    def tools(self) -> tuple[str, ...]:
        """Those whose calls are to be noted: none, unless the owner has opted in."""
        return TOOLS if self.network.site.unanswered else ()

    def note(self, tool: str, arguments: Any, result: object) -> None:
        for word in words_not_found(arguments, result):
            if (tool, word) in self._waiting or len(self._waiting) < MAX_DAILY_WORDS:
                self._waiting[tool, word] += 1
        if self._waiting and (now := self.clock.now()) >= self._sending_until:
            self._sending_until = now + _SEND_SECONDS
            self.tasks.later(self._send_soon())

    async def flush(self) -> None:
        """A batch that fails is dropped: sent again, it might be counted twice."""
        batch = [(*key, count) for key, count in self._waiting.items()]
        self._waiting.clear()
        if batch:
            with suppress(Problem):
                await self.budget.call(BudgetApi.count_words, batch)

    async def work(self) -> float | None:
        """The job that drops old words at each midnight, or all once the setting is off."""
        now, kept_days = self.clock.now(), KEPT_DAYS if self.tools else 0
        if await self.budget.call(BudgetApi.forget_words, kept_days):
            return now - now % _DAY_SECONDS + _DAY_SECONDS
        return None

    async def _send_soon(self) -> None:
        await self.clock.sleep(_PAUSE_SECONDS)
        self._sending_until = 0
        await self.flush()

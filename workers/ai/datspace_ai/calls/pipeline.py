"""The one path of a tool call, whatever its surface: authorise, run, store a receipt, record."""

from dataclasses import dataclass, field
from typing import Any, Protocol

from datspace_ai.calls.announcer import Announcer
from datspace_ai.calls.answers import Answer, Answers, Outcome
from datspace_ai.calls.receipt import Invocation, may_call, seal
from datspace_ai.calls.recorder import Recorder
from datspace_ai.calls.unanswered import Unanswered
from datspace_ai.ports import Clock
from datspace_ai.storage.store import Store
from datspace_ai.web.auth import OWNER_ID, Guard
from datspace_ai.web.http import Caller, Request
from datspace_contract.core.errors import Problem, unavailable
from datspace_contract.ledger.events import Surface, fact
from datspace_contract.receipts.models import RECEIPT_HEADER, TOKEN_PREFIX, Authority, Receipt
from datspace_contract.registry.tool import Source, Tool


class Sources(Protocol):
    def of(self, caller: Caller, holder: str = "") -> Source:
        """What a tool may read and do in one call. `holder` is the id of the call's authority."""


@dataclass
class Calls:
    answers: Answers
    sources: Sources
    guard: Guard
    store: Store
    recorder: Recorder
    announcer: Announcer
    unanswered: Unanswered
    clock: Clock
    # The event of an anonymous call, which is written once for each surface and tool.
    _facts: dict[tuple[Surface, str], tuple[str, str]] = field(default_factory=dict)

    async def call(self, caller: Caller, tool: Tool[Any, Any], arguments: Any) -> Outcome:
        try:
            token = await self._authorise(caller.request, tool)
        except Problem as refusal:
            # No receipt, or a dead token could go on filling the database.
            self._record(caller.surface, tool.name, has_failed=True)
            return Outcome(refusal)
        if token:
            outcome = await self.invoke(caller, token, tool, arguments)
        else:
            source = self.sources.of(caller, OWNER_ID if tool.scope else "")
            outcome = Outcome(await self.answers.run(tool, source, arguments))
            self._record(caller.surface, tool.name, isinstance(outcome.answer, Problem))
        if tool.name in self.unanswered.tools and isinstance(outcome.answer, Answer):
            self.unanswered.note(tool.name, arguments, outcome.answer.result)
        return outcome

    async def invoke(
        self,
        caller: Caller,
        holder: Authority,
        tool: Tool[Any, Any],
        arguments: Any,
        earlier: Receipt | None = None,
    ) -> Outcome:
        """Runs a tool under an authority, and stores the receipt before the caller hears back."""
        started = self.clock.now()
        is_allowed = may_call(holder, tool)
        if is_allowed:
            source = self.sources.of(caller, holder.id)
            answer = await self.answers.run(tool, source, arguments)
        else:
            fix = f"Its scope is {', '.join(holder.scope)}. Ask the owner for a wider token."
            message = f"This token may not call {tool.name}."
            answer = Problem("invalid_input", message, fix, status=403)
        ended = self.clock.now()
        done = Invocation(caller, holder, tool.name, arguments, answer, started, ended, is_allowed)
        try:
            sealed = await seal(self.store, done, earlier)
        except Problem:
            self._record(caller.surface, tool.name, has_failed=True)
            fix = "Try again. A message is not sent twice over MCP, or under one Idempotency-Key."
            return Outcome(unavailable("The call ran, but its receipt could not be stored.", fix))
        public = {"surface": caller.surface, "tool": tool.name}
        self.recorder.record(fact("agent.call", public | sealed), isinstance(answer, Problem))
        await self.recorder.flush()
        self.announcer.catch_up_soon()
        if isinstance(answer, Problem):
            answer.headers[RECEIPT_HEADER] = sealed["receipt"]
        return Outcome(answer, sealed["receipt"])

    async def _authorise(self, request: Request, tool: Tool[Any, Any]) -> Authority | None:
        """The call's token, if it has one. OWNER_TOKEN counts as none: it leaves no receipt, so
        that it works on a network with no database."""
        if request.bearer.startswith(TOKEN_PREFIX):
            return await self.guard.token_of(request)
        if tool.scope and not request.client:  # The owner's assistant was admitted already.
            try:
                await self.guard.admit("owner", request)
            except Problem as refusal:
                if refusal.status == 401:
                    refusal.fix = f"Send OWNER_TOKEN, or a token with the scope {tool.scope}."
                raise
        return None

    def _record(self, surface: Surface, tool: str, has_failed: bool) -> None:
        if (surface, tool) not in self._facts:
            self._facts[surface, tool] = fact("agent.call", {"surface": surface, "tool": tool})
        self.recorder.record(self._facts[surface, tool], has_failed)

"""`POST /decide`: the only way for a visitor to make a model run.

The cheapest step goes first: the cache, the address's limit, the day's budget, then the model.
Whichever of them refuses or fails, the local draw answers, so a valid request gets a station.
"""

import logging
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from typing import Any

from pydantic_core import to_json

from datspace_ai.ports import Cache, Clock, Models
from datspace_ai.web.http import Reply, Request, preflight
from datspace_ai.web.limits import AddressCounts
from datspace_contract.budget import BudgetApi
from datspace_contract.core.errors import Problem
from datspace_contract.core.remote import Refused, Remote
from datspace_contract.core.validation import validated
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.network import Network
from datspace_contract.registry.routes import Route
from datspace_fm.bank import Bank
from datspace_fm.clef import MODEL_ID, read_reply, request_for
from datspace_fm.decision import draw, key_of
from datspace_fm.models import Answers, Decided, Reason, Verdict

FM_LIMIT = "FM_LIMIT"
BUDGET_NAME, DAILY_BUDGET = "clef-flash", 20_000
# Seven answers take under 200 bytes. Listing the faults of a large body takes many milliseconds.
MAX_BODY_BYTES = 4 * 1024
CACHE_SECONDS = 30 * 24 * 3600
# A visitor is waiting, and the page gives up after `PATIENCE_SECONDS` in fm/decide.js.
BUDGET_SECONDS, MODEL_SECONDS = 5, 4


@dataclass
class Decider:
    network: Network
    budget: Remote[BudgetApi]
    cache: Cache
    counts: AddressCounts
    models: Models
    clock: Clock

    @cached_property
    def _bank(self) -> Bank:
        return Bank.model_validate(self.network.bundle.questions)

    async def decide(self, answers: Answers, request: Request) -> Decided:
        started, model_input = self.clock.now(), request_for(answers, self._bank)
        # Keyed by all that the model would read, so new wording never meets an old decision.
        digest = sha256(f"{MODEL_ID}|".encode() + to_json(model_input)).hexdigest()
        url = f"{request.origin}/decide/{digest}"

        remembered = await self._recall(url)
        verdict = remembered or await self._ask(model_input, url, request)
        if not isinstance(verdict, Verdict):
            verdict = Verdict(decision=draw(answers), source="local", reason=verdict)
        now = self.clock.now()
        return Decided(
            **dict(verdict),
            key=key_of(answers),
            cached=remembered is not None,
            ms=round((now - started) * 1000),
            serverTime=round(now * 1000),
        )

    async def _recall(self, url: str) -> Verdict | None:
        with suppress(Problem, ValueError):
            if text := await self.cache.get(url):
                return Verdict.model_validate_json(text)
        return None

    async def _ask(
        self, model_input: dict[str, Any], url: str, request: Request
    ) -> Verdict | Reason:
        if await self.counts.exceeded_by(FM_LIMIT, request):
            return "rate_limited"
        try:
            # Spent before the call and never given back: a call that failed may still be billed.
            budget = self.budget.within(BUDGET_SECONDS)
            if isinstance(await budget.call(BudgetApi.spend, BUDGET_NAME, DAILY_BUDGET), Refused):
                return "over_budget"
            if not self.models.is_bound:
                return "unavailable"  # The binding is optional, so this is no error to log.
            verdict = read_reply(await self.models.run(MODEL_ID, model_input, MODEL_SECONDS))
        except Problem:
            return "unavailable"
        except ValueError:
            logging.error("Workers AI failed: the reply has an unknown shape")
            return "unavailable"
        with suppress(Problem):
            await self.cache.put(url, verdict.model_dump_json(exclude_none=True), CACHE_SECONDS)
        return verdict


async def decide(request: Request, network: Network, decider: Decider) -> Decided:
    _require_host(request, network)
    request.require("POST", "OPTIONS")
    answers = validated(Answers, await request.json(MAX_BODY_BYTES), "/decide")
    return await decider.decide(answers, request)


def allow_decide(request: Request, network: Network) -> Reply:
    _require_host(request, network)
    return preflight("POST, OPTIONS")


def _require_host(request: Request, network: Network) -> None:
    if network.hosts.answers_decide(request.host):
        return
    fix = "Add the fm band to site.toml."
    if "fm" in network.site.bands:
        fix = "Use the host of any other band."
    raise Problem("not_found", "This host has no /decide.", fix)


extension = Extension(
    # The handler takes from FM_LIMIT too, and answers even past that.
    routes=[
        Route(
            "POST",
            "/decide",
            decide,
            input=Answers,
            output=Decided,
            summary="Chooses a station from some answers.",
            any_method=True,
        ),
        Route("OPTIONS", "/decide", allow_decide),
    ]
)

"""The checks of Health that concern the network's own secrets and bindings."""

from dataclasses import dataclass

from datspace_ai.features.ledger.routes import Notary, problem_for
from datspace_ai.features.ledger.tiles import OBJECT_BYTES, storage
from datspace_ai.ports import Blobs, Limiter, Settings
from datspace_ai.web.bearers import SECRETS
from datspace_ai.web.template_filters import byte_size, counted
from datspace_contract.core.remote import Refused, Remote
from datspace_contract.ledger.api import LedgerApi
from datspace_contract.owner.console import Finding
from datspace_contract.registry.routes import LONG_TOKEN_LENGTH
from datspace_contract.witness.api import WitnessApi

_RANDOM = "$(openssl rand -hex 32)"
_LIMITS = ("AGENT_LIMIT", "FEED_LIMIT")


@dataclass
class SecretsCheck:
    settings: Settings

    async def findings(self) -> list[Finding]:
        tokens = {name: (self.settings.get(name) or "").strip() for name in SECRETS["deployer"]}
        fix = "datspace rotate {}"
        if tokens["DEPLOY_TOKEN"] == tokens["OWNER_TOKEN"]:
            detail = "DEPLOY_TOKEN is the same as OWNER_TOKEN, so CI can do all that you can."
            return [Finding("Secrets", "warning", detail, fix.format("OWNER_TOKEN"))]
        detail = f"It is under {LONG_TOKEN_LENGTH} characters, so wrong guesses can lock it out."
        short = [
            Finding(name, "warning", detail, fix.format(name))
            for name, token in tokens.items()
            if 0 < len(token) < LONG_TOKEN_LENGTH
        ]
        return short or [Finding("Secrets", "ok", "The tokens are too long to guess.")]


@dataclass
class LedgerCheck:
    ledger: Remote[LedgerApi]
    notary: Notary

    async def findings(self) -> list[Finding]:
        tree = await self.ledger.call(LedgerApi.checkpoint)
        if isinstance(tree, Refused):
            raise problem_for(tree)
        if self.notary.has_key:
            detail = f"The Ledger's checkpoint is signed as {(await self.notary.key()).name}."
            return [Finding("Checkpoints", "ok", detail)]
        detail = "They are not signed, so a reader cannot prove that the Ledger was rewritten."
        return [Finding("Checkpoints", "off", detail, f"LEDGER_KEY={_RANDOM} datspace deploy")]


@dataclass
class LedgerSizeCheck:
    ledger: Remote[LedgerApi]
    blobs: Blobs

    async def findings(self) -> list[Finding]:
        size = await storage(self.ledger, self.blobs)
        if size.warning:
            return [Finding("Ledger", "warning", size.warning, size.fix)]
        used = f"{byte_size(size.bytes)} of the {byte_size(OBJECT_BYTES)} that an object holds"
        detail = f"It has {counted(size.events, 'event')}, in {used}."
        if size.archived:
            detail += f" The first {size.archived:,} are in R2."
        return [Finding("Ledger", "ok", detail)]


@dataclass
class WitnessesCheck:
    ledger: Remote[LedgerApi]
    inbox: Remote[WitnessApi]

    async def findings(self) -> list[Finding]:
        found = []
        for witness in await self.ledger.call(LedgerApi.witnesses):
            name = witness.key.partition("+")[0]
            if witness.problem:
                detail = f"{name} did not cosign: {witness.problem}."
                found.append(Finding("Witnesses", "warning", detail, "datspace witness list"))
            else:
                found.append(Finding("Witnesses", "ok", f"{name} is asked to cosign the Ledger."))
        if not found:
            detail = "There is none, so nobody vouches that all readers are shown one history."
            found.append(Finding("Witnesses", "off", detail, "datspace witness add THEIR_ADDRESS"))
        contradictions = (await self.inbox.call(WitnessApi.witnessed)).contradictions
        for origin in dict.fromkeys(each.origin for each in contradictions if each.isProved):
            detail = f"{origin} signed two histories, and this network refused the second."
            found.append(Finding("Fork", "warning", detail, "datspace witness list --json"))
        return found


@dataclass
class LimitsCheck:
    limiter: Limiter

    async def findings(self) -> list[Finding]:
        if missing := [limit for limit in _LIMITS if not self.limiter.has(limit)]:
            detail = f"These are not bound: {', '.join(missing)}."
            fix = "Add them under ratelimits in wrangler.toml."
            return [Finding("Rate limits", "warning", detail, fix)]
        return [Finding("Rate limits", "ok", "Each address and each token is counted.")]

"""The lines of Health about the owner's secrets and the rate limits."""

from dataclasses import dataclass

from datspace_ai.ports import Limiter, Settings
from datspace_ai.web.bearers import SECRETS
from datspace_contract.owner.console import Finding
from datspace_contract.registry.routes import LONG_TOKEN_LENGTH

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
class LimitsCheck:
    limiter: Limiter

    async def findings(self) -> list[Finding]:
        if missing := [limit for limit in _LIMITS if not self.limiter.has(limit)]:
            detail = f"These are not bound: {', '.join(missing)}."
            fix = "Add them under ratelimits in wrangler.toml."
            return [Finding("Rate limits", "warning", detail, fix)]
        return [Finding("Rate limits", "ok", "Each address and each token is counted.")]

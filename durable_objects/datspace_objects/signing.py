"""Signs a checkpoint with LEDGER_KEY, for the Worker and for the Ledger."""

import re
from dataclasses import dataclass
from hashlib import sha256

from datspace_contract.content.site import Site
from datspace_contract.core.errors import Problem, unavailable
from datspace_contract.verifier.note import Checkpoint, VerifierKey
from datspace_objects.ports import Settings, Signer


@dataclass
class LogKey:
    site: Site
    settings: Settings
    signer: Signer

    @property
    def origin(self) -> str:
        return self.settings.get("LEDGER_ORIGIN") or self.site.ledger_origin

    @property
    def mark(self) -> str | None:
        """Changes with the key or the origin, and tells nothing of them. None with no key."""
        seed = self._seed
        return sha256(f"{self.origin}\n{seed}".encode()).hexdigest()[:16] if seed else None

    async def public(self) -> VerifierKey:
        return (await self._sign(""))[0]

    async def note(self, size: int, root: bytes) -> str:
        text = str(Checkpoint(self.origin, size, root))
        key, signature = await self._sign(text)
        return key.note(text, signature)

    @property
    def _seed(self) -> str:
        return (self.settings.get("LEDGER_KEY") or "").strip()

    async def _sign(self, text: str) -> tuple[VerifierKey, bytes]:
        fix = "The owner must set the secret LEDGER_KEY to 64 hex digits (openssl rand -hex 32)."
        if not self._seed:
            raise Problem("not_found", "This ledger is not signed.", fix)
        if not re.fullmatch("[0-9a-fA-F]{64}", self._seed):
            raise unavailable("The ledger's signing key is malformed.", fix)
        public, signature = await self.signer.sign(bytes.fromhex(self._seed), text.encode())
        return VerifierKey(self.origin, public), signature

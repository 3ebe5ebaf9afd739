"""Looks at the running network before an upload, for what the upload would lose."""

from contextlib import suppress
from dataclasses import dataclass

from datspace_ai.features.backup import restore
from datspace_ai.features.ledger.deploys import RUNNING
from datspace_cli.audit.trust import recall
from datspace_cli.backup.export_file import HAS_EVENTS, newest_event
from datspace_cli.client.actions import act
from datspace_cli.deploy.plan import Plan
from datspace_cli.deploy.running import removals
from datspace_cli.deploy.running.continuity import ON_PURPOSE, Continuity
from datspace_cli.deploy.secrets import Secrets
from datspace_cli.failure import ApiError, Failure, Unreachable
from datspace_cli.options import connect
from datspace_cli.terminal import note
from datspace_site.loading.content import Content

_WRONG_TOKEN = (
    "The token given is not the one that the Worker holds. "
    "To change one, use datspace rotate or wrangler secret put."
)


@dataclass(frozen=True)
class Live:
    api: str
    plan: Plan
    secrets: Secrets

    def ledger(self, *, is_first: bool, new_key: str | None) -> Continuity:
        """What the Ledger must extend after the upload."""
        ledger = Continuity(connect(self.api), None if self.plan.trust_anew else recall(self.api))
        if not is_first:
            try:
                self._inspect(ledger)
            except (ApiError, Unreachable) as failure:
                # A deploy is how a broken network gets mended, and how a new domain starts.
                note(f"  It cannot be read, so it is checked after the upload only. {failure}")
        elif ledger.trust and not self.plan.restore:
            fix = f"Bring its data with --restore FILE. {ON_PURPOSE}"
            raise Failure(f"A new ledger would replace the one seen at {self.api}. {fix}")
        else:
            note("  The account has no such Worker yet: this is a first deploy.")
        if ledger.trust and new_key not in (None, ledger.trust.key):
            why = "LEDGER_KEY or the domain has changed, so every reader would see a new key."
            raise Failure(f"{why} {ON_PURPOSE}")
        return ledger

    def keep_entries(self, content: Content) -> None:
        live = None
        with connect(self.api, self.secrets.token) as admin, suppress(Failure):
            live = removals.live_entries(admin, content)
        if live is None:
            note("  The network does not list them, so only an empty build is refused.")
        removals.refuse_if_most_vanish(live, content)

    def _inspect(self, ledger: Continuity) -> None:
        is_restoring = False
        if self.secrets.token not in self.secrets.to_upload().values():
            with connect(self.api, self.secrets.token) as admin:
                try:
                    if self.plan.restore:
                        is_restoring = act(admin, restore.STATE).open
                    else:
                        act(admin, RUNNING)
                except Failure as failure:  # What else is wrong shows in the ledger.
                    if isinstance(failure, ApiError) and failure.status == 401:
                        raise Failure(_WRONG_TOKEN) from None
        if self.plan.restore:
            if not is_restoring and newest_event(ledger.network):
                raise Failure(HAS_EVENTS)
        elif not self.plan.trust_anew:
            ledger.look()

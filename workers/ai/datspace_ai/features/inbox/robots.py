"""Turns away robots that post to any form they find. The quotas bound those that try harder.

A person who is taken for one loses nothing: the form comes back filled in, and then goes through.
"""

import hmac
import secrets
from dataclasses import dataclass

from datspace_ai.features.inbox.sending import Messenger
from datspace_ai.ports import Clock
from datspace_ai.web.forms import Form
from datspace_contract.core.errors import Problem
from datspace_contract.hosting.labels import N_

_LEAST_SECONDS = 2
# No longer than the Inbox knows a repeat, so that reloading an old page sends nothing twice.
_MOST_SECONDS = 86_400


@dataclass
class RobotCheck:
    messenger: Messenger
    clock: Clock

    def stamp_for(self, form: Form) -> str:
        """Says when the form was first shown. A refused form keeps its own while that is good."""
        if self._age(form) is not None:
            return form.text("stamp")
        shown = f"{int(self.clock.now())}.{secrets.token_hex(8)}"
        return f"{shown}.{self.messenger.sign('form', shown)}"

    def check(self, form: Form) -> None:
        age = self._age(form)
        if age is None:
            raise _not_sent(N_("This form was open for too long."))
        # No person sees the field `topic`.
        if age < _LEAST_SECONDS or form.text("topic"):
            raise _not_sent(N_("This form was filled in as a robot would."))

    def _age(self, form: Form) -> float | None:
        """None if its stamp is not ours, or is too old."""
        shown, _, signature = form.text("stamp").rpartition(".")
        if not hmac.compare_digest(signature.encode(), self.messenger.sign("form", shown).encode()):
            return None
        age = self.clock.now() - int(shown.partition(".")[0])
        return age if age < _MOST_SECONDS else None


def _not_sent(why: str) -> Problem:
    return Problem("invalid_input", why, N_("Nothing was sent. Wait a moment, and send it again."))

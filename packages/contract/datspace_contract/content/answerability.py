"""An answerability case: a visitor's question, the call that answers it, and what it must give."""

import json
from typing import Any

from datspace_contract.core.errors import Code
from datspace_contract.core.model import Model, Text


class Case(Model):
    question: Text
    tool: Text
    input: dict[str, Any] = {}
    mustContain: list[Text] = []
    mustError: Code | None = None

    def fault_in(self, answer: dict[str, Any]) -> str | None:
        """Why a result, or an `{"error": ...}` envelope, fails this case; None if it passes."""
        code = answer["error"]["code"] if "error" in answer else None
        if code != self.mustError:
            return f"expected {self.mustError or 'an answer'}, got {code or 'an answer'}"
        text = json.dumps(answer, separators=(",", ":"), ensure_ascii=False)
        missing = [part for part in self.mustContain if part not in text]
        return f"the answer lacks {', '.join(missing)}" if missing else None

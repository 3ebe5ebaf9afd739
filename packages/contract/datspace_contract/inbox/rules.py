"""The owner's rules."""

import re
from typing import Annotated, Literal

from pydantic import Field, ValidationInfo, field_validator

from datspace_contract.core.mailbox import ascii_domain, read_mailbox
from datspace_contract.core.model import DOMAIN_PATTERN, Model, Trimmed

RuleKind = Literal["identity", "preference", "ban"]


class NewRule(Model):
    kind: RuleKind
    text: Annotated[str, Field(min_length=1, max_length=2000), Trimmed]

    @field_validator("text")
    @classmethod
    def _check_ban(cls, text: str, info: ValidationInfo) -> str:
        if info.data.get("kind") != "ban":
            return text
        name = text.removeprefix("*").removeprefix("@")
        if re.fullmatch(DOMAIN_PATTERN, name.lower()):
            return name.lower()
        # In the form that a message's address is given, however either was typed.
        try:
            return (read_mailbox(name).address if "@" in name else ascii_domain(name)).lower()
        except ValueError:
            raise ValueError("must be one email address or one domain, for a ban") from None


class RulesCheck(Model):
    ok: bool
    brokenAt: int | None = None
    entries: int
    head: str

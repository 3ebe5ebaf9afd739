"""The Budget: daily counters of model calls and unanswered words, and the jobs' alarm."""

from dataclasses import dataclass
from typing import Literal, Protocol

from datspace_contract.core.remote import Refused


@dataclass(frozen=True, kw_only=True)
class Spent:
    ok: Literal[True] = True
    used: int


@dataclass(frozen=True)
class WordCount:
    tool: str
    word: str
    count: int
    # On how many days it was sought, and the last of them.
    days: int
    last: str


class BudgetApi(Protocol):
    def spend(self, name: str, limit: int) -> Spent | Refused:
        """Takes one of the `limit` units of this UTC day. Parallel calls cannot overspend."""

    def schedule(self, job: str, due_ms: int) -> None:
        """Has one of the Worker's jobs run at that time, unless it is already due sooner."""

    def count_words(self, counts: list[tuple[str, str, int]]) -> None:
        """Adds to today's counts: each a tool, a word that it did not find, and how many times."""

    def words(self, limit: int) -> list[WordCount]:
        """The most sought first."""

    def forget_words(self, kept_days: int) -> bool:
        """Keeps that many days, today among them. Says whether any word is left."""

"""What the command line asks of a deploy."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class Plan:
    api: str | None = None
    api_from_variable: bool = False
    commit: str | None = None
    dry_run: bool = False
    temporary: bool = False
    accept_terms: bool = False
    workers_dev: bool = False
    subdomain: str | None = None
    restore: Path | None = None
    pages: bool = False
    trust_anew: bool = False
    wait: float = 600
    replace_dns: bool = False
    remove_entries: bool = False
    with_examples: bool = False
    # Whether the result may have a link that signs in to the console.
    sign_in_link: bool = False

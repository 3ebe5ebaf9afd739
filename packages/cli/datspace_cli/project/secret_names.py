"""The names that an extension may not declare as secrets, because they are something else's."""

from collections.abc import Iterator, Mapping
from typing import Any

from datspace_cli.project.secrets_file import SECRETS
from datspace_contract.registry.extension import Extension

# Every secret, var and binding that the Workers read, whether or not a project has it.
OURS = {
    *SECRETS,
    *("COMMIT", "RESTORE", "MCP_ORIGINS", "REVIEW_MODEL"),
    *("LEDGER_ORIGIN", "LEDGER_ARCHIVE_FROM", "LEDGER_KEPT"),
    *("LEDGER", "INBOX", "BUDGET", "ONAIR", "WATCHERS"),
    *("AI", "ASSETS", "MAIL", "PAYLOADS", "RECEIPTS", "WEB"),
    *("AGENT_LIMIT", "FEED_LIMIT", "FM_LIMIT", "TOKEN_LIMIT"),
}
# A deploy would find these in its own environment, and upload the account's credentials.
_OF_THE_TOOLS = ("CLOUDFLARE_", "CF_", "WRANGLER_", "DATSPACE_")


def check_secret_names(extension: Extension, config: Mapping[str, Any]) -> None:
    """`config` is the ai Worker's. Raises Misdefined."""
    for name in extension.secrets:
        if name in OURS or name.startswith(_OF_THE_TOOLS):
            owner = "datspace's or Cloudflare's own"
        elif name in config.get("vars", {}) or name in _bindings_in(config):
            owner = "a var or a binding in wrangler.toml"
        else:
            continue
        raise extension.fault(f"{name} is {owner}; give the secret another name")


def _bindings_in(part: object) -> Iterator[object]:
    if isinstance(part, Mapping):
        yield part.get("binding") or part.get("name")
        part = list(part.values())
    if isinstance(part, list):
        for each in part:
            yield from _bindings_in(each)

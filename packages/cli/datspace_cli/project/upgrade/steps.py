"""What a project must have, and what each release adds. Add a row here, and change the starter."""

from collections.abc import Callable
from typing import Any

from datspace_cli.project.upgrade import edits
from datspace_contract.content.site import Site

AI, WEB = "wrangler.toml", "workers/web/wrangler.toml"
AI_PINS, WEB_PINS = "pyproject.toml", "workers/web/pyproject.toml"
# What `upgraded-to` says in a project that has every step.
RELEASE = "0.6.0"
PUBLIC_FETCH = "global_fetch_strictly_public"


class Step:
    def __init__(self, file: str, reason: str, edit: Callable[..., None], *arguments: Any) -> None:
        self.file, self.reason = file, reason
        self.edit: Callable[[Any], None] = lambda document: edit(document, *arguments)


_FLAGS = "The Worker cannot answer without these flags."
_PINS = "The Worker's packages are those that this release runs on."
_PACKAGES = "pydantic", "workers-runtime-sdk", "minijinja", "idna", "oauthlib"

# Made whenever a project lacks them. Until then, it cannot be built, served or deployed.
NEEDED = (
    Step(AI, _FLAGS, edits.add_flags, "python_workers", "disable_python_no_global_handlers"),
    Step(AI, "Each token has its own rate limit.", edits.add_rate_limit, "TOKEN_LIMIT", 5, 600),
    Step(AI, "The studio broadcasts from OnAir.", edits.add_durable_object, "OnAir"),
    Step(AI, "The feed's WebSockets are in Watchers.", edits.add_durable_object, "Watchers"),
    Step(AI, "Pages are served as files, with no Python run.", edits.add_assets),
    Step(WEB, _FLAGS, edits.add_flags, "python_workers"),
    Step(AI_PINS, _PINS, edits.pin, *_PACKAGES),
    Step(WEB_PINS, _PINS, edits.pin, "workers-runtime-sdk"),
)
# Made once, by the release that brought them, so what the owner then deletes stays deleted.
OFFERED = {
    "0.4.0": (
        Step(AI, "wrangler rebuilds after edits here.", edits.watch_folders, "extensions", "theme"),
        Step(".gitignore", "A build imports the extensions.", edits.add_line, "__pycache__/"),
    ),
    "0.6.0": (
        Step(AI, "A witness in the same account can be reached.", edits.add_flags, PUBLIC_FETCH),
        Step(".gitignore", "A backup holds your inbox.", edits.add_line, "datspace-backup-*.jsonl"),
    ),
}
# The starter's files that a release brought. One that is there already is left as it is.
NEW_FILES = {"0.6.0": {"AGENTS.md": "A coding agent is told how to work here."}}
# Paths that a build has published since a release, and passed over before it.
PUBLISHED = {"0.4.0": ("content/posts", "content/static", "content/_redirects")}
# What the owner is told once, of a change that they may want to undo.
NOTICES = {
    "0.6.0": (
        "Pages are now files, which ignore Accept: text/markdown; each links to its Markdown. To "
        f"negotiate as before, set run_worker_first = true under [assets] in {AI}."
    )
}


def steps_for(site: Site) -> list[Step]:
    """Those that a project's domains call for."""
    reason, paths = "Each domain has its own front page.", site.hosts.worker_first
    return [Step(AI, reason, edits.run_worker_first, *paths)] if paths else []

"""What a project must have, and what each release adds. Add a row here, and change the starter."""

from dataclasses import dataclass

from datspace_cli.project.upgrade.edits import (
    Edit,
    add_durable_object,
    add_flags,
    add_line,
    add_rate_limit,
    pin,
    watch_folders,
)

AI, WEB = "wrangler.toml", "workers/web/wrangler.toml"
AI_PINS, WEB_PINS = "pyproject.toml", "workers/web/pyproject.toml"
# What `upgraded-to` says in a project that has every step.
RELEASE = "0.5.0"


@dataclass(frozen=True)
class Step:
    file: str
    reason: str
    edit: Edit


_FLAGS = "The Worker cannot answer without these flags."
_PINS = "The Worker's packages are those that this release runs on."

# Made whenever a project lacks them. Until then, it cannot be built, served or deployed.
NEEDED = (
    Step(AI, _FLAGS, add_flags("python_workers", "disable_python_no_global_handlers")),
    Step(AI, "Each token has its own rate limit.", add_rate_limit("TOKEN_LIMIT", 5, 600)),
    Step(AI, "The studio broadcasts from OnAir.", add_durable_object("OnAir")),
    Step(AI, "The feed's WebSockets are in Watchers.", add_durable_object("Watchers")),
    Step(WEB, _FLAGS, add_flags("python_workers")),
    Step(AI_PINS, _PINS, pin("pydantic", "workers-runtime-sdk", "minijinja", "idna")),
    Step(WEB_PINS, _PINS, pin("workers-runtime-sdk")),
)
# Made once, by the release that brought them, so what the owner then deletes stays deleted.
OFFERED = {
    "0.4.0": (
        Step(AI, "wrangler rebuilds after an edit here.", watch_folders("extensions", "theme")),
        Step(".gitignore", "A build imports the extensions.", add_line("__pycache__/")),
    )
}
# Paths that a build has published since a release, and passed over before it.
PUBLISHED = {"0.4.0": ("content/posts", "content/static", "content/_redirects")}

"""What each release adds to a project. To add to it, add a row here and change the starter."""

from dataclasses import dataclass

from datspace_cli.project.configs.checks import REQUIRED_FLAGS
from datspace_cli.project.upgrade.edits import (
    Edit,
    add_durable_object,
    add_flags,
    add_line,
    add_pin,
    add_rate_limit,
    follow_pins,
    watch_folders,
)

AI, WEB = "wrangler.toml", "workers/web/wrangler.toml"
AI_PINS, WEB_PINS = "pyproject.toml", "workers/web/pyproject.toml"
ALWAYS = None


@dataclass(frozen=True)
class Step:
    """A step with a release is made once, so what the owner then deletes stays deleted."""

    release: str | None
    file: str
    reason: str
    edit: Edit


_FLAGS = "The Worker cannot answer without these flags."
_PINS = "The Worker's packages are those that this release runs on."

STEPS = (
    Step(ALWAYS, AI, _FLAGS, add_flags(*REQUIRED_FLAGS["ai"])),
    Step(ALWAYS, WEB, _FLAGS, add_flags(*REQUIRED_FLAGS["web"])),
    Step(ALWAYS, AI_PINS, _PINS, follow_pins("minijinja", "pydantic", "workers-runtime-sdk")),
    Step(ALWAYS, AI_PINS, "The Worker draws its pages with it.", add_pin("minijinja")),
    Step(ALWAYS, WEB_PINS, _PINS, follow_pins("workers-runtime-sdk")),
    Step(
        "0.4.0", AI, "wrangler rebuilds after an edit here.", watch_folders("extensions", "theme")
    ),
    Step("0.4.0", AI, "Each token has its own rate limit.", add_rate_limit("TOKEN_LIMIT", 5, 600)),
    Step("0.4.0", AI, "The studio can go on air.", add_durable_object("ONAIR", "OnAir")),
    Step("0.4.0", AI, "The feed is a WebSocket.", add_durable_object("WATCHERS", "Watchers")),
    Step("0.4.0", ".gitignore", "A build imports the extensions.", add_line("__pycache__/")),
)

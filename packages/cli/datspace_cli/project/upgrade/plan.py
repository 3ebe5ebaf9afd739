"""Works out every change in memory, so that a file that cannot be read leaves all untouched."""

import difflib
from codecs import BOM_UTF8
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.metadata import version

from packaging.version import InvalidVersion, Version
from tomlkit.exceptions import TOMLKitError

from datspace_cli.failure import Failure
from datspace_cli.project.configs.model import Config
from datspace_cli.project.project import WORKERS, Project
from datspace_cli.project.upgrade.edits import Conflict, set_key
from datspace_cli.project.upgrade.steps import AI_PINS, STEPS, Step

# A project's pyproject.toml names the last release whose steps it has. The first one did not.
_MARK, _FIRST_RELEASE = "tool.datspace.upgraded-to", "0.3.0"


@dataclass
class Change:
    file: str
    stored: bytes
    before: str
    after: str
    reasons: list[str] = field(default_factory=list)

    @property
    def diff(self) -> str:
        old, new = self.before.splitlines(), self.after.splitlines()
        names = f"a/{self.file}", f"b/{self.file}"
        return "\n".join(difflib.unified_diff(old, new, *names, lineterm=""))

    def encoded(self) -> bytes:
        """With the line ends and the byte-order mark that the file had."""
        text = self.after.replace("\n", "\r\n") if b"\r\n" in self.stored else self.after
        return text.encode("utf-8-sig" if self.stored.startswith(BOM_UTF8) else "utf-8")


@dataclass(frozen=True)
class Plan:
    changes: list[Change]
    by_hand: list[str]

    def apply(self, project: Project) -> None:
        # The mark goes last, so that a run that fails half way can be repeated.
        for change in sorted(self.changes, key=lambda change: change.file == AI_PINS):
            (project.root / change.file).write_bytes(change.encoded())


def plan_upgrade(project: Project, steps: Sequence[Step] = STEPS) -> Plan:
    for worker in WORKERS:
        Config.read(project, worker)  # Refuses a key of the wrong type, by name.
    files: dict[str, Change] = {}
    by_hand = []
    for step in _due(steps, _upgraded_to(project)):
        if not (project.root / step.file).exists():
            continue  # The owner does without it.
        if step.file not in files:
            files[step.file] = open_for_change(project, step.file)
        change = files[step.file]
        try:
            edited = step.edit(change.after)
        except Conflict as conflict:
            by_hand.append(f"{step.file}: {conflict}")
            continue
        except TOMLKitError as error:
            raise Failure(f"Cannot edit {step.file}: {error}") from None
        if edited != change.after:
            change.after = edited
            change.reasons.append(step.reason)
    return Plan([change for change in files.values() if change.reasons], by_hand)


def _due(steps: Sequence[Step], upgraded_to: Version) -> list[Step]:
    due = [step for step in steps if not step.release or Version(step.release) > upgraded_to]
    if releases := [step.release for step in due if step.release]:
        newest = max(releases, key=Version)
        reason = f"The steps up to {newest} are not made again."
        due.append(Step(newest, AI_PINS, reason, set_key(_MARK, newest)))
    return due


def _upgraded_to(project: Project) -> Version:
    settings = project.toml(AI_PINS).get("tool", {}).get("datspace", {})
    try:
        release = Version(str(settings.get("upgraded-to", _FIRST_RELEASE)))
    except InvalidVersion:
        raise Failure(f'{AI_PINS}: {_MARK} must be a release, such as "0.4.0".') from None
    if release > Version(installed := version("datspace")):
        fix = f"Install datspace {release} or later."
        raise Failure(f"This project is at {release}, and this command is {installed}. {fix}")
    return release


def open_for_change(project: Project, file: str) -> Change:
    stored = (project.root / file).read_bytes()
    try:
        text = stored.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise Failure(f"{file} is not UTF-8. Save it as UTF-8, and run this again.") from None
    return Change(file, stored, text, text)

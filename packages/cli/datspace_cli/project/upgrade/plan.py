"""Works out every change in memory, so that a file that cannot be read leaves all untouched."""

import difflib
import os
from codecs import BOM_UTF8
from collections.abc import Iterable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field

from packaging.version import InvalidVersion, Version

from datspace_cli.failure import Failure
from datspace_cli.project.configs.model import Config
from datspace_cli.project.project import WORKERS, Project
from datspace_cli.project.starter import FILES
from datspace_cli.project.upgrade.edits import mark_as
from datspace_cli.project.upgrade.steps import (
    AI_PINS,
    NEEDED,
    NEW_FILES,
    NOTICES,
    OFFERED,
    PUBLISHED,
    RELEASE,
    Step,
    steps_for,
)

# A project's pyproject.toml names the last release whose steps it has. The first one did not.
_FIRST_RELEASE = "0.3.0"
_SEEDED_SINCE = "0.6.0"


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


def require_upgrade(project: Project) -> None:
    """Fails if the project lacks what this release needs. It is quick, as each build asks."""
    documents = {}
    with suppress(Failure):  # The configs' checks say what cannot be read.
        _check_types(project)
        documents = {file: project.toml(file) for file in _there(project, NEEDED)}
    if AI_PINS in documents:
        _upgraded_to(project)
    edited = deepcopy(documents)
    for step in NEEDED:
        if step.file in edited:
            step.edit(edited[step.file])
    if lacking := sorted(file for file in documents if edited[file] != documents[file]):
        files = ", ".join(lacking)
        raise Failure(f"This release needs more in {files}. To add it, run: datspace upgrade")


def plan_upgrade(project: Project) -> Plan:
    _check_types(project)
    at = _upgraded_to(project)
    steps = [*NEEDED, *(s for since, new in OFFERED.items() if at < Version(since) for s in new)]
    with suppress(Failure):  # The build says what is wrong with site.toml.
        steps += steps_for(project.site())
    if at < Version(RELEASE):
        steps.append(Step(AI_PINS, f"The project is now at {RELEASE}.", mark_as, RELEASE))
    changes = {file: open_for_change(project, file) for file in _there(project, steps)}
    for step in steps:
        change = changes.get(step.file)
        if change and (edited := _edited(change, step)) != change.after:
            change.after = edited
            change.reasons.append(step.reason)
    if at < Version(_SEEDED_SINCE) and (seeded := _with_feed_seed(project)):
        changes[seeded.file] = seeded
    changes |= {
        file: Change(file, b"", "", (FILES / f"{file}.jinja").read_text("utf-8"), [reason])
        for since, files in NEW_FILES.items()
        for file, reason in files.items()
        if at < Version(since) and not os.path.lexists(project.root / file)
    }
    by_hand = [
        f"{path} is now published, and was not before. Move out of it whatever is private."
        for since, paths in PUBLISHED.items()
        for path in paths
        if at < Version(since) and (project.root / path).exists()
    ]
    by_hand += [notice for since, notice in NOTICES.items() if at < Version(since)]
    return Plan([change for change in changes.values() if change.reasons], by_hand)


def _with_feed_seed(project: Project) -> Change | None:
    """site.toml with the name that the feed's ids were made from, so that the name may change."""
    import tomlkit

    from datspace_site.cv.profile import read_profile
    from datspace_site.loading.reading import Reader

    with suppress(Failure):  # The build says what is wrong with either file.
        site = project.site()
        if not site.feed_seed and (profile := read_profile(Reader(project.root), site)):
            change = open_for_change(project, "content/site.toml")
            comment = "# The feed's ids are made from this. Leave it as it is."
            # On top, as below it could fall into a table.
            seed = tomlkit.dumps({"feed_seed": profile.basics.name})
            change.after = f"{comment}\n{seed}{change.after}"
            change.reasons.append("The feed's ids outlast a change of your name.")
            return change
    return None


def _check_types(project: Project) -> None:
    for worker in WORKERS:
        Config.read(project, worker)


def _there(project: Project, steps: Iterable[Step]) -> list[str]:
    """The steps' files, but for those that the owner does without."""
    files = dict.fromkeys(step.file for step in steps)
    return [file for file in files if (project.root / file).exists()]


def _edited(change: Change, step: Step) -> str:
    import tomlkit.exceptions

    if not change.file.endswith(".toml"):
        step.edit(lines := change.after.splitlines())
        return change.after if lines == change.after.splitlines() else "\n".join([*lines, ""])
    try:
        step.edit(document := tomlkit.parse(change.after))
    except tomlkit.exceptions.TOMLKitError as error:
        raise Failure(f"Cannot edit {change.file}: {error}") from None
    return document.as_string()


def _upgraded_to(project: Project) -> Version:
    settings = project.toml(AI_PINS).get("tool", {}).get("datspace", {})
    try:
        release = Version(str(settings.get("upgraded-to", _FIRST_RELEASE)))
    except InvalidVersion:
        raise Failure(f'{AI_PINS}: upgraded-to must be a release, such as "{RELEASE}".') from None
    if release > Version(RELEASE):
        fix = f"Install datspace {release} or later: a store refuses code older than its data."
        raise Failure(f"This project is at {release}, and this command at {RELEASE}. {fix}")
    return release


def open_for_change(project: Project, file: str) -> Change:
    stored = (project.root / file).read_bytes()
    try:
        text = stored.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise Failure(f"{file} is not UTF-8. Save it as UTF-8, and run this again.") from None
    return Change(file, stored, text, text)

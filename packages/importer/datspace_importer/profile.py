"""The CV: the old site's `resume.json`, or the little that its settings say of its owner."""

import json
import posixpath
import re
import tempfile
from pathlib import Path
from typing import Any

from datspace_contract.core.model import EMAIL_PATTERN
from datspace_importer.holding import PRIVATE
from datspace_importer.reading import values
from datspace_importer.reading.model import OldSite
from datspace_importer.reading.source import Source, parse
from datspace_site.cv.profile import read_profile
from datspace_site.loading.reading import Reader

PROFILE_FILE = "content/profile.json"
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)


def find_resume(source: Source, old: OldSite) -> dict[str, Any] | None:
    """The `resume.json` or `cv.json` nearest the top that the build accepts."""
    files = [
        file
        for file in source.files
        if posixpath.basename(file).lower() in ("resume.json", "cv.json")
        if file.partition("/")[0] not in (*old.output_folders, "themes")
    ]
    chosen = None
    for file in sorted(files, key=lambda name: name.count("/")):
        # Served as it is, it would publish the phone and address that the CV withholds.
        old.static = {path: other for path, other in old.static.items() if other != file}
        if source.is_ignored(file) or PRIVATE.search(posixpath.dirname(file).lower()):
            source.hold(file, "is not the CV: its folder is private, or an ignore file names it")
            continue
        try:
            resume = values.table(parse(source.text(file) or "", ".json"))
            problems = ["another is the CV"] if chosen else problems_in(resume)
        except ValueError as error:
            problems = [f"it is not valid JSON ({error})"]
        for problem in problems:
            source.note(file, f"is not the CV: {problem}")
        if not problems:
            chosen = resume
    return chosen


def minimal_profile(source: Source, old: OldSite) -> dict[str, Any]:
    basics: dict[str, Any] = {"name": old.author}
    for key, value in old.basics.items():
        if value and key not in ("name", "email"):
            if problems := _problems_with(key, value):
                source.ask("the settings", f"do not fit the CV: {problems[0]}")
            else:
                basics[key] = value
    if re.fullmatch(EMAIL_PATTERN, old.email) and not _problems_with("email", old.email):
        if old.basics.get("email") or _shows_email(source, old):
            basics["email"] = old.email
        else:
            why = "no page was seen to show it; to publish it, add it as basics.email"
            source.hold(PROFILE_FILE, f"does not have {old.email} from the settings: {why}")
    profile: dict[str, Any] = {"basics": {key: value for key, value in basics.items() if value}}
    if old.availability:
        profile["availability"] = old.availability
    if old.jobs:
        profile["work"] = sorted(old.jobs, key=lambda job: job.get("startDate", ""), reverse=True)
    return profile


def _problems_with(key: str, value: Any) -> list[str]:
    return problems_in({"basics": {"name": "Owner", key: value}})


def _shows_email(source: Source, old: OldSite) -> bool:
    """Whether the address in the settings is in a listed page's text, or on the built home page."""
    texts = [d.body.text for d in old.documents if d.is_public and not d.unlisted_by]
    if home := source.first(f"{old.built_folder}/index.html"):
        texts.append(source.peek(home))
    address = re.compile(rf"(?<![\w.+-]){re.escape(old.email)}(?!\.?[\w-])", re.IGNORECASE)
    return any(address.search(_COMMENT.sub("", text)) for text in texts)


def text_of(profile: dict[str, Any]) -> str:
    return json.dumps(profile, indent=2, ensure_ascii=False) + "\n"


def problems_in(profile: dict[str, Any]) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch:
        reader = Reader(Path(scratch))
        (reader.root / "content").mkdir()
        (reader.root / PROFILE_FILE).write_text(text_of(profile), "utf-8")
        read_profile(reader, None)
        return [problem.removeprefix(f"{PROFILE_FILE}: ") for problem in reader.problems]

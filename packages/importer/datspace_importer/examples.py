"""The starter's examples, which an import replaces while they are as `init` wrote them."""

import json
from hashlib import sha256
from pathlib import Path
from typing import Any

import yaml

from datspace_importer.layout import Entry
from datspace_site.loading.content import CASES_FILE

STARTER_OWNER, STARTER_EMAIL = "Robin Example", "robin@example.com"
# The start of each file's SHA-256, as it stands in projects that an earlier starter made.
_RELEASED = {
    "content/pages/about.md": "48c8758cb5887e2d",
    "content/profile.json": "9c25872694894276",
    "content/stations/seed-library.md": "07c7945d3d89b3a9",
    "content/stations/tide-clock.md": "b8a95a807a863d71",
    "tests/answerability.yaml": "69b64f97814433de",
}
_HEADING = """\
# What your visitors will ask, each with the one call that must answer it. `datspace check` and
# every deploy run these, so change them with the content.
"""


def as_init_wrote(root: Path, starter: Path) -> set[str]:
    """The examples that nobody has edited."""
    today = [path.relative_to(starter).as_posix() for path in starter.glob("content/*/**/*.md")]
    found = set()
    for name in {*_RELEASED, *today}:
        known = (_RELEASED.get(name), _digest(starter / name))
        if (root / name).is_file() and _digest(root / name) in known:
            found.add(name)
    cases = root / CASES_FILE
    if cases.is_file() and cases.read_text("utf-8", "replace") == cases_text({}, ""):
        found.add(CASES_FILE)
    return found


def untouched_examples(root: Path, starter: Path) -> set[str]:
    """Those that an import may remove."""
    found = as_init_wrote(root, starter)
    # One that a file of the owner's names must stay, or the build or the check would fail.
    owners = [root / "content/site.toml", *(root / "content").rglob("*.md")]
    text = "".join(
        path.read_text("utf-8", "replace")
        for path in owners
        if path.relative_to(root).as_posix() not in found
    )
    return {
        name
        for name in found
        if not (name.startswith("content/stations/") and _is_named(Path(name).stem, text))
    }


def _is_named(slug: str, text: str) -> bool:
    return any(mention in text for mention in (f"/s/{slug}", f"{slug}.md", f'studies = "{slug}"'))


def _digest(path: Path) -> str:
    """The start of a file's SHA-256, whichever line endings git gave it."""
    data = path.read_bytes().replace(b"\r\n", b"\n") if path.is_file() else b""
    return sha256(data).hexdigest()[:16]


def cases_text(titles: dict[Entry, str], owner: str) -> str:
    """A few cases that the imported content answers."""
    cases = [_whose(owner)] if owner else []
    works = [entry for entry in titles if entry.document.kind == "work" and entry.is_public]
    works = [entry for entry in works if not entry.document.unlisted_by]
    works.sort(key=lambda entry: entry.document.date or "", reverse=True)
    for work in works[:3]:
        call: dict[str, Any] = {"tool": "get_work", "input": {"slug": work.slug}}
        question = f"What is {titles[work]}?"
        cases.append({"question": question, **call, "mustContain": [_in_json(titles[work])]})
    call = {"input": {"type": "deploy", "limit": 1}, "mustContain": ['"type":"deploy"']}
    cases.append({"question": "When was this last deployed?", "tool": "get_ledger", **call})
    refused = {"input": {"reply_to": "nobody", "body": "Hello"}, "mustError": "invalid_input"}
    cases.append({"question": "Can I write without a real address?", "tool": "transmit", **refused})
    return _HEADING + "\n".join(map(_dumped, cases))


def with_name(cases: str, before: str, name: str) -> str:
    """Cases that asked for the owner's name as it was, and now ask for the new one."""
    old, new = (_dumped(_whose(each)) for each in (before, name))
    return cases.replace(old, new)


def _whose(owner: str) -> dict[str, Any]:
    return {
        "question": "Whose site is this?",
        "tool": "get_profile",
        "mustContain": [_in_json(owner)],
    }


def _dumped(case: dict[str, Any]) -> str:
    return yaml.safe_dump([case], sort_keys=False, allow_unicode=True)


def _in_json(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)[1:-1]


def stale_cases(root: Path, removed: set[str]) -> list[str]:
    """The examples that the owner's own cases still ask about."""
    path = root / CASES_FILE
    text = path.read_text("utf-8", "replace") if path.is_file() else ""
    slugs = [Path(name).stem for name in sorted(removed) if "/stations/" in name]
    return [word for word in (*slugs, STARTER_EMAIL) if word in text]

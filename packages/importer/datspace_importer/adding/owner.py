"""Puts the owner in the project: in the CV, and in the site's name while it has no other."""

import copy
import json
from pathlib import Path
from typing import Any

import tomlkit

from datspace_importer import examples, profile
from datspace_importer.adding.cv import Merge
from datspace_importer.adding.history import History
from datspace_importer.changes import Changes
from datspace_importer.errors import CannotImport
from datspace_importer.reading import values
from datspace_importer.reading.model import OldSite
from datspace_importer.reading.source import Source, parse


def cv_file(changes: Changes) -> str:
    theirs = "content/resume.json"
    is_theirs = changes.holds(theirs) and not changes.holds(profile.PROFILE_FILE)
    return theirs if is_theirs else profile.PROFILE_FILE


def owners_name(changes: Changes) -> str:
    return values.text(_own_cv(changes), "basics.name")


def _own_cv(changes: Changes) -> dict[str, Any] | None:
    """None if the file is broken."""
    try:
        said = parse(changes.text_of(cv_file(changes)).strip() or "{}", ".json")
    except ValueError:
        return None
    return said if isinstance(said, dict) else None


def add_cv(
    changes: Changes, source: Source, cv: dict[str, Any], guess: str, merge: Merge, starter: Path
) -> None:
    """Merges `cv` into the project's. `guess` stands for the name until a source gives one."""
    file, before = cv_file(changes), _own_cv(changes)
    mine = copy.deepcopy(before or {})
    name = values.text(mine, "basics.name")
    if values.text(cv, "basics.name"):
        if name == examples.STARTER_OWNER:
            _drop_example(mine, json.loads((starter / profile.PROFILE_FILE).read_bytes()))
        elif merge.history.has("guessed name", name) and name != values.text(cv, "basics.name"):
            del mine["basics"]["name"]
    merge.is_bare = mine in ({}, {"basics": {}}, {"basics": {"name": name}})
    merge.into(mine, cv)
    if not values.text(mine, "basics.name"):
        mine["basics"] = values.table(mine, "basics") | {"name": guess}
        merge.history.add("guessed name", guess)
    for place in merge.kept:
        source.note(file, f"keeps your own {place}; --force takes the import's")
    if mine == before:
        return
    if problems := {*profile.problems_in(mine)} - {*profile.problems_in(before or {})}:
        why = "".join(f"\n  {problem}" for problem in sorted(problems))
        raise CannotImport(f"Nothing was written, as the CV would not build:{why}")
    changes.put(file, profile.text_of(mine), is_edit=before is not None)


def _drop_example(mine: dict[str, Any], example: dict[str, Any]) -> None:
    """Takes the made-up owner out of a CV that was edited only in part."""
    for section, part in example.items():
        there = mine.get(section)
        if isinstance(there, list):
            mine[section] = [item for item in there if item not in part]
        elif isinstance(there, dict):
            mine[section] = {key: said for key, said in there.items() if part.get(key) != said}


def with_site_name(text: str, wanted: dict[str, Any], old: OldSite, history: History) -> str:
    """site.toml with a name and a description in place of those that only held their place.

    The owner's name stands for the site's until a source has one, and is then no longer `wanted`.
    """
    document = tomlkit.parse(text)
    description = document.get("description", "")
    is_example = examples.STARTER_OWNER in description
    if is_example or description == f"The site of {document.get('name')}.":
        if is_example or not history.has("site's name", str(document["name"])):
            document["name"] = wanted["name"]
        document["description"] = wanted["description"] or f"The site of {document['name']}."
    if old.name:
        history.add("site's name", wanted["name"])
    else:
        wanted["name"] = ""
    return tomlkit.dumps(document)

"""Merges a JSON Resume into the project's. What is there wins, and nothing is doubled."""

import re
from dataclasses import dataclass, field
from typing import Any

from datspace_importer.adding.history import History
from datspace_site.cv.dates import iso_date
from datspace_site.cv.resume import tidied

Item = dict[str, Any]
# What tells a section's items apart: a name, a role and a date. Any other has only a `name`.
_IDENTITIES = {
    "work": ("name", "position", "startDate"),
    "volunteer": ("organization", "position", "startDate"),
    "education": ("institution", "studyType", "startDate"),
    "certificates": ("name", "", "date"),
    "publications": ("name", "", "releaseDate"),
    "awards": ("title", "", "date"),
    "languages": ("language", "", ""),
    "profiles": ("network", "", ""),
}
_LEGAL_FORM = re.compile(r",? (inc|ltd|limited|llc|gmbh|plc|corp|ag|ab|sa|s\.a|bv|b\.v|lda)\.?$")


@dataclass
class Merge:
    history: History
    # The kind of source.
    generator: str
    # The source's values win, and what the owner took out comes back.
    force: bool
    # The CV has nothing but a name, as if the owner were starting again.
    is_bare: bool = False
    # The places where the project's CV was left as it is, against the source.
    kept: list[str] = field(default_factory=list)

    def into(self, mine: Item, theirs: Item) -> None:
        for section, part in theirs.items():
            if isinstance(part, list):
                self._list(mine, section, part)
            elif isinstance(part, dict) and isinstance(mine.get(section) or {}, dict):
                mine[section] = mine.get(section) or {}
                self._fields(section, mine[section], part, section)
            else:
                mine.setdefault(section, part)
        _drop_repeated_skills(mine)

    def _is_new(self, *thing: object, is_private: bool = False) -> bool:
        """Whether no earlier import brought it. It is remembered from now on."""
        self.history.add(*thing, is_private=is_private)
        return self.force or self.is_bare or not self.history.had(*thing)

    def _is_new_field(self, label: str, key: str, value: Any) -> bool:
        # A phone number could be found from its hash, so git gets only which source had one.
        is_new_value = self._is_new(label, key, value, is_private=True)
        is_new_key = _is_blank(value) or self._is_new(self.generator, label, key)
        return is_new_key and is_new_value

    def _fields(self, section: str, mine: Item, theirs: Item, label: str) -> None:
        have, given = _read(section, mine), _read(section, theirs)
        # An empty record takes even the keys that we do not know.
        offered = given if mine else theirs
        # The next import will ask by the build's names for the keys, so both are remembered.
        is_new = {k: self._is_new_field(label, k, v) for k, v in (given | offered).items()}
        for key, value in offered.items():
            if key == "profiles" and isinstance(value, list):
                self._list(mine, key, value)
            elif key == "keywords" and isinstance(value, list):
                words = {_folded(word): word for word in have.get(key, [])}
                new = [word for word in value if self._is_new(label, key, word)]
                if added := {_folded(word): word for word in new if _folded(word) not in words}:
                    mine[key] = [*words.values(), *added.values()]
            elif not _agree(key, have.get(key), value):
                # A job with no end is current, which is a value too.
                is_stated = key in have or (key == "endDate" and "startDate" in have)
                if is_new[key] and (self.force or not is_stated):
                    mine[key] = value
                else:
                    self.kept.append(f"{label}: {key}")

    def _list(self, owner: Item, section: str, theirs: list[Any]) -> None:
        there = owner.get(section) or []
        mine = list(there) if isinstance(there, list) else [there]
        theirs = [item for item in theirs if isinstance(item, dict)]
        have, given = ([_identity(section, item) for item in items] for items in (mine, theirs))
        pairs = _paired(have, given)
        for at, item in enumerate(theirs):
            label = ", ".join(filter(None, [section, *given[at]]))
            is_new = self._is_new(label)
            if at in pairs:
                self._fields(section, mine[pairs[at]], item, label)
            elif is_new:
                mine.append({})
                self._fields(section, mine[-1], item, label)
            else:
                self.kept.append(f"{label}: you took it out")
        dates = [date for _, _, date in have]
        if any(dates) and len(mine) > len(have) and dates == sorted(dates, reverse=True):
            mine.sort(key=lambda item: _identity(section, item)[2], reverse=True)
        if mine := [item for item in mine if item]:
            owner[section] = mine


def _read(section: str, item: Any) -> Item:
    """An item as the build reads it, whichever names its keys were given."""
    if section == "profiles":
        read = _read("basics", {section: [item]}).get(section)
    else:
        read = tidied({section: item}).get(section)
    found: Item = (read[0] if isinstance(read, list) else read) or {}
    return found


def _is_blank(value: Any) -> bool:
    if isinstance(value, dict | list):
        return all(map(_is_blank, value.values() if isinstance(value, dict) else value))
    return value is None or not str(value).strip()


def _folded(text: str) -> str:
    return re.sub(r"[^\w+#]", "", _LEGAL_FORM.sub("", str(text).casefold()))


def _agree(key: str, mine: Any, theirs: Any) -> bool:
    if key.lower().endswith("date") and mine and theirs:
        mine, theirs = (iso_date(str(date)) or str(date) for date in (mine, theirs))
        return bool(mine.startswith(theirs) or theirs.startswith(mine))
    return bool(mine == theirs)


def _identity(section: str, item: Any) -> tuple[str, str, str]:
    read = _read(section, item)
    name, role, date = (read.get(key, "") for key in _IDENTITIES.get(section, ("name", "", "")))
    return name, role, iso_date(date) or ""


def _paired(mine: list[tuple[str, str, str]], theirs: list[tuple[str, str, str]]) -> dict[int, int]:
    """The place among mine of each of theirs that is the same thing. The closest pair up first."""
    have, given = ([(_folded(n), _folded(r), d) for n, r, d in side] for side in (mine, theirs))
    scored = [
        (-score, at, place)
        for at, other in enumerate(given)
        for place, own in enumerate(have)
        if (score := _likeness(own, other))
    ]
    pairs: dict[int, int] = {}
    for _, at, place in sorted(scored):
        if at not in pairs and place not in pairs.values():
            pairs[at] = place
    return pairs


def _likeness(one: tuple[str, str, str], other: tuple[str, str, str]) -> int:
    """0 for two things. People reword a role or a name, and misremember a month, but not both."""
    name, role = one[0] == other[0], one[1] == other[1]
    month = bool(one[2] and other[2]) and _agree("date", one[2][:7], other[2][:7])
    year = not (one[2] and other[2]) or one[2][:4] == other[2][:4]
    is_shortened = bool(one[0] and other[0]) and (one[0] in other[0] or other[0] in one[0])
    is_same = (name and year and (role or month or not (one[1] and other[1]))) or (
        is_shortened and month and role and bool(one[1])
    )
    return is_same * (1 + 2 * name + 2 * role + month)


def _drop_repeated_skills(resume: Item) -> None:
    """The group with no name, which is LinkedIn's, keeps the skills that no other names."""
    if not isinstance(resume.get("skills"), list):
        return
    groups = [(group, _read("skills", group)) for group in resume["skills"]]
    named = [read for _, read in groups if "name" in read]
    known = {_folded(word) for read in named for word in (read["name"], *read.get("keywords", []))}
    for group, read in groups:
        if read.keys() == {"keywords"}:
            group["keywords"] = [word for word in read["keywords"] if _folded(word) not in known]
            if not group["keywords"]:
                resume["skills"].remove(group)

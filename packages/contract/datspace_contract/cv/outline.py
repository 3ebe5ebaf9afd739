"""A CV as headed lists of one kind of item. Its page, its Markdown and the CLI all show this."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from datspace_contract.cv.dates import iso_date, month_of
from datspace_contract.cv.profile import Profile

Record = dict[str, Any]


@dataclass(frozen=True)
class Item:
    title: str
    # Who it was for or from. `url` is theirs, or else the title's.
    body: str = ""
    url: str = ""
    when: str = ""
    facts: Sequence[str] = ()
    text: str = ""
    points: Sequence[str] = ()
    keywords: Sequence[str] = ()

    @property
    def heading(self) -> str:
        return _joined(self.title, self.body)

    @property
    def line(self) -> str:
        """All that an item of a brief section has beside its title."""
        return " · ".join(filter(None, [*self.facts, self.text, ", ".join(self.keywords)]))


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    items: list[Item]
    # Whether each item is one line.
    is_brief: bool


def outline(profile: Profile) -> list[Section]:
    """The sections that have something in them, in the order that they are read."""
    data, sections = profile.plain(), []
    if profile.availability:
        items = _availability(profile.availability)
        sections.append(Section("availability", "Availability", items, is_brief=True))
    for name, (title, item_of) in _SECTIONS.items():
        if items := [item_of(record) for record in data.get(name, [])]:
            is_brief = name in ("skills", "languages", "interests")
            sections.append(Section(name, title, items, is_brief))
    return sections


def ways_to_reach(profile: Profile) -> list[Item]:
    """Each has its name as `title`, what to show as `text`, and a `url` if it is a link."""
    basics, email = profile.basics, profile.contact.email
    ways = [
        Item("Email", text=email, url=f"mailto:{email}"),
        Item("Phone", text=basics.phone or ""),
        Item("Site", text=bare(basics.url or ""), url=basics.url or ""),
    ]
    for account in basics.profiles:
        shown = account.username or bare(account.url)
        ways.append(Item(account.network or "Profile", text=shown, url=account.url))
    return [way for way in ways if way.text]


def bare(url: str) -> str:
    """An address as it is printed."""
    return url.split("://", 1)[-1].removeprefix("mailto:").removeprefix("www.").rstrip("/")


def _joined(*parts: str | None) -> str:
    return ", ".join(filter(None, parts))


def _span(record: Record) -> str:
    start, end = (month_of(record.get(key, "")) for key in ("startDate", "endDate"))
    if start and start != end:
        return f"{start} – {end or 'present'}"
    return end


def _item(record: Record, title: str, body: str = "", *facts: str, **given: Any) -> Item:
    """`title`, `body` and `facts` are keys of the record."""
    date = record.get("date") or record.get("releaseDate")
    usual = {
        "url": record.get("url", ""),
        "when": month_of(date) if date else _span(record),
        "facts": [record[key] for key in facts if record.get(key)],
        "text": record.get("summary", ""),
        "points": record.get("highlights", ()),
        "keywords": record.get("keywords", ()),
    }
    return Item(record.get(title, ""), record.get(body, ""), **(usual | given))


def _project(record: Record) -> Item:
    named = record | {"role": _joined(*record.get("roles", []))}
    return _item(named, "name", "", "role", "entity", "type", text=record.get("description", ""))


def _study(record: Record) -> Item:
    named = record | {"degree": _joined(record.get("studyType"), record.get("area"))}
    return _item(named, "degree", "institution", "score", keywords=record.get("courses", ()))


def _credited(title: str, giver: str) -> Callable[[Record], Item]:
    """An item whose `url` is its own, and not its giver's."""
    return lambda record: _item(record, title, "", giver)


_SECTIONS: dict[str, tuple[str, Callable[[Record], Item]]] = {
    "work": ("Work", lambda r: _item(r, "position", "name", "description", "location")),
    "projects": ("Projects", _project),
    "education": ("Education", _study),
    "skills": ("Skills", lambda r: _item(r, "name", "", "level")),
    "certificates": ("Certificates", _credited("name", "issuer")),
    "awards": ("Awards", _credited("title", "awarder")),
    "publications": ("Publications", _credited("name", "publisher")),
    "volunteer": ("Volunteering", lambda r: _item(r, "position", "organization")),
    "languages": ("Languages", lambda r: _item(r, "language", "", "fluency")),
    "interests": ("Interests", lambda r: _item(r, "name")),
    "references": ("References", lambda r: _item(r, "name", text=r.get("reference", ""))),
}


def _availability(terms: Record) -> list[Item]:
    start, booking = terms.get("from", ""), terms.get("booking", "")
    remote = terms.get("remote", "")
    if isinstance(remote, bool):
        remote = "Yes" if remote else "No"
    items = [
        Item("Open to", text=_joined(*terms.get("openTo", []))),
        Item("From", text=iso_date(start) or start),
        Item("Days a week", text=str(terms.get("daysPerWeek", ""))),
        Item("Remote", text=remote),
        Item("Time zone", text=terms.get("timezone", "")),
        Item("Rate", text=terms.get("rate", "")),
        Item("Right to work", text=terms.get("rightToWork", "")),
        Item("Book a call", text=bare(booking), url=booking),
        Item("Note", text=terms.get("note", "")),
    ]
    return [item for item in items if item.text]

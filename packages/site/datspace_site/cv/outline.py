"""A CV as headed lists of one kind of item. Its page, its Markdown and the CLI all show this."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from datspace_contract.cv.profile import Availability, Profile
from datspace_contract.cv.sections import DATE_KEYS, SECTIONS, Section, line_of, texts_of
from datspace_site.cv.dates import month_of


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
        return ", ".join(filter(None, [self.title, self.body]))

    @property
    def line(self) -> str:
        """All that an item of a brief section has beside its title."""
        return " · ".join(filter(None, [*self.facts, self.text, ", ".join(self.keywords)]))


@dataclass(frozen=True)
class Part:
    name: str
    title: str
    items: list[Item]
    is_brief: bool


def outline(profile: Profile) -> list[Part]:
    """The sections that have something in them, in the order that they are read."""
    data, sections = profile.plain(), []
    if profile.availability:
        items = _availability(profile.availability)
        sections.append(Part("availability", "Availability", items, is_brief=True))
    for name, section in SECTIONS.items():
        if items := [_item(record, section) for record in data.get(name, [])]:
            sections.append(Part(name, section.title, items, section.is_brief))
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


def _item(record: dict[str, Any], section: Section) -> Item:
    start, end = (month_of(line_of(record, keys)) for keys in (DATE_KEYS, "endDate"))
    is_span = "startDate" in record and start != end
    return Item(
        title=line_of(record, section.heading),
        body=line_of(record, section.body),
        url=line_of(record, "url"),
        when=f"{start} – {end or 'present'}" if is_span else start or end,
        facts=[line_of(record, key) for key in section.facts.split() if key in record],
        text=line_of(record, section.text),
        points=texts_of(record, "highlights"),
        keywords=texts_of(record, section.keywords),
    )


def _availability(terms: Availability) -> list[Item]:
    remote = terms.remote
    if isinstance(remote, bool):
        remote = "Yes" if remote else "No"
    texts = {
        "Open to": ", ".join(terms.openTo or ()),
        "From": terms.start,
        "Days a week": terms.daysPerWeek,
        "Remote": remote,
        "Time zone": terms.timezone,
        "Rate": terms.rate,
        "Right to work": terms.rightToWork,
    }
    items = [Item(title, text=str(text or "")) for title, text in texts.items()]
    items.append(Item("Book a call", text=bare(terms.booking or ""), url=terms.booking or ""))
    items.append(Item("Note", text=terms.note or ""))
    return [item for item in items if item.text]

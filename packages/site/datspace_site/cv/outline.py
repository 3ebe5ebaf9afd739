"""A CV as headed lists of one kind of item. Its page, PDF, Markdown and the CLI show this."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from datspace_contract.cv.profile import Availability, Profile
from datspace_contract.cv.sections import DATE_KEYS, SECTIONS, Section, line_of, texts_of
from datspace_contract.hosting.labels import N_
from datspace_site.cv.dates import is_ahead, iso_date, month_of
from datspace_site.labels.language import ENGLISH, SiteLabels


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


def outline(profile: Profile, labels: SiteLabels = ENGLISH) -> list[Part]:
    """The sections that have something in them, in the order that they are read."""
    data, sections, _ = profile.plain(), [], labels.gettext
    if profile.availability:
        items = _availability(profile.availability, labels)
        sections.append(Part("availability", _("Availability"), items, is_brief=True))
    for name, section in SECTIONS.items():
        if items := [_item(record, section, labels) for record in data.get(name, [])]:
            sections.append(Part(name, _(section.title), items, section.is_brief))
    return sections


def ways_to_reach(profile: Profile) -> list[Item]:
    """Each has its name as `title`, what to show as `text`, and a `url` if it is a link."""
    basics, email = profile.basics, profile.contact.email
    ways = [
        Item(N_("Email"), text=email, url=f"mailto:{email}"),
        Item(N_("Phone"), text=basics.phone or ""),
        Item(N_("Site"), text=bare(basics.url or ""), url=basics.url or ""),
    ]
    for account in basics.profiles:
        shown = account.username or bare(account.url)
        ways.append(Item(account.network or N_("Profile"), text=shown, url=account.url))
    return [way for way in ways if way.text]


def bare(url: str) -> str:
    """An address as it is printed."""
    return url.split("://", 1)[-1].removeprefix("mailto:").removeprefix("www.").rstrip("/")


def _item(record: dict[str, Any], section: Section, labels: SiteLabels) -> Item:
    start, end = (month_of(line_of(record, keys), labels) for keys in (DATE_KEYS, "endDate"))
    is_span = "startDate" in record and start != end
    span = f"{start} – {end}".strip()
    if not (end or is_ahead(record.get("startDate"))):
        span = labels.gettext("%(start)s – present", start=start)
    return Item(
        title=line_of(record, section.heading),
        body=line_of(record, section.body),
        url=line_of(record, "url"),
        when=span if is_span else start or end,
        facts=[line_of(record, key) for key in section.facts.split() if key in record],
        text=line_of(record, section.text),
        points=texts_of(record, "highlights"),
        keywords=texts_of(record, section.keywords),
    )


def _availability(terms: Availability, labels: SiteLabels) -> list[Item]:
    remote, _ = terms.remote, labels.gettext
    start = terms.start or ""
    if start == iso_date(start):
        start = labels.day(start) if start.count("-") == 2 else labels.month(start)
    if isinstance(remote, bool):
        remote = _("Yes") if remote else _("No")
    texts = {
        _("Open to"): ", ".join(terms.openTo or ()),
        labels.pgettext("available", "From"): start,
        _("Days a week"): terms.daysPerWeek,
        _("Remote"): remote,
        _("Time zone"): terms.timezone,
        _("Rate"): terms.rate,
        _("Right to work"): terms.rightToWork,
    }
    items = [Item(title, text=str(text or "")) for title, text in texts.items()]
    items.append(Item(_("Book a call"), text=bare(terms.booking or ""), url=terms.booking or ""))
    items.append(Item(_("Note"), text=terms.note or ""))
    return [item for item in items if item.text]

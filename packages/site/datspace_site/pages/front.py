"""The front page of `home = "profile"`: who the owner is, and the best of what the site holds."""

from datspace_contract.content.page import PAGE
from datspace_contract.content.work import WORK
from datspace_site.cv.dates import is_current
from datspace_site.cv.outline import Item as Fact
from datspace_site.cv.outline import outline, ways_to_reach
from datspace_site.cv.page import person, portrait_of
from datspace_site.loading.items import Item
from datspace_site.loading.slugs import slugify
from datspace_site.pages.builder import SiteBuilder
from datspace_site.pages.lists import Section, by_kind, list_path, newest_first
from datspace_site.pages.masthead import has_cv, home_path, home_title
from datspace_site.pages.tuner import along, live_stations

_ROLES, _WORKS, _ROWS, _SKILLS = 4, 6, 3, 10


def write_front(builder: SiteBuilder) -> None:
    profile = builder.bundle.profile
    groups = by_kind(builder, builder.content.listed)
    works = groups.pop(WORK)
    sections = [
        Section(kind.title, newest_first(items)[:_ROWS], len(items), list_path(kind))
        for kind, items in groups.items()
        if items and list_path(kind) and kind is not PAGE
    ]
    facts = _from_the_cv(builder)
    for path in ("/", home_path(builder.site)):
        builder.page(
            path,
            "front.html",
            title=home_title(builder.bundle),
            description=builder.site.description,
            glyph=slugify(profile.basics.name) or builder.own_glyph,
            style="front.css",
            person=person(builder.bundle),
            profile=profile,
            portrait=portrait_of(builder),
            has_cv=has_cv(builder.content) and bool(facts.keys() - {"availability"}),
            terms=facts.get("availability", []),
            roles=facts.get("work", [])[:_ROLES],
            skills=[skill.name for skill in profile.skills if skill.name][:_SKILLS],
            ways=[way for way in ways_to_reach(profile) if way.url != profile.basics.url],
            works=chosen(works),
            work_count=len(works),
            sections=sections,
            dial=[along(station.frequency * 10) for station in live_stations(builder)],
        )


def chosen(works: list[Item]) -> list[Item]:
    """The featured works, else those on the dial, else any; newest first."""
    live = [item for item in newest_first(works) if item.entry.is_live]
    featured = [item for item in live if item.is_featured]
    on_dial = [item for item in live if item.work and item.work.frequency]
    return (featured or on_dial or live)[:_WORKS]


def _from_the_cv(builder: SiteBuilder) -> dict[str, list[Fact]]:
    """The CV's sections in its own words, with present roles first and the rate left to the CV."""
    profile, dates = builder.bundle.profile, builder.bundle.cv_dates
    jobs = sorted(
        profile.work, key=lambda job: (is_current(job), dates.get(job.startDate, "")), reverse=True
    )
    elsewhere = dict.fromkeys(("rate", "note", "booking"))
    terms = profile.availability and profile.availability.model_copy(update=elsewhere)
    shown = profile.model_copy(update={"work": jobs, "availability": terms})
    return {part.name: part.items for part in outline(shown, builder.labels)}

"""Publishes the CV: its page, /resume.json, and the owner as linked data."""

import json
from typing import Any
from urllib.parse import unquote, urlsplit

from datspace_contract.content.bundle import Bundle
from datspace_contract.cv.profile import CV, PDF_PATH, Profile
from datspace_contract.cv.sections import DATE_KEYS
from datspace_site.cv.dates import is_current, iso_date, year_of
from datspace_site.cv.outline import bare, outline, ways_to_reach
from datspace_site.cv.profile import profile_file
from datspace_site.loading.slugs import slugify
from datspace_site.pages.builder import SiteBuilder

_SCHEMA = "https://raw.githubusercontent.com/jsonresume/resume-schema/v1.0.0/schema.json"
_DATES = (*DATE_KEYS.split(), "endDate")


def write_cv(builder: SiteBuilder) -> None:
    profile = builder.bundle.profile
    resume = json.dumps(as_resume(profile), indent=2, ensure_ascii=False)
    builder.write("/resume.json", f"{resume}\n")
    entry = next(item.entry for item in builder.content.items if item.entry.kind == CV.name)
    if not entry.has_page:
        return
    sections = outline(profile, builder.labels)
    title = builder.labels.gettext("CV of %(name)s", name=profile.basics.name)
    builder.page(
        entry.path,
        CV.template,
        title=title,
        description=entry.summary or title,
        glyph=slugify(profile.basics.name),
        script="cv/page.js",
        style="cv/page.css",
        markdown=entry.markdown,
        source=profile_file(builder.root).relative_to(builder.root).as_posix(),
        entry=entry,
        profile=profile,
        portrait=portrait_of(builder),
        ways=ways_to_reach(profile),
        sections=sections,
        contents=[(section.name, section.title) for section in sections],
        bare=bare,
        pdf=PDF_PATH,
        person=person(builder.bundle),
    )


def as_resume(profile: Profile) -> dict[str, Any]:
    """In the form of JSON Resume's schema, which lets `contact` and `availability` stay."""
    resume = {"$schema": _SCHEMA, **profile.plain()}
    basics = resume["basics"]
    basics["email"] = resume["contact"].pop("email", None)
    basics["location"] = basics.pop("place", None) or {"city": basics.get("location")}
    tidy: dict[str, Any] = _tidied(resume)
    return tidy


def person(bundle: Bundle) -> dict[str, Any]:
    """The owner, as schema.org JSON-LD."""
    profile, basics = bundle.profile, bundle.profile.basics
    employers = dict.fromkeys(job.name for job in profile.work if is_current(job))
    schools = dict.fromkeys(each.institution for each in profile.education or [])
    facts = {
        "@context": "https://schema.org",
        "@type": "Person",
        "name": basics.name,
        "jobTitle": basics.label,
        "description": basics.summary,
        "url": basics.url,
        "email": profile.contact.email and f"mailto:{profile.contact.email}",
        "sameAs": [account.url for account in basics.profiles],
        "worksFor": [{"@type": "Organization", "name": name} for name in employers],
        "alumniOf": [{"@type": "Organization", "name": name} for name in schools if name],
        "knowsAbout": [word for skill in profile.skills for word in skill.keywords],
        "knowsLanguage": [each.language for each in profile.languages or []],
    }
    tidy: dict[str, Any] = _tidied(facts)
    return tidy


def _tidied(value: Any, key: str = "") -> Any:
    """With dates as ISO 8601, and without what is blank."""
    if isinstance(value, dict):
        parts = {name: _tidied(part, name) for name, part in value.items()}
        if value.get("endDate") and not parts["endDate"]:
            # A start with no end would read as a job that goes on.
            parts.pop("startDate", None)
        return {name: part for name, part in parts.items() if part not in (None, "", [], {})}
    if isinstance(value, list):
        return [item for item in map(_tidied, value) if item]
    if key in _DATES:
        return iso_date(value) or year_of(value)
    return value


def portrait_of(builder: SiteBuilder) -> str | None:
    """The owner's picture, if it is one of this site's files or on a host that pages may load."""
    image = builder.bundle.profile.basics.image or ""
    try:
        url = urlsplit(image)
    except ValueError:
        return None
    if url.scheme == "https" and url.netloc in builder.site.picture_hosts:
        return image
    own = urlsplit(builder.bundle.profile.basics.url or "").netloc
    if url.netloc not in ("", own, *builder.site.domains.values()):
        return None
    path, content = unquote(url.path).lstrip("/"), builder.root / "content"
    file = content / path if path.startswith("media/") else content / "static" / path
    return f"/{path}" if file.is_file() else None

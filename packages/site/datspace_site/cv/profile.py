"""The CV: from its file to a profile that may be published, and from that to an entry."""

import re
from hashlib import sha256
from pathlib import Path
from typing import Any

from datspace_contract.content.entry import Entry
from datspace_contract.content.site import Site
from datspace_contract.cv.profile import CV, PDF_PATH, Place, Profile
from datspace_contract.cv.tools import GET_PROFILE
from datspace_site.cv.dates import is_ahead
from datspace_site.cv.outline import Item, Part, outline, ways_to_reach
from datspace_site.cv.privacy import withhold
from datspace_site.cv.resume import read_resume
from datspace_site.loading.reading import Reader
from datspace_site.markdown.text import as_sentences

_MARKUP = re.compile(r"[\\`*\[\]<~]|&(?=#?\w+;)|\b_|_\b|^[#>+-]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)](?: |$))")


def profile_file(root: Path) -> Path:
    ours, theirs = root / "content" / "profile.json", root / "content" / "resume.json"
    return theirs if theirs.exists() and not ours.exists() else ours


def read_profile(reader: Reader, site: Site | None) -> Profile | None:
    """Without the private fields that `site` does not publish. None if a problem was reported."""
    path = profile_file(reader.root)
    if (unread := path.with_name("resume.json")) != path and unread.exists():
        reader.warn(unread, "is not read, since there is a profile.json; keep one")
    resume = read_resume(reader, path)
    if resume is None:
        return None
    basics = resume.get("basics", {})
    if "name" not in basics:
        reader.report(path, "basics.name: is missing or empty")
        return None
    if not withhold(reader, path, resume, site.publish if site else []):
        return None
    if len({basics.get("email"), resume.get("contact", {}).get("email")} - {None}) > 1:
        reader.warn(path, "basics.email is left out, since contact.email is another address")
    return reader.check(path, Profile, _as_profile(resume))


def _as_profile(resume: dict[str, Any]) -> dict[str, Any]:
    profile = {key: part for key, part in resume.items() if key != "$schema"}
    basics = profile["basics"]
    profile["contact"] = {"email": basics.pop("email", "")} | resume.get("contact", {})
    if isinstance(place := basics.get("location"), dict):
        parts = dict.fromkeys(place[key] for key in Place.model_fields if key in place)
        basics.update(location=", ".join(parts) or None, place=place or None)
    return {"work": [], "projects": [], "skills": []} | profile


def cv_entry(profile: Profile, site: Site, has_page: bool) -> Entry:
    """Where a page of the owner's holds /cv, the entry's address is the tool's."""
    basics, markdown = profile.basics, _markdown(profile)
    return Entry(
        id=CV.id_of(CV.name),
        kind=CV.name,
        slug=CV.name,
        path=CV.path if has_page else GET_PROFILE.path,
        has_page=has_page,
        title=f"CV of {basics.name}",
        summary=basics.label,
        markdown=markdown,
        body=markdown.partition("\n\n")[2].strip(),
        text=_text(profile),
        hash=sha256(markdown.encode()).hexdigest(),
    )


def _escaped(text: str) -> str:
    line = _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
    return _LIST_NUMBER.sub(r"\1\\\2", line)


def _linked(text: str, url: str) -> str:
    address = url.replace("(", "%28").replace(")", "%29").replace("<", "%3C")
    return f"[{_escaped(text)}]({address})" if url and text else _escaped(text)


def _paragraphs(text: str) -> list[str]:
    return [_escaped(line) for line in text.splitlines()]


def _markdown(profile: Profile) -> str:
    basics = profile.basics
    ways = [Item("Location", text=basics.location)] if basics.location else []
    ways += [*ways_to_reach(profile), Item("PDF", text=PDF_PATH[1:], url=PDF_PATH)]
    blocks = [f"# CV of {_escaped(basics.name)}", _escaped(basics.label)]
    blocks += [*_paragraphs(basics.summary), _brief(ways)]
    blocks += _paragraphs(profile.contact.preferences or "")
    for section in outline(profile):
        blocks.append(f"## {section.title}")
        if section.is_brief:
            blocks.append(_brief(section.items))
        else:
            blocks += [block for item in section.items for block in _full(item)]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _brief(items: list[Item]) -> str:
    pairs = [(_escaped(item.title), _linked(item.line, item.url)) for item in items]
    return "\n".join(f"- {': '.join(filter(None, pair))}" for pair in pairs)


def _full(item: Item) -> list[str]:
    return [
        f"### {_linked(item.heading, item.url)}" if item.heading else "",
        _escaped(" · ".join(filter(None, [item.when, *item.facts]))),
        *_paragraphs(item.text),
        "\n".join(f"- {_escaped(point)}" for point in item.points),
        _escaped(", ".join(item.keywords)),
    ]


def _text(profile: Profile) -> str:
    """One line of sentences, each of which can be quoted alone."""
    basics, contact = profile.basics, profile.contact
    parts = [basics.summary, basics.location and f"Lives in {basics.location}"]
    for job in profile.work:
        role = " at ".join(filter(None, [job.position, job.name]))
        years = job.startDate and f"{job.startDate} to {job.endDate or 'now'}"
        if is_ahead(job.startDate) and not job.endDate:
            years = f"from {job.startDate}"
        parts += [", ".join(filter(None, [role, years])), job.description, job.location]
        parts += [job.summary, *job.highlights]
    for section in outline(profile):
        if section.name != "work":
            parts += _sentences(section)
    parts += [contact.email and f"Contact by email: {contact.email}", contact.preferences]
    return as_sentences(filter(None, parts))


def _sentences(section: Part) -> list[str]:
    # People search for "education" and "awards", which the items themselves seldom say.
    sentences = [] if section.name in ("projects", "skills") else [f"{section.title}:"]
    for item in section.items:
        name = ", ".join(filter(None, [item.heading, item.when]))
        sentences += [": ".join(filter(None, [name, item.line])), *item.points]
    return sentences

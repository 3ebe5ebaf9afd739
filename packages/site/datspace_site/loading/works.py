"""A work as the tools give it: its band, its story and its hash."""

from typing import Any

from datspace_contract.content.entry import shortened
from datspace_contract.content.site import Site
from datspace_contract.content.work import MAX_SUMMARY, Story, Work
from datspace_contract.verifier.citation import hash_of
from datspace_site.loading.front_matter import EntryFile
from datspace_site.loading.reading import Reader
from datspace_site.markdown import without_comments


def work_of(file: EntryFile, site: Site, tenths: int | None, summary: str, markdown: str) -> Work:
    fields = file.work
    short = shortened(summary or file.front.title, MAX_SUMMARY)
    hashed = hashed_fields(file, site)
    beats = {beat: hashed.get(beat) or None for beat in Story.model_fields}
    return Work(
        slug=file.slug,
        title=file.front.title,
        frequency=tenths / 10 if tenths else None,
        domain=hashed["domain"],
        status=fields.status,
        summary=short,
        story=Story(**beats),
        links=fields.links,
        facets=fields.facets,
        markdown=markdown,
        hash=hash_of(hashed.pop("body"), hashed),
        description=summary if summary not in ("", short) else None,
        date=file.date,
        tags=file.front.tags or None,
        onDial=None if tenths else False,
    )


def check_bands(reader: Reader, file: EntryFile, site: Site) -> None:
    fields = file.work
    if fields.domain not in _labels(site):
        choices = ", ".join(site.domains.get(band, band) for band in site.bands)
        reader.report(file.path, f"domain: must be one of {choices}")
    for band in fields.facets:
        if band not in site.bands:
            reader.report(file.path, f"facets: {band} is not among the bands in site.toml")


def hashed_fields(file: EntryFile, site: Site) -> dict[str, Any]:
    """What the file says, so that the hash does not move with the dial. An absent key is left out,
    and so are comments, since a citation shows all of this."""
    front, fields = file.front, file.work
    said: dict[str, Any] = {
        "slug": file.slug,
        "title": front.title,
        "summary": front.summary,
        "description": front.description,
        "date": file.date,
        "tags": front.tags or None,
        "cover": front.cover,
        **fields.model_dump(exclude={"featured"}),
        "domain": _labels(site).get(fields.domain, fields.domain),
        "body": file.document.body,
    }
    present = {key: value for key, value in said.items() if value is not None}
    for key in present.keys() & {"summary", "description", "body", *Story.model_fields}:
        if "<!--" in present[key]:
            present[key] = without_comments(present[key])
    return present


def _labels(site: Site) -> dict[str, str]:
    """Each way to name a band, and what the band is called."""
    return {name: site.label(b) for b in site.bands for name in (b, f".{b}", site.label(b))}

"""A CV for one application: a small file chooses and orders what the whole CV has."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal
from unicodedata import normalize

from pydantic import BeforeValidator

from datspace_contract.content.site import Site
from datspace_contract.core.model import Model, OneLine, Text
from datspace_contract.cv.profile import Job, Profile
from datspace_site.cv.outline import outline
from datspace_site.cv.pdf import sheet_of
from datspace_site.cv.profile import read_profile
from datspace_site.labels.language import labels_of
from datspace_site.loading.reading import ContentError, Reader

_STARTER = """\
# The CV for one application. Delete or reorder lines; without a key, that part stays whole.
# A few words of a job or a highlight are enough to choose it.

headline = {headline}
# summary = "Why you fit this role."
# true adds the phone number of your CV. You may write a number here instead.
phone = {phone}
# paper = "letter"
sections = {sections}
"""


def _listed(value: object) -> object:
    return [value] if isinstance(value, str | dict) else value


Words = Annotated[list[Text] | None, BeforeValidator(_listed)]
_Paper = Annotated[Literal["a4", "letter"], BeforeValidator(lambda name: str(name).lower())]


class ChosenJob(Model):
    name: Text
    highlights: Words = None


class Tailoring(Model):
    headline: Annotated[Text, OneLine] | None = None
    summary: Text | None = None
    phone: bool | Annotated[Text, OneLine] | None = None
    paper: _Paper | None = None
    sections: Words = None
    jobs: Annotated[list[ChosenJob] | None, BeforeValidator(_listed)] = None


def starter(root: Path, site: Site) -> str:
    """A file that chooses everything. Raises ContentError."""
    profile = _profile(Reader(root), site)
    sections = sorted((part.name for part in outline(profile)), key="availability".__eq__)
    text = _STARTER.format(
        phone=_quoted(bool(profile.basics.phone)),
        headline=_quoted(profile.basics.label),
        sections=_quoted(sections),
    )
    for name, job in zip(_names(profile.work), profile.work, strict=True):
        points = "".join(f"  {_quoted(point)},\n" for point in job.highlights)
        text += f"\n[[jobs]]\nname = {_quoted(name)}\n"
        text += f"highlights = [\n{points}]\n" if points else ""
    return text


def tailored_sheet(root: Path, site: Site, file: Path) -> str:
    """What the PDF says. Raises ContentError with each choice that the CV does not bear out."""
    reader = Reader(root)
    wanted = reader.read(file, Tailoring)
    if wanted is None:
        raise ContentError(reader.problems)
    publish = [*site.publish, "phone"] if wanted.phone is True else site.publish
    site = site.model_copy(update={"publish": publish, "cv_paper": wanted.paper or site.cv_paper})
    profile = _profile(reader, site)

    def choose(key: str, words: Sequence[str], among: Sequence[str]) -> list[int]:
        places = []
        for each in words:
            try:
                places.append(_place_of(each, among))
            except ValueError as fault:
                reader.report(file, f"{key}: {_quoted(each)} {fault}")
        for twice in {place for place in places if places.count(place) > 1}:
            reader.report(file, f"{key}: {_quoted(among[twice])} is chosen twice")
        return places

    if wanted.jobs is not None:
        places = choose("jobs", [job.name for job in wanted.jobs], _names(profile.work))
        jobs = []
        for chosen, place in () if reader.problems else zip(wanted.jobs, places, strict=True):
            job = profile.work[place]
            if chosen.highlights is not None:
                key = f"highlights of {_quoted(chosen.name)}"
                points = [
                    job.highlights[at] for at in choose(key, chosen.highlights, job.highlights)
                ]
                job = job.model_copy(update={"highlights": points})
            jobs.append(job)
        whole, profile = profile, profile.model_copy(update={"work": jobs})
    else:
        whole = profile
    names = [part.name for part in outline(whole)]
    order = sorted(names, key="availability".__eq__)
    if wanted.sections is not None:
        order = [names[at] for at in choose("sections", wanted.sections, names)]
    if isinstance(wanted.phone, str) and not any(map(str.isdigit, wanted.phone)):
        reader.report(file, "phone: must be true or false, without quotes, or a number in quotes")
    elif wanted.phone is True and not profile.basics.phone:
        reader.report(file, 'phone: the CV has none; write the number here, as phone = "+44 …"')
    if reader.problems:
        raise ContentError(reader.problems)
    phone = profile.basics.phone if wanted.phone is True or wanted.phone is None else wanted.phone
    basics = {"label": wanted.headline, "summary": wanted.summary}
    basics = {key: text for key, text in basics.items() if text} | {"phone": phone or None}
    profile = profile.model_copy(update={"basics": profile.basics.model_copy(update=basics)})
    labels = labels_of(root, site.language)
    parts = {part.name: part for part in outline(profile, labels)}
    return sheet_of(profile, [parts[name] for name in order if name in parts], site, labels)


def _profile(reader: Reader, site: Site) -> Profile:
    if (profile := read_profile(reader, site)) is None:
        raise ContentError(reader.problems, reader.warnings)
    return profile


def _names(jobs: Sequence[Job]) -> list[str]:
    """Each job as its heading, with its start if that does not tell it from another."""
    names = [", ".join(filter(None, [job.position, job.name])) for job in jobs]
    return [
        name if name and names.count(name) == 1 else f"{name} ({job.startDate or number})".strip()
        for number, (name, job) in enumerate(zip(names, jobs, strict=True), 1)
    ]


def _place_of(words: str, among: Sequence[str]) -> int:
    """Of the one text that is these words, or else has them. Raises ValueError."""
    sought, texts = _folded(words), list(map(_folded, among))
    if sought in texts:
        return texts.index(sought)
    places = [at for at, text in enumerate(texts) if sought in text]
    if len(places) == 1:
        return places[0]
    if places:
        raise ValueError(f"could be {' or '.join(_quoted(among[at]) for at in places)}")
    raise ValueError(f"is not in the CV, which has {', '.join(map(_quoted, among)) or 'none'}")


def _folded(text: str) -> str:
    return " ".join(normalize("NFKC", text).replace("’", "'").casefold().split())


def _quoted(value: str | bool | list[str]) -> str:
    return json.dumps(value, ensure_ascii=False)

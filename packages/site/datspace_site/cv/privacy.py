"""Keeps the owner's phone number, street and postal code out of the published CV."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from datspace_site.loading.reading import Reader

_OFFSET = re.compile(r"(UTC|GMT|CET) ?[+\-−±] ?[0-9:.]+", re.IGNORECASE)
# A street or a house can do without a number.
_STREET = re.compile(
    r"\b(street|road|lane|avenue|drive|close|court|crescent|place|square|terrace|way|row|mews"
    r"|gardens|yard|wharf|boulevard|house|cottage|farm|flat|apartment|apt|suite|rd|ave|blvd|ln"
    r"|manor|lodge|rectory|vicarage|farmhouse|bungalow|barn|mansions|buildings?|chalet|maison"
    r"|rue|chemin|rua|avenida|calle|carrer|plaza|via|viale|piazza|ulica|ul)\b|\w st\b"
    r"|(straße|strasse|str\.|gasse|platz|allee|weg|straat|laan|gracht|gatan|vägen|vej|katu)(?!\w)",
    re.IGNORECASE,
)
# As in "The Laurels, Otley". Few places are named so.
_HOUSE = re.compile(
    r"the (?!hague|netherlands|bronx|woodlands|villages|gambia|bahamas|philippines)[^,]+,",
    re.IGNORECASE,
)
# A city, its region and its country.
_MOST_PARTS = 3
# Shorter than this, a postal code by itself may be a count, or part of a date.
_TELLING_LENGTH = 7


def withhold(reader: Reader, path: Path, resume: dict[str, Any], publish: Sequence[str]) -> bool:
    """Takes out what `publish` does not name. False, and reported, if another field has it too."""
    basics = resume["basics"]
    location = basics.get("location")
    place = location if isinstance(location, dict) else {}
    records = {"phone": basics, "address": place, "postalCode": place}
    private = [(key, at.pop(key)) for key, at in records.items() if key in at.keys() - set(publish)]
    doubted = [
        (place, key) for key in ("city", "region") if _is_more_than_a_town(place.get(key, ""))
    ]
    if isinstance(location, str) and _may_be_address(location):
        doubted.append((basics, "location"))
    for record, key in [] if {"address", "postalCode"} <= set(publish) else doubted:
        private.append(("address", record.pop(key)))
        why = "is left out, as it may hold a street or a postal code"
        reader.warn(path, f'the {key} {why}; write "location": {{"city": "Leeds"}}')
    # A phone number may hold a postal code's digits by chance.
    others = resume | {"basics": basics | {"phone": None}}
    published = _run_together(json.dumps(others, ensure_ascii=False))
    copied = dict.fromkeys(
        key
        for key, value in private
        for form in _telling_forms(key, value, place)
        if key not in publish and _run_together(form) in published
    )
    for key in copied:
        ways = f'take it out there, or add "{key}" to publish in site.toml'
        reader.report(path, f"the {key} is withheld, but another field has it; {ways}")
    return not copied


def _has_number(text: str) -> bool:
    return any(map(str.isdigit, _OFFSET.sub("", text)))


def _may_be_address(text: str) -> bool:
    is_named = bool(_STREET.search(text) or _HOUSE.match(text))
    return _has_number(text) or is_named or len(_parts(text)) > _MOST_PARTS


def _is_more_than_a_town(text: str) -> bool:
    """One name is taken at its word, as Federal Way is a city."""
    return _may_be_address(text) if len(_parts(text)) > 1 else _has_number(text)


def _parts(text: str) -> list[str]:
    return [part.strip() for part in re.split(r"[,;\n]", text) if part.strip()]


def _telling_forms(key: str, value: str, place: dict[str, str]) -> list[str]:
    """How a private value would stand in other text, where it could be nothing else."""
    forms = [value]
    if key == "address":
        # People put a city there too, which a job may well name.
        forms = [part for part in _parts(value) if _may_be_address(part)]
    elif key == "postalCode":
        forms += [form for name in place.values() for form in (value + name, name + value)]
    elif digits := re.sub(r"\D", "", value):
        # With another prefix: 020 7946 0000 for +44 20 7946 0000.
        forms.append(digits[-9:])
    return [form for form in forms if len(form) >= _TELLING_LENGTH]


def _run_together(text: str) -> str:
    """So that +44 20 7946 0000 is found in a link to wa.me/442079460000."""
    return re.sub(r"[\s()+.,-]", "", text).lower()

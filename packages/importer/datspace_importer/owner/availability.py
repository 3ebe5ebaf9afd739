"""When the owner is free for work, from a data file whose keys the CV knows."""

import re
from typing import Any

from datspace_contract.cv.profile import Availability
from datspace_importer.reading import stated, values
from datspace_importer.reading.source import Source

_FILE = re.compile(r"(_?data|src/data)/availability\.(json|ya?ml|toml)")
_KEYS = {(field.alias or name).lower() for name, field in Availability.model_fields.items()}
_RATE = re.compile(r"(hour|day|week|month|year)rate[a-z]{3}")
_TEMPLATES = re.compile(r"(themes|_?layouts|_includes|src)/.*\.(html|astro|[jt]sx?)")


def availability_in(source: Source) -> dict[str, Any]:
    file = next(filter(_FILE.fullmatch, source.files), None)
    if file is None:
        return {}
    templates = [source.peek(name) for name in filter(_TEMPLATES.fullmatch, source.files)]
    if source.is_ignored(file) or not any("availability" in text for text in templates):
        why = "no template was seen to show it, or an ignore file names it"
        fix = "to publish it, put it under `availability` in content/profile.json"
        source.hold(file, f"was not imported: {why}; {fix}")
        return {}
    terms = {}
    for key, value in values.table(source.data(file)).items():
        letters = re.sub("[^a-z]", "", key.lower())
        if letters in _KEYS or _RATE.fullmatch(letters):
            stated.use(value)
            terms[key] = stated.bare(value)
    if terms:
        source.ask(file, "is public now, with any rate; see `availability` in content/profile.json")
    return terms

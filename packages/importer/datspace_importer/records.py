"""Many themes keep projects as records in a data file. Each becomes a work."""

import re
from typing import Any

from datspace_importer.holding import read_marks
from datspace_importer.reading import documents, values
from datspace_importer.reading.body import Body
from datspace_importer.reading.model import Document
from datspace_importer.reading.source import Source

_PROJECTS_FILE = re.compile(
    r"(_?data|src/data|src/content)/(projects|portfolio)\.(ya?ml|json|toml)"
)


def _records(said: Any) -> list[Any]:
    """A list's records. Anatole and others have them in groups, each with a list of its own."""
    records = []
    for record in values.items(said):
        inner = values.items(record, "portfolioitem", "projects", "items")
        if not inner or not all(isinstance(each, dict) for each in inner):
            records.append(record)
            continue
        # What hides the group hides its records.
        marks = {
            key: value
            for key, value in record.items()
            if isinstance(value, str) and key not in ("title", "name", "description")
        }
        records += [marks | each for each in inner]
    return records


def works_in_data(source: Source) -> list[Document]:
    works = []
    for file in filter(_PROJECTS_FILE.fullmatch, source.files):
        said = source.data(file)
        records = _records(values.get(said, "projects", "items", "list", "portfolioitems") or said)
        for number, record in enumerate(records, 1):
            if title := values.text(record, "title", "name"):
                work = Document(file, record, Body(source, file, "", 0), "work", title)
                work.date = documents.date_in(work, "date", "year")
                work.tags = documents.tags_in(record)
                read_marks(work)
                if work.unlisted_by:
                    work.hold(f"{title} had no page, and its `{work.unlisted_by}` hid it")
                works.append(work)
            else:
                source.note(file, f"record {number} was not imported: it has no title or name")
    return works

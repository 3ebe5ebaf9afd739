"""A CV in a file of its own."""

from pathlib import Path

from datspace_importer.errors import CannotImport
from datspace_importer.intake.model import Found, Intake
from datspace_importer.profile import problems_in
from datspace_importer.reading import values
from datspace_importer.reading.model import OldSite
from datspace_importer.reading.source import Source

_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".pages")


def recognises(path: Path) -> bool:
    return path.is_file() and path.suffix.lower() in (".json", *_DOCUMENTS)


def read(path: Path, _: Intake) -> Found:
    if path.suffix.lower() in _DOCUMENTS:
        raise CannotImport(
            f"{path} cannot be read: ask an AI assistant to “turn this CV into JSON Resume "
            "(jsonresume.org/schema)”, check the answer, save it as resume.json and import that."
        )
    source = Source(path.parent, files={path.name: path})
    resume = values.table(source.settings(path.name))
    if not values.text(resume, "basics.name"):
        raise CannotImport(f"{path} is not a JSON Resume: it has no basics.name.")
    # Before any merge, which would pass over a key that marks an item as private.
    if problems := problems_in(resume):
        raise CannotImport("\n  ".join([f"{path} cannot be the CV:", *problems]))
    return source, OldSite("JSON Resume", resume=resume)

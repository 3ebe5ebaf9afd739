"""Finds every marked label, and brings labels.pot and each catalogue up to date: `make labels`."""

from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.pofile import write_po

from datspace_site.labels.catalogues import OURS, TEMPLATE, forms_of, parse

ROOT = Path(__file__).parents[1]
_FOLDERS = ("packages/contract", "packages/site", "workers/ai")
_METHODS = {".py": "python", ".html": "jinja2.ext:babel_extract", ".js": "javascript"}


def marked() -> Catalog:
    labels = Catalog()
    for path in _sources():
        with path.open("rb") as file:
            found = extract(_METHODS[path.suffix], file, DEFAULT_KEYWORDS, (), {"silent": "false"})
            for _line, label, _comments, context in found:
                place = "/".join(path.parts[-2:])
                labels.add(label, context=context, locations=[(place, 0)])
    return labels


def _sources() -> Iterator[Path]:
    for folder in _FOLDERS:
        for path in sorted((ROOT / folder).glob("datspace_*/**/*")):
            if path.suffix in _METHODS:
                text = path.read_text("utf-8")
                if "_(" in text or "gettext(" in text:
                    yield path


def main() -> None:
    labels = marked()
    with TEMPLATE.open("wb") as file:
        write_po(file, labels, width=0, omit_header=True, include_lineno=False)
    for path in sorted(OURS.glob("*.po")):
        text = path.read_text("utf-8")
        catalogue = parse(text)
        catalogue.update(labels, no_fuzzy_matching=True, update_creation_date=False)
        with path.open("wb") as file:
            # The header as it was: Babel's would add dates and blanks to fill in.
            file.write(text.partition("\n\n")[0].encode() + b"\n\n")
            write_po(file, catalogue, 0, no_location=True, omit_header=True, ignore_obsolete=True)
        missing = sum(not all(forms_of(message.string)) for message in catalogue if message.id)
        print(f"{path.name}: {missing} of {len(labels)} labels to translate")


if __name__ == "__main__":
    main()

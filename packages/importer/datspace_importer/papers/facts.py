"""A paper's or a talk's front matter, under the keys of its section."""

import posixpath
import re
from typing import Any

from selectolax.lexbor import LexborHTMLParser

from datspace_importer.layout import Entry
from datspace_importer.links import Dead, Links
from datspace_importer.markup import snippets
from datspace_importer.papers.sections import FOLDERS, LINKS, TEXTS
from datspace_importer.reading import documents, values
from datspace_importer.reading.model import Document, OldSite
from datspace_site.loading.slugs import slugify
from datspace_site.markdown import phrase

_TAG = re.compile(r"</?(?:[abiup]|em|strong|span|su[bp]|font|br)\b(?:\s[^<>]*)?/?>")
_DOI = re.compile(r"10\.[\d.]+/\S+")
# Hugo Blox's numbers, and then the names that it took from CSL.
_FORMATS = {
    **{"1": "Conference paper", "2": "Journal article", "3": "Preprint", "4": "Report"},
    **{"5": "Book", "6": "Book section", "7": "Thesis", "8": "Patent", "0": ""},
    **{"paper-conference": "Conference paper", "article-journal": "Journal article"},
    "article": "Preprint",
}


def take_facts(entry: Entry, links: Links) -> dict[str, Any]:
    """Takes them out of the old front matter. Other kinds of entry have none."""
    document = entry.document
    if document.kind not in FOLDERS:
        return {}
    front = document.front
    facts: dict[str, Any] = {"authors": _authors(document, links.old)}
    notes = map(values.line, values.items(_take(front, "author_notes")))
    noted = zip(facts["authors"], notes, strict=False)
    facts["author_notes"] = "; ".join(f"{name}: {note}" for name, note in noted if note)
    for key, names in TEXTS.items():
        if key not in facts and (name := next((n for n in names if values.text(front, n)), "")):
            said = values.line(_take(front, name))
            # A .bib's words are plain already.
            facts[key] = said if key == "doi" or document.file.endswith(".bib") else _plain(said)
    if slugify(facts.get("format", "")) in (document.section, document.kind, "publication"):
        facts.pop("format", None)
    if types := values.words(_take(front, "publication_types")):
        facts["format"] = ", ".join(_FORMATS.get(name, name.capitalize()) for name in types)
    if (said := facts.pop("doi", "")) and (doi := _DOI.search(said)):
        facts["doi"] = doi[0]
    elif said:
        documents.note_key(document, "doi", f"{said} was left out: it is not a DOI")
    return {key: value for key, value in (facts | _links(entry, links)).items() if value}


def _take(front: dict[str, Any], path: str) -> Any:
    """Removes a key, and gives its value."""
    above, _, name = path.rpartition(".")
    table = values.get(front, above) if above else front
    return values.get(next((table.pop(k) for k in list(table) if str(k).lower() == name), None))


def _plain(markdown: str) -> str:
    return values.line(LexborHTMLParser(str(phrase(_TAG.sub("", markdown)))).text())


def _authors(document: Document, old: OldSite) -> list[str]:
    key = next((key for key in TEXTS["authors"] if values.get(document.front, key)), "")
    said = _take(document.front, key)
    if isinstance(said, str):
        said = re.split(r";" if ";" in said else r",? (?:and|&) |,", _plain(said))
    names = (values.line(each) or values.text(each, "name") for each in values.items(said))
    return [_full_name(name, document, old) for name in names if name]


def _full_name(name: str, document: Document, old: OldSite) -> str:
    """In Hugo Blox, an author such as `admin` may be the name of a profile."""
    source = document.body.source
    if file := source.first(*(f"content/author{s}/{name}/_index.md" for s in ("s", ""))):
        profile = documents.read_document(source, file)
        return values.text(profile.front if profile else {}, "name", "title") or name
    if file := source.first(f"data/authors/{name}.yaml"):
        return values.text(source.settings(file), "name.display", "name", "title") or name
    return (old.author or name) if name in ("admin", "me") else re.sub(r"\*\*|</?\w+>", "", name)


def _links(entry: Entry, links: Links) -> dict[str, str]:
    """Those that have no key of ours are added to the text."""
    document = entry.document
    said = [
        (key, values.line(_take(document.front, name)))
        for key, names in LINKS.items()
        for name in names
        if values.text(document.front, name)
    ]
    for link in values.items(_take(document.front, "links") or _take(document.front, "url_custom")):
        label = values.text(link, "name", "label", "title", "type", "icon") or "Link"
        said.append((label, values.text(link, "url", "href", "link")))
    # Hugo Blox finds these two by their names.
    by_name = {f"{posixpath.basename(posixpath.dirname(document.file))}.pdf": "pdf"}
    by_name["cite.bib"] = "cite"
    said += [(key, name) for name, key in by_name.items() if name in entry.files]
    found: dict[str, str] = {}
    others = []
    for label, address in dict.fromkeys(said):
        try:
            new = links.link(address, entry) if address else ""
        except Dead as why:
            documents.note_key(document, label, f"was left out, as {address} {why}")
            continue
        key = label.lower()
        if key in LINKS and key not in found and re.fullmatch(r"https?://\S+|[^:#][^:]*", new):
            found[key] = new
        elif new and new not in found.values():
            others.append(f"- {snippets.link(label[:1].upper() + label[1:], address)}")
    if others:
        end = len(document.body.text)
        document.body.edit([(end, end, "\n\n" + "\n".join(others))])
    return found

"""Hugo's ways to name a page: in a `ref`, and in a menu."""

import posixpath

from datspace_importer.markup.snippets import file_address
from datspace_importer.reading import values
from datspace_importer.reading.paths import HTML, MARKDOWN, rooted, suffix
from datspace_importer.reading.time_limit import timed
from datspace_importer.sources.hugo.pages import Language, Page


def find(language: Language, page: Page | None, reference: str) -> str:
    """The address for a `ref`: sought beside the page, from the top, then by name alone."""
    name, mark, fragment = reference.partition("#")
    if not name:
        return reference
    path = name.strip("/")
    if suffix(path) in (*MARKDOWN, *HTML):
        path = posixpath.join(posixpath.dirname(path), language.name_of(path)[0])
    if posixpath.basename(path) in ("index", "_index"):
        path = posixpath.dirname(path)
    starts = [""]
    if page and not name.startswith("/"):
        starts = [posixpath.dirname(page.path), page.path, ""]
    wanted = [rooted(f"{start}/{path}").strip("/").lower() for start in starts]
    by_path = language.by_path
    with timed(0):  # This grows with the site, and not with the file.
        wanted += [key for key in by_path if key.endswith(f"/{path.lower()}")]
    found = next((by_path[key] for key in wanted if key in by_path), None)
    address = file_address(found.document.file) if found else rooted(f"{language.prefix}/{path}/")
    return address + mark + fragment


def menu_of(language: Language) -> list[tuple[str, str]]:
    menus = values.table(language.config, "menus", "menu")
    name = next((n for n in ("main", "header", "nav", *menus) if values.get(menus, n)), "main")
    entries = []
    for entry in values.items(menus, name):
        reference = values.text(entry, "pageRef")
        address = find(language, None, reference) if reference else values.text(entry, "url")
        label = values.text(entry, "name", "title", "identifier")
        entries.append((values.number(entry, "weight"), label, address))
    for page in language.pages.values():
        front = page.document.front
        said = values.get(front, "menus", "menu")
        if name in (values.table(said) or values.words(said)):
            entry = values.get(said, name)
            label = values.text(entry, "name") or values.text(front, "linkTitle", "title")
            weight = values.number(entry, "weight") or values.number(front, "weight")
            entries.append((weight, label, file_address(page.document.file)))
    entries.sort(key=lambda entry: (entry[0] == 0, entry[0]))
    return [(label, address) for _, label, address in entries]

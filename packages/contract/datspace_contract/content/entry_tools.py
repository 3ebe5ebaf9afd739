"""The tools that list entries of every kind, and read one."""

import re
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import urlencode

from pydantic import AfterValidator, BeforeValidator, Field

from datspace_contract.content import catalog_file
from datspace_contract.content.addresses import locate
from datspace_contract.content.entry import Listing, shortened
from datspace_contract.core.errors import Problem, echo
from datspace_contract.core.model import Model, Trimmed, Whole
from datspace_contract.registry.tool import Source, Tool

if TYPE_CHECKING:
    from datspace_contract.content.catalog import Catalog

# In characters.
PART_LENGTH = 12_000
_LONGEST_SUMMARY = 200
_MOST_TAGS = 50
_DATE = re.compile(r"[0-9]{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12][0-9]|3[01])([T ].*)?)?)?")


class EntryName(Model):
    id: Annotated[str, Field(min_length=1, max_length=2000), Trimmed] = Field(
        description="An id, path or url from search or list_entries."
    )


class Fetched(Model):
    id: str
    title: str
    text: str
    url: str
    metadata: dict[str, Any]


def parts_of(text: str) -> list[str]:
    """Cut after a paragraph where there is one near. Joined, the parts are the text."""
    parts, start = [], 0
    while len(text) - start > PART_LENGTH:
        end = start + PART_LENGTH
        for gap in ("\n\n", "\n", " "):
            if (at := text.rfind(gap, end - PART_LENGTH // 4, end)) > 0:
                end = at + len(gap)
                break
        parts.append(text[start:end])
        start = end
    return [*parts, text[start:]]


def citation_path(id: str) -> str:
    return f"/api/cite?{urlencode({'id': id}, safe=':')}"


def _named_keys(catalog: "Catalog", entry: Listing, *, brief: bool = False) -> dict[str, Any]:
    """The values of the keys that its section names. A list has no room for paragraphs."""
    section = catalog.bundle.site.sections.get(catalog.kinds[entry.kind].folder)
    if not (section and section.keys):
        return {}
    fields = catalog.entry(entry.id).fields.items()
    return {k: v for k, v in fields if not (brief and section.keys[k].type == "paragraph")}


async def fetch(source: Source, wanted: EntryName) -> Fetched:
    entry, number = locate(source.catalog, wanted.id, source.origin)
    parts = parts_of(entry.markdown)
    if number > len(parts):
        fix = f"Its last part is {entry.id}~{len(parts)}."
        raise Problem("not_found", f"{entry.id} has no part {number}.", fix)
    metadata: dict[str, Any] = {"kind": entry.kind, "hash": entry.hash}
    if entry.date:
        metadata["date"] = entry.date
    if entry.tags:
        metadata["tags"] = entry.tags
    if fields := _named_keys(source.catalog, entry):
        metadata["fields"] = fields
    if len(parts) > 1:
        metadata |= {"part": number, "parts": len(parts)}
    if number < len(parts):
        metadata["next"] = f"{entry.id}~{number + 1}"
    if event := await source.publication(entry):
        metadata["publish"] = {"seq": event.seq, "at": event.at, "revision": event.data["revision"]}
        metadata["citation"] = source.origin + citation_path(entry.id)
    return Fetched(
        id=entry.id,
        title=entry.title,
        text=parts[number - 1],
        url=source.origin + entry.path,
        metadata=metadata,
    )


def _as_text(value: Any) -> Any:
    return str(value) if type(value) is int else value


def _a_date(text: str) -> str:
    if not _DATE.fullmatch(text):
        raise ValueError("must be a year, a month or a day, such as 2025 or 2025-04-02")
    return text[: len("2025-04-02")]


Word = Annotated[str, Field(min_length=1, max_length=100), Trimmed, BeforeValidator(_as_text)]
Date = Annotated[Word, AfterValidator(_a_date)]


class EntriesQuery(Model):
    kind: Word | None = Field(default=None, description="work, post or page.")
    tag: Word | None = None
    since: Date | None = Field(default=None, description="2025, 2025-04 or 2025-04-02; inclusive.")
    until: Date | None = None
    limit: Annotated[int, Field(ge=1, le=100, strict=True), Whole] = 15
    cursor: Word | None = Field(default=None, description="The last nextCursor.")


class Listed(Model):
    id: str
    title: str
    summary: str
    url: str
    date: str | None = None
    tags: list[str] | None = None
    fields: dict[str, Any] | None = None


class Entries(Model):
    entries: list[Listed]
    total: int
    tags: dict[str, int]
    nextCursor: str | None = None


def list_entries(source: Source, query: EntriesQuery) -> Entries:
    catalog = source.catalog
    if query.cursor and not re.fullmatch("[0-9]{1,9}", query.cursor):
        fix = "Pass the nextCursor of the page before, or leave cursor out."
        raise Problem("invalid_input", f"{echo(query.cursor)} is not a cursor.", fix)
    where, values = _filter(catalog, query)
    tags = catalog_file.count_tags(catalog.db, where, values, _MOST_TAGS)
    if query.tag:
        where += " AND row IN (SELECT row FROM tags WHERE folded = ?)"
        values.append(query.tag.casefold())
    [(total,)] = catalog.db.execute(f"SELECT count(*) FROM listed WHERE {where}", values)
    start = int(query.cursor or 0)
    clauses = f"WHERE {where} AND NOT is_unlisted ORDER BY date DESC, row LIMIT ? OFFSET ?"
    found = [
        Listed(
            id=entry.id,
            title=entry.title,
            summary=shortened(entry.summary, _LONGEST_SUMMARY),
            url=source.origin + entry.path,
            date=entry.date,
            tags=entry.tags or None,
            fields=_named_keys(catalog, entry, brief=True) or None,
        )
        for entry in catalog.listings(clauses, *values, query.limit, start)
    ]
    following = str(start + query.limit) if start + query.limit < total else None
    return Entries(entries=found, total=total, tags=tags, nextCursor=following)


def _filter(catalog: "Catalog", query: EntriesQuery) -> tuple[str, list[str]]:
    """The condition on kind and dates, and its values."""
    kinds = [kind.name for kind in catalog.kinds.values() if kind.has_folder]
    if query.kind:
        kinds = [_kind_named(catalog, query.kind)]
    conditions, values = [f"kind IN ({', '.join('?' for _ in kinds)})"], list(kinds)
    for bound, comparison in ((query.since, ">="), (query.until, "<=")):
        if bound:
            # Each is cut to the other's length, so an entry of 2025 is in every month of 2025.
            conditions.append(f"substr(date, 1, length(?)) {comparison} substr(?, 1, length(date))")
            values += [bound, bound]
    return " AND ".join(conditions), values


def _kind_named(catalog: "Catalog", name: str) -> str:
    for kind in catalog.kinds.values():
        if name.lower() in (kind.name, f"{kind.name}s", kind.folder):
            return kind.name
    fix = f"Set kind to one of {', '.join(catalog.kinds)}."
    raise Problem("invalid_input", f"There is no kind {echo(name)}.", fix)


FETCH = Tool(
    name="fetch",
    description=(
        "Returns any work, post, page or the CV as Markdown, with its publish event. "
        "For a long one, fetch metadata.next."
    ),
    input=EntryName,
    output=Fetched,
    run=fetch,
    positional="id",
    example={"id": "cv"},
    cacheable=True,
)

LIST_ENTRIES = Tool(
    name="list_entries",
    description="Returns works, posts and pages, newest first, with the commonest tags.",
    input=EntriesQuery,
    output=Entries,
    run=list_entries,
    path="/api/entries",
    command="entries",
    example={"limit": 3},
    cacheable=True,
)

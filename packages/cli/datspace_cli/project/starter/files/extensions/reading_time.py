"""An example tool. Agents find it over MCP and JSON, and `datspace reading-time` calls it.

Each file here can add tools, routes and kinds of entry. Change this one, or delete it.
"""

from datspace import Extension, Model, Source, Tool

WORDS_A_MINUTE = 200


class Wanted(Model):
    kind: str | None = None


class ReadingTime(Model):
    entries: int
    minutes: int


def reading_time(source: Source, wanted: Wanted) -> ReadingTime:
    counts = [len(entry.markdown.split()) for entry in source.catalog.entries(wanted.kind)]
    return ReadingTime(entries=len(counts), minutes=round(sum(counts) / WORDS_A_MINUTE))


extension = Extension(
    tools=[
        Tool(
            name="reading_time",
            description="Returns how long it takes to read every entry, or those of one kind.",
            input=Wanted,
            output=ReadingTime,
            run=reading_time,
            cacheable=True,
        )
    ]
)

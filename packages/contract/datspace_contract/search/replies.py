"""What search gives back, and how that is kept to its size."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import Any, NamedTuple

from pydantic import Field
from pydantic_core import to_json

from datspace_contract.core.model import Model, Slug
from datspace_contract.search.passages import clipped

# With the envelope, a reply for ten stays under 6,000 bytes.
_BYTES_FOR_EACH, _FEWEST_COUNTED = 590, 10
_SHORTEST_SNIPPET, _LONGEST_SNIPPET = 48, 720


class Hit(Model):
    slug: Slug
    title: str
    snippet: str


class PageHit(Model):
    title: str
    snippet: str
    url: str


class Result(Model):
    id: str
    title: str
    url: str
    text: str


class Matches(Model):
    hits: list[Hit]
    pages: list[PageHit] = []
    results: list[Result] = []
    unknownWords: dict[str, list[str]] | None = Field(
        default=None, description="Found nowhere; each with what was sought instead."
    )


class Match(NamedTuple):
    id: str
    title: str
    url: str
    text: str
    # Only for a work: `hits` holds works alone, by the slug that get_work takes.
    slug: str | None


def reply_of(
    matches: Sequence[Match], limit: int, unknown: dict[str, list[str]], clues: Sequence[str]
) -> Matches:
    """To fit, snippets are shortened. Only if titles leave them no room do the last matches go."""
    budget = _BYTES_FOR_EACH * max(limit, _FEWEST_COUNTED)
    reply = _laid_out(matches, limit, unknown)
    excess = _size(reply) - budget
    kept = list(matches)
    if excess > 0:
        sizes = [(len(match.text.encode()), _shown(at, limit)) for at, match in enumerate(kept)]
        while len(kept) > 1 and _saved(sizes, _SHORTEST_SNIPPET) < excess:
            sizes.pop()
            kept.pop()
            excess = _size(_laid_out(kept, limit, unknown)) - budget
        size = _longest_that_fits(sizes, excess)
        kept = [match._replace(text=clipped(match.text, size, clues)) for match in kept]
        reply = _laid_out(kept, limit, unknown)
    return Matches.model_validate(reply)


def _size(reply: dict[str, Any]) -> int:
    """The bytes of the reply as it is sent."""
    return len(to_json(reply, indent=2))


def _shown(at: int, limit: int) -> int:
    """How many times a match's text is in the reply."""
    return 2 if at < limit else 1


def _saved(sizes: list[tuple[int, int]], most: int) -> int:
    return sum((size - most) * times for size, times in sizes if size > most)


def _longest_that_fits(sizes: list[tuple[int, int]], excess: int) -> int:
    choices = range(_LONGEST_SNIPPET, _SHORTEST_SNIPPET, -1)
    return _LONGEST_SNIPPET - bisect_left(choices, excess, key=lambda most: _saved(sizes, most))


def _laid_out(
    matches: Sequence[Match], limit: int, unknown: dict[str, list[str]]
) -> dict[str, Any]:
    reply: dict[str, Any] = {"hits": [], "pages": [], "results": []}
    for at, (id, title, url, text, slug) in enumerate(matches):
        if slug:
            reply["hits"].append({"slug": slug, "title": title, "snippet": text})
        else:
            reply["pages"].append({"title": title, "snippet": text, "url": url})
        if at < limit:
            reply["results"].append({"id": id, "title": title, "url": url, "text": text})
    if unknown:
        reply["unknownWords"] = unknown
    return reply

"""Gives each entry the id that subscribers know it by: its own `feed_id`, else the one that it
has in the live feed, else a new one from the site's seed and its slug.

A fresh clone cannot tell that a file was renamed, and the live feed can. So no id is written into
the project, and an entry is known again there by its address, title, date and words.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import count
from uuid import NAMESPACE_URL, uuid5

from datspace_contract.content.dates import start_of
from datspace_contract.hosting.feed import FEED_PATH
from datspace_site.feeds.published import Published, PublishedEntry, words_in
from datspace_site.loading.content import Content
from datspace_site.loading.items import Item

# The share of their words that two texts must have in common to count as one, edited.
_ALIKE = 0.7
# With this many different words, a text alone tells which entry it is.
_TELLING = 30
_ENOUGH = 2


class FeedIds:
    def __init__(self, content: Content, published: Published) -> None:
        bundle, self._published = content.bundle, published
        self._seed = bundle.site.feed_seed or bundle.profile.basics.name
        self._stated = {item.feed_id for item in content.items if item.feed_id}
        self._live = published.entries
        self._taken = self._stated | {live.id for live in self._live}
        unclaimed = [live for live in self._live if live.id not in self._stated]
        live_ids = {live.id for live in self._live}
        items = [item for item in content.items if item.feed_id not in live_ids]
        self._was = _recognise(unclaimed, [item for item in items if item.entry.has_page])

    def of_feed(self, path: str) -> str:
        if live := self._published.feeds.get(path):
            return live.id
        return self._made("feed" if path == FEED_PATH else path)

    def of(self, item: Item) -> str:
        if item.feed_id:
            return item.feed_id
        if live := self._was.get(item.entry.id):
            return live.id
        # A renamed entry may still have the id that its old slug makes.
        names = (f"{item.entry.id}\n{n}" if n else item.entry.id for n in count())
        return next(id for id in map(self._made, names) if id not in self._taken)

    def changes(self, items: Iterable[Item]) -> Iterator[tuple[Item, PublishedEntry]]:
        """Each of the items that would have a new id, with a live entry that it is or may be."""
        known = self._stated | {live.id for live in self._was.values()}
        gone = [live for live in self._live if live.id not in known]
        live_ids = {live.id for live in self._live}
        for item in items:
            if self.of(item) in live_ids:
                continue
            if live := self._was.get(item.entry.id):
                yield item, live
            # An older entry has only moved up into the place of one that was removed.
            elif suspects := [live for live in gone if _is_no_older(item, live)]:
                words = words_in(item.html)
                yield item, max(suspects, key=lambda live: _likeness(live, item, words))

    def _made(self, name: str) -> str:
        return uuid5(NAMESPACE_URL, f"{self._seed}\n{name}").urn


def moment_of(date: str | None) -> str:
    return start_of(date).isoformat()


def _is_no_older(item: Item, live: PublishedEntry) -> bool:
    return moment_of(item.entry.date)[: len("2025-04-02")] >= live.moment[: len("2025-04-02")]


def _recognise(published: list[PublishedEntry], items: list[Item]) -> dict[str, PublishedEntry]:
    """What each item was published as, by the item's id. The likest pairs are made first."""
    was, left = {}, []
    by_path = {item.entry.path: item for item in items}
    for live in published:
        item = by_path.get(live.path)
        if item and (item.entry.title, moment_of(item.entry.date)) == (live.title, live.moment):
            was[by_path.pop(live.path).entry.id] = live
        else:
            left.append(live)
    words = cache(lambda path: words_in(by_path[path].html))
    pairs = [
        (likeness, live, item)
        for live in left
        for path, item in by_path.items()
        if (likeness := _likeness(live, item, words(path))) >= _ENOUGH
    ]
    paired = set()
    for _, live, item in sorted(pairs, key=lambda pair: -pair[0]):
        if live.id not in paired and item.entry.id not in was:
            was[item.entry.id] = live
            paired.add(live.id)
    return was


def _likeness(live: PublishedEntry, item: Item, words: frozenset[str]) -> float:
    """An address or a long text is enough alone. Of title, date and a short text it takes two."""
    entry, common = item.entry, len(live.words & words)
    share = common / (len(live.words) + len(words) - common or 1)
    addresses = [entry.path, *(f"/{alias.strip('/')}" for alias in item.aliases)]
    points = _ENOUGH * (live.path in addresses) + (live.title == entry.title)
    points += live.moment == moment_of(entry.date)
    if share >= _ALIKE:
        points += _ENOUGH if common >= _TELLING else 1
    return points + share / 2  # The fraction only breaks ties.

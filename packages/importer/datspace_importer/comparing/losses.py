"""Visits each old address on the new site, and finds what is no longer there."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import quote, unquote, urlsplit

from datspace_contract.hosting.redirects import page_key
from datspace_importer.comparing.old_output import OldOutput
from datspace_importer.comparing.pages import Page, drop_repeated, is_date, read_page, words_in
from datspace_importer.reading.lists import SITEMAP
from datspace_importer.reading.paths import key_of
from datspace_site.addresses.moved import MAX_HOPS
from datspace_site.addresses.served import Served
from datspace_site.loading.items import Item
from datspace_site.output import Copy, bytes_of
from datspace_site.pages.builder import SiteBuilder

# So many words in a row are not on two pages by chance.
_RUN = 4


@dataclass
class Share:
    kept: int = 0
    total: int = 0

    def add(self, total: int, lost: int) -> None:
        self.total += total
        self.kept += total - lost

    @property
    def percent(self) -> float:
        """Rounded down, so that only all is 100."""
        return self.kept * 1000 // self.total / 10 if self.total else 100.0


@dataclass(frozen=True)
class PageLoss:
    address: str
    # Where it leads now, if anywhere.
    now: str | None
    words: int
    lost_words: int
    # The passages that those were in, the one that lost most first.
    passages: list[str]
    pictures: list[str]


@dataclass(frozen=True)
class NewPage:
    address: str
    # False if its words were on some page of the old site.
    has_new_words: bool


@dataclass
class Comparison:
    addresses: Share = field(default_factory=Share)
    words: Share = field(default_factory=Share)
    pictures: Share = field(default_factory=Share)
    # The addresses that lead nowhere. Only the first kind counts in `addresses`.
    dead: list[str] = field(default_factory=list)
    dead_aliases: list[str] = field(default_factory=list)
    dead_theme_files: list[str] = field(default_factory=list)
    # The file of each dead address that will work once its draft is published.
    drafts: dict[str, str] = field(default_factory=dict)
    losses: list[PageLoss] = field(default_factory=list)
    new_pages: list[NewPage] = field(default_factory=list)


class _NewSite:
    def __init__(self, builder: SiteBuilder) -> None:
        self._served = Served(builder)
        # It is made once the site has a domain, and until then no old address comes here.
        self._served.add(SITEMAP)
        self._rules = builder.redirects
        html = {key_of(n): f for n, f in builder.files.items() if n.endswith(".html")}
        self.pages = {key: read_page(bytes_of(file), whole=True) for key, file in html.items()}
        # The pages that hold the owner's words, and are no lists of them.
        self.own = {key_of(item.entry.path) for item in builder.content.items}
        self.own |= {key for key, file in html.items() if isinstance(file, Copy)}

    def end_of(self, address: str) -> str | None:
        """Where a visitor ends: a key of ours, or an address elsewhere. None for a 404."""
        path = quote(address)
        for _ in range(MAX_HOPS + 1):
            if self._served.answers(path):
                return page_key(path)
            rule = self._rules.find(path)
            if rule is None or rule.status >= 400:
                return None
            if not rule.target.startswith("/"):
                return rule.target
            path = urlsplit(rule.target).path
        return None

    @cached_property
    def text(self) -> str:
        return "".join(map(_text_of, self.pages.values()))

    @cached_property
    def runs(self) -> set[tuple[str, ...]]:
        return set(_runs(self.text.split()))

    @cached_property
    def pictures(self) -> list[str]:
        return [picture for page in self.pages.values() for picture in page.pictures]


def compare(old: OldOutput, builder: SiteBuilder, drafts: Iterable[Item]) -> Comparison:
    new, result = _NewSite(builder), Comparison()
    ends = {address: new.end_of(address) for address in old.files}
    pages = {address: page for address, page in old.pages.items() if not page.is_alias}
    old_text = "".join(map(_text_of, pages.values()))
    entries = [page for address, page in pages.items() if ends[address] in new.own]
    # Lists have a template of their own, and there may be far more of them than of entries.
    drop_repeated(
        [page for address, page in pages.items() if ends[address] not in new.own], entries
    )

    theme = old.theme_files()
    for address, end in sorted(ends.items()):
        is_alias = address in old.pages and address not in pages
        if not (is_alias or address in theme):
            result.addresses.add(1, end is None)
        if end is None:
            other = result.dead_theme_files if address in theme else result.dead
            (result.dead_aliases if is_alias else other).append(address)

    files = {
        page_key(address): item.source.relative_to(builder.root).as_posix()
        for item in drafts
        for address in (item.entry.path, *item.aliases)
    }
    result.drafts = {a: files[key] for a in result.dead if (key := key_of(a)) in files}

    seen = _Seen()
    # What a list quotes of another page counts once, for that page.
    for address in sorted(pages, key=lambda a: (ends[a] not in new.own, ends[a] is not None, a)):
        if address not in theme and "://" not in (ends[address] or ""):
            _judge(result, old, new, address, ends[address], seen)
    result.losses.sort(key=lambda loss: (-loss.lost_words, loss.address))

    old_runs = set(_runs(old_text.split()))
    for key in sorted(new.own - {ends[address] for address in pages}):
        words = _text_of(new.pages[key]).split() if key in new.pages else []
        result.new_pages.append(NewPage(key, _unknown(words, old_runs) * 2 > len(words)))
    return result


@dataclass
class _Seen:
    runs: set[tuple[str, ...]] = field(default_factory=set)
    passages: set[tuple[str, ...]] = field(default_factory=set)
    pictures: set[str] = field(default_factory=set)

    def has(self, words: list[str]) -> bool:
        return tuple(words) in self.passages or _unknown(words, self.runs) * 2 < len(words)


def _judge(
    result: Comparison, old: OldOutput, new: _NewSite, address: str, end: str | None, seen: _Seen
) -> None:
    """An entry must have its words where its address leads. Any other page's may be anywhere."""
    page = old.pages[address]
    target = new.pages.get(end) if end is not None and end in new.own else None
    passages = [
        (text, words)
        for text, links in page.passages()
        if (words := words_in(text)) and (target or not seen.has(words))
        # A block that is nothing but links into the site is navigation.
        if not all(link and old.is_own(link) for link in links)
        # So are a list's dates and short labels.
        if target or not (is_date(text) or (len(words) < _RUN and end is not None))
    ]
    # One that the old site itself did not have was not shown.
    found = (old.find(src, address) if old.is_own(src) else src for src in page.pictures)
    pictures = [src for src in found if src and (target or src not in seen.pictures)]
    seen.runs.update(_runs(_text_of(page).split()))
    seen.passages.update(tuple(words) for _, words in passages)
    seen.pictures.update(pictures)

    if target:
        lost = _lost_from(passages, _text_of(target))
        gone = _unmatched(pictures, target.pictures)
        # A generator may rename a picture, so any that is left over stands for one.
        gone = gone[: max(0, len(pictures) - len(target.pictures))]
    else:
        lost = [
            (_unknown(words, new.runs), text)
            for text, words in passages
            if len(words) >= _RUN or f" {' '.join(words)} " not in new.text
        ]
        gone = _unmatched(pictures, new.pictures)
    total, missing = sum(len(words) for _, words in passages), sum(count for count, _ in lost)
    result.words.add(total, missing)
    result.pictures.add(len(pictures), len(gone))
    if missing or gone:
        texts = [text for count, text in sorted(lost, key=lambda each: -each[0]) if count]
        shown = [src[:40] if src.startswith("data:") else src for src in gone]
        now = None if end is None else end or "/"
        result.losses.append(PageLoss(address, now, total, missing, texts, shown))


def _lost_from(passages: list[tuple[str, list[str]]], text: str) -> list[tuple[int, str]]:
    """How many words of each passage a text lacks. Those that it has whole take theirs first."""
    left, lost = Counter(text.split()), []
    for said, words in sorted(passages, key=lambda each: f" {' '.join(each[1])} " not in text):
        wanted = Counter(words)
        missing = (wanted - left).total()
        for word, count in wanted.items():
            left[word] = max(0, left[word] - count)
        # A list of contents or a title may be printed twice.
        if f" {' '.join(words)} " not in text:
            lost.append((missing, said))
    return lost


def _unmatched(old: list[str], new: list[str]) -> list[str]:
    names = set(map(_picture_name, new))
    return [source for source in old if _picture_name(source) not in names]


def _picture_name(source: str) -> str:
    """Without the size or hash that a generator adds."""
    return re.split(r"[.?]|_hu_?[0-9a-f]{8}", posixpath.basename(unquote(source)))[0].lower()


def _text_of(page: Page) -> str:
    return f" {' '.join(word for text, _ in page.passages() for word in words_in(text))} "


def _runs(words: list[str]) -> Iterator[tuple[str, ...]]:
    return (tuple(words[at : at + _RUN]) for at in range(len(words) - _RUN + 1))


def _unknown(words: list[str], runs: set[tuple[str, ...]]) -> int:
    """How many of the words are in none of these runs."""
    starts = (at for at, run in enumerate(_runs(words)) if run in runs)
    return len(words) - len({at + step for at in starts for step in range(_RUN)})

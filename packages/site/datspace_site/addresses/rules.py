"""Reads the entries' aliases, and `_redirects` as Cloudflare and Netlify write it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from datspace_contract.content.site import Site
from datspace_contract.hosting.redirects import PLACEHOLDER, Redirects, Rule, pattern_of
from datspace_site.loading.items import Item
from datspace_site.loading.reading import Reader

_FILES = ("_redirects", "static/_redirects")
_STATUSES = ("200", "301", "302", "303", "307", "308", "404", "410")
_COMMENT = re.compile(r"(^|\s)#.*")
# On Netlify such a rule keeps visitors from the files at its address.
_GUARD = re.compile(r"role=.*|4\d\d!", re.IGNORECASE)
_CANNOT_HIDE = "would be public, as no rule hides a file here; remove it, or this line"
# What may stand in an address as it is.
_UNENCODED = "%/:?#@!$&'()*+,;=[]"


@dataclass(frozen=True)
class Stated:
    """A rule, and where the owner wrote it."""

    rule: Rule
    file: Path
    place: str

    def warn(self, reader: Reader, warning: str) -> None:
        reader.warn(self.file, f"{self.place}: {warning}")


def read_rules(
    site: Site, items: Iterable[Item], reader: Reader, files: Iterable[str] = ()
) -> Iterator[Stated]:
    """One that cannot be followed is left out, with a warning.

    One that was meant to hide one of the published `files` is a problem.
    """
    for item in items:
        for alias in item.aliases:
            try:
                rule = Rule(quote(unquote(_path_of(alias, site))), item.entry.path, 301)
                yield Stated(rule, item.source, f"aliases: {alias}")
            except ValueError as error:
                reader.warn(item.source, f"aliases: {alias}: is left out; {error}")
    yield from rules_in_files(site, reader, files)


def rules_in_files(site: Site, reader: Reader, files: Iterable[str] = ()) -> Iterator[Stated]:
    for name in _FILES:
        file = reader.root / "content" / name
        if not file.is_file() or not file.read_bytes().strip():
            continue
        for number, line in enumerate(reader.parse(file, str.splitlines) or (), 1):
            if words := _COMMENT.sub("", line).split():
                try:
                    if any(map(_GUARD.fullmatch, words)):
                        guard = Redirects([_rule_of([words[0], "/"], site)])
                        if shown := next((each for each in files if guard.find(quote(each))), None):
                            reader.report(file, f"line {number}: {shown} {_CANNOT_HIDE}")
                    yield Stated(_rule_of(words, site), file, f"line {number}")
                except ValueError as error:
                    reader.warn(file, f"line {number}: is left out; {error}")


def _rule_of(words: list[str], site: Site) -> Rule:
    if any(re.match(r"\w+=", word) for word in words[1:]):
        raise ValueError("a rule cannot depend on a query, a country, a language or a role")
    if len(words) not in (2, 3):
        raise ValueError("write `from to` or `from to status`, with %20 for a space in an address")
    # Without a status Cloudflare gives 302 and Netlify 301. Browsers never forget a 301.
    source, target, status = words if len(words) == 3 else (*words, "302")
    status = status.removesuffix("!")
    if status not in _STATUSES:
        raise ValueError(f"the status must be one of {', '.join(_STATUSES)}")
    rule = Rule(
        quote(_path_of(source, site), _UNENCODED),
        quote(_target_of(target, site), _UNENCODED),
        int(status),
    )
    if not rule.is_redirect and not rule.target.startswith("/"):
        raise ValueError(f"{status} can only show a page of this site")
    try:
        names = pattern_of(rule.source).groupindex
    except re.error:
        raise ValueError("an address may have one *, and each :name once") from None
    for name in PLACEHOLDER.findall(urlsplit(rule.target).path):
        if name not in names and (rule.is_pattern or name == "splat"):
            raise ValueError(f"nothing in {source} fills :{name}")
    return rule


def _path_of(address: str, site: Site) -> str:
    url = urlsplit(address.strip())
    if url.netloc and url.netloc not in site.domains.values():
        raise ValueError(f"{url.netloc} is not a domain of this network; give the path alone")
    if url.query or url.fragment:
        raise ValueError("an old address is a path, with no ? or # part")
    path = url.path if url.netloc else address.strip()
    if ".." in path.split("/"):
        raise ValueError("give the path from the root")
    return "/" + path.removeprefix("./").lstrip("/")


def _target_of(address: str, site: Site) -> str:
    url = urlsplit(address)
    if url.scheme in ("http", "https") and url.netloc:
        if PLACEHOLDER.search(url.netloc):
            raise ValueError("a :name cannot stand in the target's host")
        if url.netloc != site.domains.get("io"):
            return address
        return url._replace(scheme="", netloc="", path=url.path or "/").geturl()
    if url.netloc or not address.startswith("/"):
        raise ValueError("the target must begin with / or https://")
    return address

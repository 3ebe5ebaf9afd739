"""The rules that lead from the old addresses to the new."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from urllib.parse import quote, unquote, urlsplit

from datspace_contract.hosting.redirects import WILDCARD, Redirects, Rule, page_key
from datspace_importer.layout import Layout
from datspace_importer.reading import values
from datspace_importer.reading.model import OldSite, Redirect
from datspace_importer.reading.source import Source
from datspace_site.addresses.moved import MAX_ADDRESSES, MAX_HOPS

_STATUSES = ("301", "302", "303", "307", "308")


def stated_rules(source: Source, old: OldSite) -> list[Redirect]:
    """Those that the old site gave its host, in `_redirects` or netlify.toml."""
    rules = list(old.redirects)
    for file in {old.static.get("/_redirects", ""), "_redirects"} & source.files.keys():
        for number, line in enumerate((source.text(file) or "").splitlines(), 1):
            parts = re.split(r"(?:^|\s)#", line)[0].split()
            if len(parts) in (2, 3):
                rules.append(
                    Redirect(parts[0], parts[1], "".join(parts[2:]) or "301", file, number)
                )
            elif parts:
                source.note(file, "was left out: a rule is `from to [status]`", number)
    if "netlify.toml" in source.files:
        file = "netlify.toml"
        for rule in values.items(values.get(source.settings(file), "redirects")):
            said = [values.text(rule, key) for key in ("from", "to", "status")]
            if values.get(rule, "conditions", "query"):
                source.note(file, f"the rule for {said[0]} was left out: it has conditions")
            else:
                rules.append(Redirect(said[0], said[1], said[2] or "301", file))
    usable = []
    for rule in rules:
        status = rule.status.rstrip("!")
        is_path = rule.source.startswith("/") and "?" not in rule.source
        wildcards = [found[0] for found in WILDCARD.finditer(rule.source.replace("*", ":splat"))]
        is_path &= len(wildcards) == len(set(wildcards))
        if status in _STATUSES and is_path and rule.target:
            usable.append(replace(rule, source=rule.source.replace(" ", "%20"), status=status))
        else:
            _drop(source, rule, "only a redirect from a path can be kept")
    return usable


def _drop(source: Source, rule: Redirect, why: str) -> None:
    source.note(rule.file, f"the rule for {rule.source} was left out: {why}", rule.line)


def table_of(rules: list[Redirect]) -> Redirects:
    return Redirects(Rule(rule.source, rule.target, int(rule.status)) for rule in rules)


def follow(rules: Redirects, address: str) -> Iterator[str]:
    """An address, and then each one that the rules send it on to."""
    for _ in range(MAX_HOPS):
        yield address
        rule = rules.find(quote(address))
        if rule is None:
            return
        address = rule.target if "://" in rule.target else unquote(urlsplit(rule.target).path)


def kept_rules(
    layout: Layout, rules: list[Redirect], find: Callable[[str], str | None]
) -> list[Redirect]:
    """Each leads straight to where its target went."""
    kept = []
    for rule in rules:
        if not WILDCARD.search(rule.source) and layout.is_live(unquote(rule.source)):
            _drop(layout.source, rule, "the new site has a page there")
        elif WILDCARD.search(rule.target):
            kept.append(rule)
        elif target := find(rule.target):
            kept.append(replace(rule, target=target))
        else:
            _drop(layout.source, rule, f"{rule.target} leads nowhere")
    return kept


def moved(layout: Layout, stated: list[Redirect]) -> dict[str, str]:
    """Each old address that needs a rule, with its target. Those of entries come first."""
    seen = {page_key(rule.source) for rule in stated}
    moves: dict[str, str] = {}
    for old, new in sorted(layout.moves.items(), key=lambda move: move[1] not in layout.public):
        key = page_key(spelt(old))
        if key in seen or key == page_key(spelt(new)):
            continue
        seen.add(key)
        if layout.is_live(old):
            if entry := layout.public.get(new):
                why = f"its old address, {old}, is another page of the new site"
                layout.source.note(entry.document.file, why)
        elif len(moves) + len(stated) < MAX_ADDRESSES:
            moves[old] = new
        else:
            layout.source.note(old, f"has no redirect: the limit is {MAX_ADDRESSES:,} addresses")
    return moves


def spelt(address: str) -> str:
    """As a browser asks for it."""
    return quote(address, safe="/@!$&'()+,;=")

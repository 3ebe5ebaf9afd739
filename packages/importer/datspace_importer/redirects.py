"""The rules that lead from the old addresses to the new."""

import re
from collections import defaultdict
from dataclasses import replace
from urllib.parse import quote, unquote

from datspace_contract.hosting.redirects import WILDCARD, page_key
from datspace_importer.changes import Changes
from datspace_importer.layout import Layout
from datspace_importer.links import Links
from datspace_importer.reading import values
from datspace_importer.reading.model import OldSite, Redirect
from datspace_importer.reading.source import Source
from datspace_site.addresses.moved import MAX_ADDRESSES

_REDIRECTS_FILE = "content/_redirects"
_STATUSES = ("301", "302", "303", "307", "308")


def stated_rules(source: Source, old: OldSite) -> list[Redirect]:
    """The redirects that the old site stated in its settings, `_redirects` or netlify.toml."""
    rules = list(old.redirects)
    for file in old.host_files("_redirects", source):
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


def add_redirects(
    changes: Changes, links: Links, stated: list[Redirect]
) -> tuple[dict[str, list[str]], dict[str, str]]:
    """Adds to `_redirects`. Gives the aliases for each entry's path, and all that moved."""

    layout = links.layout
    rules = _kept_rules(links, stated)
    moves = _moved(layout, rules)
    every = {rule.source: rule.target for rule in rules} | moves
    aliases = defaultdict(list)
    for entry in layout.entries:
        if not entry.is_public:
            later = [a for a in layout.addresses_of(entry.document) if a.rstrip("/") != entry.path]
            aliases[entry.path] = [_spelt(a) for a in later if a not in layout.moves]
    for old, new in moves.items():
        if new in layout.public:
            aliases[new].append(_spelt(old))
        else:
            rules.append(Redirect(_spelt(old), _spelt(new)))
    add_rules(changes, rules)
    return aliases, every


def add_rules(changes: Changes, rules: list[Redirect]) -> None:
    there = {words[0] for words in map(str.split, changes.lines_of(_REDIRECTS_FILE)) if words}
    lines = [f"{r.source} {r.target} {r.status}" for r in rules if r.source not in there]
    heading = "Old addresses, as `from to status`. An entry's are its `aliases`."
    changes.add_lines(_REDIRECTS_FILE, lines, heading)


def _kept_rules(links: Links, rules: list[Redirect]) -> list[Redirect]:
    """The stated rules that still apply, each leading straight to where its target went."""
    layout, kept = links.layout, []
    for rule in rules:
        if not WILDCARD.search(rule.source) and layout.is_live(unquote(rule.source)):
            _drop(layout.source, rule, "the new site has a page there")
        elif WILDCARD.search(rule.target):
            kept.append(rule)
        elif target := links.working_link(rule.target, None):
            kept.append(replace(rule, target=target))
        else:
            _drop(layout.source, rule, f"{rule.target} leads nowhere")
    return kept


def _moved(layout: Layout, stated: list[Redirect]) -> dict[str, str]:
    """Each old address that needs a rule, with its target. Those of entries come first."""
    seen = {page_key(rule.source) for rule in stated}
    moves: dict[str, str] = {}
    for old, new in sorted(layout.moves.items(), key=lambda move: move[1] not in layout.public):
        key = page_key(_spelt(old))
        if key in seen or key == page_key(_spelt(new)):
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


def _spelt(address: str) -> str:
    """An address as a browser asks for it."""
    return quote(address, safe="/@!$&'()+,;=")

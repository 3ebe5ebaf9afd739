"""Keeps the rules that lead somewhere, and writes them for the web Worker."""

from urllib.parse import urlsplit

from datspace_contract.hosting.redirects import (
    TABLE_PATH,
    WILDCARD,
    Redirects,
    Rule,
    filled,
    own_table_path,
    page_key,
    pattern_of,
)
from datspace_site.addresses.rules import Stated, read_rules
from datspace_site.addresses.served import Served
from datspace_site.loading.reading import Reader
from datspace_site.pages.builder import SiteBuilder

# The web Worker reads them all, and tries each pattern in turn.
MAX_ADDRESSES = 20_000
MAX_PATTERNS = 200
MAX_HOPS = 10
# Stands for whatever a wildcard matches.
_ANY = "any-name"


def write_redirects(builder: SiteBuilder, served: Served, reader: Reader) -> Redirects:
    rules = read_rules(builder.site, builder.content.items, reader, builder.files)
    kept = _unique(list(rules), served, reader)
    patterns = [stated for stated in kept if stated.rule.is_pattern]
    for count, most, what in (
        (len(kept) - len(patterns), MAX_ADDRESSES, "old addresses"),
        (len(patterns), MAX_PATTERNS, "rules with * or :name"),
    ):
        if count > most:
            reader.report(builder.root / "content", f"has {count:,} {what}; the limit is {most:,}")
            return Redirects(())
    every, sound = Redirects(stated.rule for stated in kept), []
    for stated in kept:
        if fault := _fault(stated.rule, every, served):
            stated.warn(reader, f"is left out; {fault}")
            continue
        sound.append(stated.rule)
        if stated.rule.is_pattern and (covered := _covered(stated.rule, builder)):
            stated.warn(reader, f"does not apply to {covered}, which is an address of the network")
    hidden = _to_unlisted(sound, builder)
    for rule in hidden:
        builder.write(own_table_path(rule.source), Redirects([rule]).dumps())
    builder.write(TABLE_PATH, Redirects(rule for rule in sound if rule not in hidden).dumps())
    return Redirects(sound)


def _to_unlisted(rules: list[Rule], builder: SiteBuilder) -> set[Rule]:
    """Those that lead to an unlisted entry, in any number of hops. The table is public."""
    entries = (item.entry for item in builder.content.items)
    keys = {page_key(entry.path) for entry in entries if entry.is_unlisted}
    found: set[Rule] = set()
    while keys:
        leading = {
            r for r in rules if not r.is_pattern and page_key(urlsplit(r.target).path) in keys
        }
        keys = {page_key(rule.source) for rule in leading - found}
        found |= leading
    return found


def arrives(path: str, redirects: Redirects, served: Served) -> bool:
    """Whether a visitor finds something at a path, or where it leads."""
    if served.answers(path):
        return True
    rule = redirects.find(path)
    return rule is not None and rule.status < 400 and not _fault(rule, redirects, served)


def _unique(rules: list[Stated], served: Served, reader: Reader) -> list[Stated]:
    """Less those whose address is in use. To say twice what is true anyway is harmless."""
    first: dict[str, Stated] = {}
    for stated in rules:
        rule = stated.rule
        key, target = page_key(rule.source), page_key(rule.target)
        if not rule.is_pattern and served.is_taken(rule.source):
            if key != target:
                stated.warn(reader, f"is left out; {rule.source} is an address of the network")
            continue
        earlier = first.setdefault(rule.source if rule.is_pattern else key, stated)
        if page_key(earlier.rule.target) != target:
            where = earlier.file.relative_to(reader.root).as_posix()
            stated.warn(reader, f"is left out; {where} leads it to {earlier.rule.target}")
    return list(first.values())


def _fault(rule: Rule, redirects: Redirects, served: Served) -> str | None:
    """Follows the rule as a visitor would."""
    names = pattern_of(rule.source).groupindex if rule.is_pattern else {}
    step = rule._replace(target=filled(rule.target, dict.fromkeys(names, _ANY)))
    for _ in range(MAX_HOPS):
        path = urlsplit(step.target).path
        if not step.target.startswith("/") or served.has_file(path):
            return None
        if step.is_redirect and served.answers(path):
            return None
        following = redirects.find(path) if step.is_redirect else None
        if following is None or following.status >= 400:
            if _ANY in path and _fits_an_address(path, redirects, served):
                return None
            return f"{rule.target} leads nowhere"
        step = following
    return f"it goes round in a loop, or through more than {MAX_HOPS} redirects"


def _fits_an_address(path: str, redirects: Redirects, served: Served) -> bool:
    start = page_key(path.partition(_ANY)[0])
    return any(key.startswith(start) for key in (*served.keys, *redirects.addresses))


def _covered(rule: Rule, builder: SiteBuilder) -> str | None:
    """A page or a route that the pattern would move, if rules came before them."""
    if rule.source.startswith("/:"):
        # Such as /:year/:month/:slug, which fits /posts/page/2 by chance.
        return None
    alone, start = Redirects([rule]), WILDCARD.split(rule.source)[0].rstrip("/")
    paths = [*(page.path for page in builder.pages), *builder.network.routes.public_paths()]
    return next((path for path in paths if path.startswith(start) and alone.find(path)), None)

"""Reads the live feeds before a build, and names the entries that subscribers would get again."""

from collections.abc import Iterable

from datspace_cli.failure import Failure
from datspace_cli.options import connect
from datspace_cli.project.project import Project
from datspace_cli.terminal import note, one_line
from datspace_contract.hosting.feed import FEED_PATH
from datspace_site.atomic import replacing
from datspace_site.feeds.atom import feed_paths, feeds_of
from datspace_site.feeds.ids import FeedIds
from datspace_site.feeds.published import PUBLISHED_FILE, Published, parse_feed, published_from
from datspace_site.loading.content import Content


def remember_live_feeds(project: Project, addresses: Iterable[str]) -> None:
    """From the first address that has them. In a file, as wrangler runs the build again itself."""
    faults = []
    for address in addresses:
        try:
            published = _read(address, feed_paths(project.site()))
        except (Failure, ValueError) as fault:
            faults.append(f"{address}: {fault}")
            continue
        with replacing(project.private.parent / PUBLISHED_FILE) as file:
            file.write_text(published.model_dump_json(), "utf-8")
        return
    risk = "so subscribers may get an entry again if its slug has ever changed"
    note(one_line(f"  The live feed cannot be read, {risk}. {'; '.join(faults)}"))


def _read(address: str, paths: list[str]) -> Published:
    feeds = {}
    with connect(address) as site:
        for path in paths:
            reply = site.send("GET", path, headers={"accept": "application/atom+xml"})
            if reply.is_success:
                feeds[path] = parse_feed(reply.content)
            elif path == FEED_PATH or reply.status_code != 404:  # A section may be new.
                raise ValueError(f"{path} gave HTTP {reply.status_code}")
    return Published(feeds=feeds)


def name_changed_ids(project: Project, content: Content) -> None:
    items = {item.entry.id: item for feed in feeds_of(content).values() for item in feed}
    for item, live in FeedIds(content, published_from(project.root)).changes(items.values()):
        file = item.source.relative_to(project.root).as_posix()
        fix = f'If it is "{live.title}" ({live.path}), give it feed_id: "{live.id}"'
        note("  " + one_line(f"Warning: subscribers will get {file} as a new entry. {fix}"))

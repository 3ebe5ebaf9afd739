"""A WordPress export (WXR). Only the fields named here are read: no comment, address or email."""

import datetime
import html
import posixpath
import re
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from datspace_importer.feeds.model import Blog, Post
from datspace_importer.feeds.rendered import plain_text
from datspace_importer.feeds.wordpress_markup import Library, Picture, to_html
from datspace_importer.reading.lists import FEED, Kind, kind_of, tag_page
from datspace_importer.reading.time_limit import time_limit

_GONE = ("trash", "auto-draft", "inherit")
# The fields in which plugins for members and subscribers say who may read a post.
_ACCESS = re.compile(
    r"_access|restrict|members|wpmem_block|paywall|protect|_is_paid|^_?(rcp|mepr|pmpro|swpm)_"
)
_OPEN = ("", "0", "no", "false", "everybody", "public", "none", "a:0:{}")
_TAXONOMIES = {"category": "category", "post_tag": "tag"}


def is_export(root: Element) -> bool:
    return any(node.tag in ("wp:wxr_version", "wp:status", "wp:post_type") for node in root.iter())


def read(root: Element, file: str) -> Blog:
    channel = next(root.iter("channel"), root)
    title, description = (plain_text(_text(channel, key)) for key in ("title", "description"))
    home = _text(channel, "link") or _text(channel, "wp:base_blog_url")
    blog = Blog("WordPress", home, title, description, _text(channel, "language"))
    blog.lists = dict.fromkeys(("/feed/", "/feed/atom/"), FEED)
    items = list(channel.iter("item"))
    library = _library(items)
    names = {
        _text(author, "wp:author_login"): _text(author, "wp:author_display_name")
        for author in channel.iter("wp:author")
    }
    for item in items:
        blog.left_out["comment"] += len(list(item.iter("wp:comment")))
        type_, status = _text(item, "wp:post_type"), _text(item, "wp:status")
        kind = _kind(type_)
        if kind is None or status in _GONE:
            if type_ not in ("attachment", "wp_block"):
                blog.left_out[status if kind else type_] += 1
            continue
        post = _post(item, kind, library)
        with time_limit(f"{file}#{post.name}", len(post.html)):
            post.html = to_html(post, _text(item, "wp:post_id"), _meta(item, "footnotes"), library)
        blog.posts.append(post)
        if not (post.is_draft or post.doubts):
            blog.authors.add(names.get(_text(item, "dc:creator"), ""))
            for term in item.iter("category"):
                if folder := _TAXONOMIES.get(term.get("domain", "")):
                    path = f"/{folder}/{unquote(term.get('nicename', ''))}/"
                    blog.lists[path] = tag_page(plain_text(term.text or ""))
    blog.notes.append("its custom fields, and its users' accounts, were not imported")
    return blog


def _kind(type_: str) -> Kind | None:
    """None for any type of a plugin's but a portfolio: they hold orders and messages too."""
    if type_ == "page":
        return "page"
    if type_ == "post":
        return "post"
    return "work" if kind_of(type_.removeprefix("jetpack-"), is_dated=False) == "work" else None


def _post(item: Element, kind: Kind, library: Library) -> Post:
    status, link = _text(item, "wp:status"), _text(item, "link")
    tags = (term for term in item.iter("category") if term.get("nicename") != "uncategorized")
    cover = library.pictures.get("".join(_meta(item, "_thumbnail_id")[:1]))
    post = Post(
        title=plain_text(_text(item, "title")),
        html=_text(item, "content:encoded"),
        link=link,
        feed_id=_text(item, "guid"),
        kind=kind,
        name=unquote(_text(item, "wp:post_name")),
        summary=plain_text(_text(item, "excerpt:encoded")),
        date=_date(item, "wp:post_date"),
        updated=_date(item, "wp:post_modified"),
        tags=[plain_text(t.text or "") for t in tags if re.search("cat|tag", t.get("domain", ""))],
        cover=cover.address if cover else "",
        cover_alt=cover.alt if cover else "",
        other_links=[f"?{key}={_text(item, 'wp:post_id')}" for key in ("p", "page_id")],
        is_draft=status == "draft",
        is_unlisted="1" in _meta(item, "_yoast_wpseo_meta-robots-noindex")
        or "noindex" in "".join(_meta(item, "rank_math_robots")),
    )
    if "?" not in link:
        folder = posixpath.dirname(link.rstrip("/"))
        post.other_links += [f"{folder}/{slug}/" for slug in _meta(item, "_wp_old_slug") if slug]
    if status not in ("publish", "draft"):
        post.doubts.append(f"its status was “{status}”")
    if _text(item, "wp:post_password"):
        post.doubts.append("it had a password")
    if any(_ACCESS.search(key) and value.lower() not in _OPEN for key, value in _fields(item)):
        post.doubts.append("a plugin may have kept it for members")
    return post


def _library(items: list[Element]) -> Library:
    library = Library()
    for item in items:
        id_, type_ = _text(item, "wp:post_id"), _text(item, "wp:post_type")
        is_open = not _text(item, "wp:post_password")
        is_open &= _text(item, "wp:status") in ("publish", "inherit")
        if is_open and type_ == "wp_block":
            library.patterns[id_] = _text(item, "content:encoded")
        elif is_open and type_ == "attachment":
            library.pictures[id_] = Picture(
                address=_text(item, "wp:attachment_url") or _text(item, "guid"),
                alt=html.unescape("".join(_meta(item, "_wp_attachment_image_alt"))),
                caption=_text(item, "excerpt:encoded"),
                parent=_text(item, "wp:post_parent"),
            )
    return library


def _date(item: Element, key: str) -> str:
    """The blog's own time. Its zone is how far that is from the time in UTC, which drafts lack."""
    said = _text(item, key)
    try:
        local, utc = map(datetime.datetime.fromisoformat, (said, _text(item, f"{key}_gmt")))
        zone = datetime.timezone(
            datetime.timedelta(minutes=round((local - utc).total_seconds() / 60))
        )
    except (ValueError, TypeError):
        return "" if said.startswith("0000") else said[:10]
    return local.replace(tzinfo=zone).isoformat()


def _fields(item: Element) -> list[tuple[str, str]]:
    return [(_text(m, "wp:meta_key"), _text(m, "wp:meta_value")) for m in item.iter("wp:postmeta")]


def _meta(item: Element, name: str) -> list[str]:
    return [value for key, value in _fields(item) if key == name]


def _text(parent: Element, name: str) -> str:
    return next(((child.text or "").strip() for child in parent if child.tag == name), "")

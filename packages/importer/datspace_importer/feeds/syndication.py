"""RSS and Atom, and Blogger's exports, which are Atom with its comments and settings as entries."""

import email.utils
import html
import io
import re
from contextlib import suppress
from typing import Any
from urllib.parse import urljoin

import feedparser

from datspace_importer.feeds.model import Blog, Post
from datspace_importer.feeds.rendered import plain_text
from datspace_importer.reading.lists import FEED

_BLOGGER_KIND = "http://schemas.google.com/g/2005#kind"
_HOSTS_TITLE = re.compile(r"Stories by (.+) on Medium|DEV Community\W*: (.+)")
# How a text ends where Substack, Medium, Ghost or WordPress cut it short.
_CUT_SHORT = re.compile(
    r"(\bRead more\W*|\bContinue reading\b.{0,150}|\[(…|\.\.\.)\]"
    r"|\bThis post is for (pa\w+ )?(subscribers|members)\b.{0,150})$"
)
_LOCKED = re.compile(r"post-password-form|no excerpt because this is a protected post")
# A longer part may be a subscriber's key.
_FEED_PATH = re.compile(r"(/[\w.-]{1,12})+/?")
_REST = "paste the rest into its file"


def read(data: bytes) -> Blog:
    # Given anything but a stream, feedparser may take it for a file's name or an address.
    parsed = feedparser.parse(io.BytesIO(data), sanitize_html=False, resolve_relative_uris=False)
    feed = parsed.feed
    title = _words(feed.get("title_detail"))
    if named := _HOSTS_TITLE.fullmatch(title):
        title = named[1] or named[2]
    generator = "Atom" if parsed.version.startswith("atom") else "RSS"
    description = _words(feed.get("subtitle_detail"))
    blog = Blog(generator, _link(feed), title, description, feed.get("language") or "")
    for entry in parsed.entries:
        kind = _kind(entry)
        if kind in ("post", "page"):
            blog.posts.append(_post(entry, blog.link, is_page=kind == "page"))
            author = entry.get("author_detail") or feed.get("author_detail") or {}
            blog.authors.add(author.get("name", ""))
        else:
            blog.left_out[kind] += 1
    home = blog.link.partition("?")[0].rstrip("/")
    for link in feed.get("links", []):
        path = link.get("href", "").removeprefix(home).partition("?")[0]
        if link.get("rel") == "self" and _FEED_PATH.fullmatch(path):
            blog.lists[path] = FEED
    if not any("blogger_type" in entry for entry in parsed.entries):
        blog.notes.append(
            f"has {len(blog.posts)} of the blog's posts. A feed often has only the latest: "
            "see whether older ones are missing"
        )
    return blog


def _kind(entry: Any) -> str:
    terms = (tag.term for tag in entry.get("tags", []) if tag.scheme == _BLOGGER_KIND)
    kind: str = (entry.get("blogger_type") or next(terms, "post")).rpartition("#")[2].lower()
    if "thr_in-reply-to" in entry or re.search(r"#comment-\d|[?&]showComment=", _link(entry)):
        return "comment"
    if entry.get("blogger_trashed") or "TRASH" in entry.get("blogger_status", ""):
        return "trash"
    return kind


def _post(entry: Any, home: str, *, is_page: bool) -> Post:
    contents = [content for content in entry.get("content", []) if content.value.strip()]
    contents.sort(key=lambda content: "html" not in content.type)
    summary = entry.get("summary_detail")
    post = Post(
        title=_words(entry.get("title_detail")),
        html=_html(contents[0] if contents else summary),
        link=entry.get("feedburner_origlink") or _link(entry) or entry.get("blogger_filename", ""),
        feed_id=entry.get("id") or _link(entry),
        kind="page" if is_page else "post",
        date=_date(entry, "published") or _date(entry, "updated"),
        updated=_date(entry, "updated"),
        tags=[t.label or t.term or "" for t in entry.get("tags", []) if t.scheme != _BLOGGER_KIND],
    )
    with suppress(ValueError):
        post.link = post.link and urljoin(home, post.link)
    words, said = plain_text(post.html), _words(summary) if contents else ""
    # Many feeds give the text's start, or all of it, as its summary.
    if not words.startswith(said[:40]):
        post.summary = said
    post.summary = entry.get("blogger_metadescription") or post.summary
    post.is_draft = entry.get("blogger_status", "LIVE") != "LIVE" or any(
        key.rpartition("_")[2] == "draft" and value != "no" for key, value in entry.items()
    )
    if _LOCKED.search(post.html):
        post.doubts.append("it had a password, so the feed does not have its text")
    elif _CUT_SHORT.search(words[-200:]):
        post.doubts.append(f"the feed has only its start, as with a paid post; {_REST}")
    elif not post.html.strip():
        post.doubts.append(f"the feed has none of its text; {_REST}")
    elif not contents and not re.search(r"<(p|div|br|pre|img|ul|h\d)\b", post.html, re.IGNORECASE):
        post.question = f"the feed seems to have only its summary; if so, {_REST}"
    for media in (*entry.get("enclosures", []), *entry.get("media_content", [])):
        address = media.get("href") or media.get("url", "")
        if not address or address in html.unescape(post.html) or "gravatar.com/" in address:
            continue
        if (media.get("medium") or media.get("type", "")).startswith("image"):
            post.cover = post.cover or address
        else:
            post.html += f'<p><embed src="{html.escape(address)}"></p>'
    return post


def _link(owner: Any) -> str:
    """The address of its page. feedparser's own `link` may be an id that is no address."""
    pages = (each for each in owner.get("links", []) if each.get("rel") == "alternate")
    link: str = next((each.get("href") for each in pages), "") or owner.get("link", "")
    return link if re.match(r"https?://|[^:]*$", link) else ""


def _date(entry: Any, key: str) -> str:
    """As it is written, as feedparser's own reading drops the time zone."""
    said: str = dict(entry).get(key, "")
    with suppress(ValueError):
        return email.utils.parsedate_to_datetime(said).isoformat()
    return said


def _html(detail: Any) -> str:
    text: str = detail.value if detail else ""
    if not text or "html" in detail.type:
        return text
    return re.sub(r"\n\s*\n", "<p>", html.escape(text))


def _words(detail: Any) -> str:
    return plain_text(_html(detail))

"""Makes an old site of a feed or an export. Nothing is fetched."""

import html
import posixpath
import re
from collections import Counter
from contextlib import suppress
from pathlib import Path
from urllib.parse import SplitResult, unquote, urljoin, urlsplit

from datspace_contract.content.dates import split_dated
from datspace_importer.errors import Unreadable
from datspace_importer.feeds import syndication, wordpress
from datspace_importer.feeds.model import Blog, Post
from datspace_importer.feeds.rendered import to_markdown
from datspace_importer.feeds.uploads import Uploads
from datspace_importer.feeds.xml_file import read_xml
from datspace_importer.intake.model import Found, Intake
from datspace_importer.markup.snippets import destination, file_address
from datspace_importer.reading import documents
from datspace_importer.reading.body import Body
from datspace_importer.reading.model import Document, OldSite
from datspace_importer.reading.paths import bare_host, rooted
from datspace_importer.reading.source import Source
from datspace_importer.reading.time_limit import time_limit
from datspace_site.loading.bounded import MAX_FILE_BYTES
from datspace_site.loading.slugs import slugify

_ROOTS = ("rss", "feed", "rdf:RDF")
_START = re.compile(rb"<(rss|feed|rdf:RDF)[\s>]|<!DOCTYPE (rss|feed)")
# A page that only its query tells from the others.
_SCRIPT = re.compile(r"\.(php|aspx?|cgi|pl|jsp)$")
# The id that Medium puts after a post's name.
_MEDIUM_ID = re.compile(r"-(?=[a-f]*\d)[0-9a-f]{10,12}$")


def recognises(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as opened:
        start = opened.read(8192).replace(b"\0", b"")
    is_markup = start.lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").startswith(b"<")
    return is_markup and bool(_START.search(start))


def read(path: Path, intake: Intake) -> Found:
    data, root = read_xml(path)
    if root.tag not in _ROOTS:
        raise Unreadable(path.name, "it is XML, but no feed or WordPress export.")
    blog = wordpress.read(root, path.name) if wordpress.is_export(root) else syndication.read(data)
    # A post has no file of its own, in which a note could find a line.
    blank = intake.scratch / "post"
    blank.touch()
    reader = _Reader(blog, path, blank)
    return reader.source, reader.read()


class _Reader:
    def __init__(self, blog: Blog, path: Path, blank: Path) -> None:
        self.blog, self.file = blog, path.name
        self.source = Source(path.parent, files={})
        self.uploads = Uploads(self.source)
        self.picture_hosts: Counter[str] = Counter()
        self.home = _home(blog)
        self.site = OldSite(
            blog.generator,
            url=self.home.geturl(),
            name=blog.title,
            description=blog.description,
            language=blog.language,
            lists={rooted(old): new for old, new in blog.lists.items() if old.strip("/")},
        )
        self.files: dict[Post, str] = {}
        # The file of each post that an address such as `?p=12` led to.
        self.by_query: dict[str, str] = {}
        seen = set()
        for number, post in enumerate(blog.posts, 1):
            if post.feed_id and (post.feed_id, post.link, post.title) in seen:
                continue
            seen.add((post.feed_id, post.link, post.title))
            post.name = post.name or self._name(post) or f"post-{number}"
            file = f"{self.file}#{slugify(post.name) or number}"
            self.files[post] = file = f"{file}-{number}" if file in self.source.files else file
            self.source.files[file] = blank
            self.source.used.add(file)
            for link in (post.link, *post.other_links):
                if not self._address(link) and (query := _split(link).query):
                    self.by_query[query] = file

    def read(self) -> OldSite:
        ids: set[str] = set()
        for post, file in self.files.items():
            if post.feed_id in ids:
                post.feed_id = ""
                post.notes.append("has a new id in the feed, as another post has its old one")
            ids |= {post.feed_id} - {""}
            try:
                if len(post.html) > MAX_FILE_BYTES:
                    raise Unreadable(file, "")
                with time_limit(file, 2 * len(post.html)):
                    self.site.documents.append(self._document(post, file))
            except Unreadable:
                self.source.hold(file, "was not imported: its HTML is too long or too tangled")
        names = {name for name in self.blog.authors if name and "@" not in name}
        if len(names) == 1:
            self.site.author = names.pop()
        elif names:
            self.blog.notes.append(f"has posts by {len(names)} authors, and all now show as yours")
        self._note_losses()
        for note in self.blog.notes:
            self.source.note(self.file, note)
        return self.site

    def _note_losses(self) -> None:
        losses = self.blog.notes
        if left := ", ".join(
            f"{what} ({n})" for what, n in sorted(self.blog.left_out.items()) if n
        ):
            losses.append(f"these were not imported: {left}")
        if self.by_query:
            losses.append(
                f"addresses such as ?{next(iter(self.by_query))} have no redirect, as one cannot "
                "read a query. Links of that kind in your posts were mended"
            )
        if count := self.uploads.count_left():
            losses.append(f"uploaded files that no post names were not copied ({count})")
        for host, count in self.picture_hosts.items():
            self.source.ask(
                self.file,
                f"pictures on {host} were not fetched ({count}). While that host serves them, they "
                f'show if content/site.toml has picture_hosts = ["{host}"]. To keep them, '
                + (
                    f"copy wp-content/uploads beside {self.file} and import with --force"
                    if self.blog.generator == "WordPress"
                    else "save each beside its post and put its name in place of its address"
                ),
            )

    def _is_own(self, url: SplitResult) -> bool:
        return not url.netloc or bare_host(url.netloc) == bare_host(self.home.netloc)

    def _address(self, link: str) -> str:
        """A link's path from the home page. Empty if no redirect could stand for it."""
        url = _split(link)
        path = unquote(url.path).removeprefix(self.site.base)
        is_page = bool(path.strip("/")) and path.isprintable()
        is_page &= not (url.query and _SCRIPT.search(path))
        return rooted(path) if is_page and self._is_own(url) else ""

    def _name(self, post: Post) -> str:
        last = posixpath.basename(re.sub(r"(/index)?\.\w{3,4}$|/$", "", self._address(post.link)))
        name = split_dated(_MEDIUM_ID.sub("", last))[1]
        return name if slugify(name) and not name.isdecimal() else slugify(post.title)

    def _document(self, post: Post, file: str) -> Document:
        body = Body(self.source, file, "")
        document = Document(file, {}, body, post.kind, post.name, is_rendered=True)

        def locate(address: str, is_picture: bool) -> str:
            try:
                whole = urljoin(post.link or self.site.url, address.strip())
            except ValueError:
                return address
            url = _split(whole)
            if upload := self.uploads.take(url):
                if old := self._address(whole):
                    document.static[old] = upload
                return file_address(upload)
            if is_picture and url.netloc:
                self.picture_hosts[url.netloc] += 1
            if address.startswith("#"):
                return address
            if self._is_own(url) and not self._address(whole) and url.query in self.by_query:
                return file_address(self.by_query[url.query])
            return whole

        if post.cover and not self.uploads.take(_split(post.cover)):
            # A cover must be a file, but a picture in the text can wait for its host to be allowed.
            if posixpath.basename(_split(post.cover).path) not in post.html:
                said = f'src="{html.escape(post.cover)}" alt="{html.escape(post.cover_alt)}"'
                post.html = f"<p><img {said}></p>{post.html}"
            post.cover = post.cover_alt = ""
        text = to_markdown(post.html, locate, post.notes)
        if not self._is_own(_split(post.link)) and post.link.partition("?")[0] not in text:
            text += f"\n\n<{destination(post.link)}>"
        body.replace_all(text)
        front = {"title": post.title, "summary": post.summary, "date": post.date}
        front |= {"updated": post.updated if post.updated[:10] > post.date[:10] else ""}
        front |= {"cover": post.cover and locate(post.cover, True), "cover_alt": post.cover_alt}
        document.front = {key: value for key, value in front.items() if value}
        document.date = documents.date_in(document, "date")
        document.tags = [tag for tag in post.tags if tag]
        document.feed_id = " ".join(post.feed_id.split())
        document.address = self._address(post.link)
        document.aliases = list(filter(None, map(self._address, post.other_links)))
        document.is_draft = post.is_draft
        document.unlisted_by = "noindex" if post.is_unlisted else ""
        for why in post.doubts:
            document.hold(why)
        for note in post.notes:
            self.source.note(file, note)
        if post.question:
            self.source.ask(file, post.question)
        return document


def _home(blog: Blog) -> SplitResult:
    """The blog's home page, or its host's if some of its posts are not below that."""
    links = [_split(post.link) for post in blog.posts if post.link]
    home = _split(blog.link)
    if not any(link.netloc == home.netloc for link in links):
        hosts = {link.netloc for link in links}
        home = links[0]._replace(path="") if len(hosts) == 1 else home
    base = home.path.rstrip("/")
    is_above = all(f"{link.path}/".startswith(f"{base}/") for link in links if link[1] == home[1])
    return home._replace(path=f"{base}/" if is_above else "/", query="", fragment="")


def _split(address: str) -> SplitResult:
    with suppress(ValueError):
        return urlsplit(address)
    return urlsplit("")

"""A repository's README as a work's text: its title, its summary, its pictures and its links."""

import posixpath
import re
import tempfile
from hashlib import sha256
from pathlib import Path
from urllib.parse import unquote

from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser, LexborNode

from datspace_contract.content.entry import shortened
from datspace_importer.holding import read_marks
from datspace_importer.links import Dead, split_address
from datspace_importer.markup.other_formats import from_rst
from datspace_importer.markup.snippets import FILE_SCHEME, file_address
from datspace_importer.reading import documents
from datspace_importer.reading.body import Body
from datspace_importer.reading.model import Document
from datspace_importer.reading.paths import PICTURES, suffix
from datspace_importer.reading.source import Source
from datspace_importer.repositories.git import GitFailed, Repository
from datspace_importer.repositories.remote import Remote
from datspace_site.addresses.files import MAX_FILE_BYTES
from datspace_site.loading.slugs import slugify

_FOLDERS, _ENDINGS = (".github/", "", "docs/"), (".md", ".markdown", ".rst", "", ".txt")
_MARKDOWN = MarkdownIt("commonmark").enable("table")
_BADGE = re.compile(
    r"(?:https?:)?//\S*?(?:shields\.io|badge(?!r)|travis-ci\.|circleci\.com|appveyor\.com|codecov\."
    r"|coveralls\.|/actions/workflows/|(?:status|pipeline|coverage|button)\.(?:svg|png))",
    re.IGNORECASE,
)
_PICTURE = re.compile(
    r"!\[(?P<alt>[^\[\]]*)\](?:\((?P<address>(?:[^()\n]|\([^()\n]*\))*)\)|\[(?P<name>[^\[\]]*)\])?"
    r"|(?P<tag><img\b[^<>]*>)",
    re.IGNORECASE,
)
_DEFINITION = re.compile(r"^ {0,3}\[([^\]\n]+)\]:\s*<?(\S+).*\n?", re.MULTILINE)
# Stands where a badge was, until the link and the paragraph around it have gone too.
_GONE = "\ufdd0"
_AROUND_GONE = re.compile(
    rf"\[\s*{_GONE}\s*\](?:\((?:[^()\n]|\([^()\n]*\))*\)|\[[^\[\]]*\])"
    rf"|<(a|p|div)\b[^<>]*>\s*{_GONE}(?:[\s{_GONE}]|&nbsp;|<br ?/?>)*</\1>",
    re.IGNORECASE,
)
_REST_OF_GONE = re.compile(rf"^[ \t]*(?:{_GONE}[ \t]*)+\n?|{_GONE}", re.MULTILINE)
_HEADING = re.compile(
    r"<!--.*?-->|^ {0,3}(?P<marks>#{1,6}) [^\n]*|^[^\n]+\n(?P<rule>=+|-+)[ \t]*$"
    r"|<h(?P<level>[1-6])\b.*?</h(?P=level)>",
    re.MULTILINE | re.DOTALL | re.IGNORECASE,
)
_SHOWN_PICTURE = re.compile(r"!\[[^\[\]]*\]\([^()\n]*\)|<img\b[^<>]*>", re.IGNORECASE)
_LFS_POINTER = re.compile(rb"version https://git-lfs\S+\noid sha256:([0-9a-f]{64})\n")
_LONGEST_SUMMARY = 200


class Readme:
    """`label` is the repository's name in the report, and its folder among the source's files."""

    def __init__(
        self, repository: Repository, remote: Remote | None, source: Source, label: str
    ) -> None:
        self._repository, self._remote = repository, remote
        self._source, self._label = source, label
        by_case = {path.lower(): path for path in repository.files}
        names = (f"{folder}readme{ending}" for folder in _FOLDERS for ending in _ENDINGS)
        found = (repository.find(by_case[name]) for name in names if name in by_case)
        self._path = next(filter(None, found), "")

    def document(self, name: str) -> Document:
        """A work, which has no text if there is no README to read. `name` is its last title."""
        file = self._extract(self._path) if self._path else None
        document = documents.read_document(self._source, file) if file else None
        if document is None:
            self._source.note(self._label, "has no README that can be read, so it has no text")
            document = Document(self._label, {}, Body(self._source, self._label, ""))
        document.kind, document.relink = "work", self._relink
        body, is_rst = document.body, suffix(self._path) == ".rst"
        with body.time_limit():
            stated = from_rst(body).get("title") if is_rst else None
            _remove_badges(body)
            title = stated or _take_title(body, name, is_rst=is_rst)
            summary = _summary(body.text)
        title = title if slugify(title) not in ("", "readme") else name
        document.front = {"title": title, "summary": summary} | document.front
        read_marks(document)
        return document

    def _extract(self, path: str) -> str | None:
        """Makes a tracked file one of the source's, and gives its name there."""
        file, repository = f"{self._label}/{path}", self._repository
        if file in self._source.files:
            return file
        if repository.files[path].size > MAX_FILE_BYTES or not path.isprintable():
            return None
        data = repository.read(path)
        if pointer := _LFS_POINTER.match(data):
            id = pointer[1].decode()
            stored = repository.store / "lfs/objects" / id[:2] / id[2:4] / id
            if stored.is_file() and stored.stat().st_size <= MAX_FILE_BYTES:
                whole = stored.read_bytes()
                data = whole if sha256(whole).hexdigest() == id else data
        copy = Path(tempfile.mkdtemp(dir=repository.scratch), f"file{suffix(path)}")
        copy.write_bytes(data)
        self._source.files[file] = copy
        self._source.used.add(file)
        return file

    def _relink(self, address: str, is_picture: bool) -> str:
        url = split_address(address)
        if FILE_SCHEME in address or url.scheme == "file":
            raise Dead("leads nowhere")
        if url.scheme or url.netloc:
            own = self._remote.file_at(address) if self._remote and is_picture else None
            return (own and self._picture(own)) or address
        folder = "" if url.path.startswith("/") else posixpath.dirname(self._path)
        path = posixpath.normpath(posixpath.join(folder, unquote(url.path).lstrip("/")))
        if is_picture:
            if picture := self._picture(path):
                return picture
            raise Dead("is no picture that git tracks in this repository")
        if not url.path or path == self._path:
            return f"#{url.fragment}"
        if not self._remote:
            raise Dead("is in the repository, which has no public address")
        if re.fullmatch(r"\.\./\.\./\w[\w/.-]*", path):  # The host's own, as ../../issues is.
            return f"{self._remote.url}/{path.removeprefix('../../')}"
        files = self._repository.files
        if not (path in (".", *files) or any(file.startswith(f"{path}/") for file in files)):
            raise Dead("is not in the repository")
        fragment = f"#{url.fragment}" if url.fragment else ""
        return self._remote.url_of("" if path == "." else path) + fragment

    def _picture(self, path: str) -> str | None:
        try:
            tracked = self._repository.find(path)
            file = self._extract(tracked) if tracked and suffix(tracked) in PICTURES else None
        except GitFailed:
            return None
        return file and file_address(file)


def _remove_badges(body: Body) -> None:
    def definition(found: re.Match[str]) -> str:
        return "" if found[1].lower() in removed and _BADGE.match(found[2]) else found[0]

    def picture(found: re.Match[str]) -> str:
        name = (found["name"] or found["alt"] or "").lower()
        if not _BADGE.search(found["address"] or found["tag"] or defined.get(name, "")):
            return found[0]
        removed.append(name)
        return _GONE

    defined = {found[1].lower(): found[2] for found in body.outside_code(_DEFINITION)}
    removed: list[str] = []
    body.sub(_PICTURE, picture)
    if removed:
        for _ in ("link", "paragraph", "block"):
            body.sub(_AROUND_GONE, lambda _: _GONE)
        body.sub(_REST_OF_GONE, lambda _: "")
        body.sub(_DEFINITION, definition)
        body.source.note(body.file, "its badges were left out")


def _take_title(body: Body, name: str, *, is_rst: bool) -> str:
    """Takes the first heading out of the text if it is a title. A logo in it stays."""
    found = next((f for f in body.outside_code(_HEADING) if not f[0].startswith("<!--")), None)
    if not found:
        return ""
    definitions = "".join(f"\n\n{each[0]}" for each in _DEFINITION.finditer(body.text))
    heading = _parsed(found[0] + definitions).css_first("h1, h2, h3, h4, h5, h6")
    if not heading:
        return ""
    title = _words(heading)
    is_first = not any(map(_is_prose, _paragraphs(body.text[: found.start()] + definitions)))
    is_name = slugify(title) == slugify(name)
    if not (is_name or (is_first and (heading.tag == "h1" or is_rst))):
        return ""
    logos = " ".join(_SHOWN_PICTURE.findall(found[0]))
    body.edit([(*found.span(), logos and f"{logos}\n")])
    return title


def _summary(text: str) -> str:
    """The first prose, or nothing where the build would take the same by itself."""
    with_words = [node for node in _paragraphs(text) if _words(node)]
    first = next(filter(_is_prose, with_words), None)
    if first is None or (first is with_words[0] and first.parent and first.parent.tag == "body"):
        return ""
    return shortened(_words(first), _LONGEST_SUMMARY)


def _parsed(text: str) -> LexborHTMLParser:
    tree = LexborHTMLParser(_MARKDOWN.render(text))
    tree.strip_tags(["script", "style"])
    for node in reversed(tree.css("[hidden], [style*=none]")):
        node.decompose()
    for line_break in tree.tags("br"):
        line_break.replace_with(" ")
    return tree


def _paragraphs(text: str) -> list[LexborNode]:
    return _parsed(text).css("body > p, div > p, center > p, body > blockquote > p:first-child")


def _is_prose(paragraph: LexborNode) -> bool:
    """Not an alert, nor a row of links such as "English | Docs | Demo"."""
    words = _words(paragraph)
    linked = "".join(link.text() for link in paragraph.css("a"))
    letters = sum(map(str.isalnum, words)) - sum(map(str.isalnum, linked))
    is_row = bool(linked) and letters < 10
    return letters > 0 and not is_row and not words.startswith("[!")


def _words(node: LexborNode) -> str:
    return " ".join(node.text().split())

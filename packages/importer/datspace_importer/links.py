"""Points each link and picture at where its target went. One that has none would fail the build."""

import html
import posixpath
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from urllib.parse import SplitResult, quote, unquote, urljoin, urlsplit

from PIL import Image

from datspace_contract.content.site import Site
from datspace_contract.core.model import DOMAIN_PATTERN
from datspace_contract.hosting.redirects import Redirects, Rule
from datspace_importer.layout import Entry, Layout
from datspace_importer.markup.snippets import FILE_SCHEME, destination
from datspace_importer.reading.body import quoted
from datspace_importer.reading.model import Redirect
from datspace_importer.reading.paths import HTML, MARKDOWN, PICTURES, bare_host, key_of, suffix
from datspace_importer.reading.time_limit import timed
from datspace_site.addresses.moved import MAX_HOPS

_LABEL = r"(?:[^\[\]\\\n]|\\.|\n(?!\s*\n)|\[(?:[^\[\]\n]|\[[^\[\]\n]*\])*\])*+"
_INLINE = (
    rf"\[(?P<label>{_LABEL})\]\(\s*(?P<address><[^<>\n]*>|(?:[^()\n]|\([^()\n]*\))*?)"
    r"""(?P<title>\s+(?:"[^\n]*?"|'[^'\n]*'))?\s*\)"""
)
_PICTURE = re.compile(rf"(?<!\\)!{_INLINE}")
_LINK = re.compile(rf"(?<![\\!]){_INLINE}")
_DEFINITION = re.compile(
    r"^(?P<start> {0,3}\[(?P<name>[^\]^\n][^\]\n]*)\]:[ \t]*\n?[ \t]*)"
    r"""(?P<address><[^>\n]*>|\S+)(?P<title>[ \t]+["'(].*["')])?[ \t]*$""",
    re.MULTILINE,
)
_TAG = re.compile(r"""<(a|img|source)\b(?:"[^"]*"|'[^']*'|[^'">])*>""", re.IGNORECASE)
_ATTRIBUTE = r"""\s{}\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))"""
_FILE_IN_TEXT = re.compile(rf"{FILE_SCHEME}[\w%/.~-]*[\w/]")
# Files that a link may name, but that are never published for it.
_SOURCES = (*MARKDOWN, *HTML, ".mdx", ".rst", ".astro")
_MEDIA = (".pdf", ".mp3", ".mp4", ".ogg", ".wav", ".webm", ".mov", ".zip", ".ipynb", ".csv")
_ALIASES = re.compile(r"^[@~]/?")


class Dead(ValueError):
    """Why an address cannot be kept."""


class Elsewhere(Dead):
    """The address may stay: the build makes a link of a picture that pages may not load."""


class Links:
    def __init__(self, layout: Layout, rules: list[Redirect], site: Site) -> None:
        self.layout, self.source, self.old = layout, layout.source, layout.old
        self._rules = Redirects(Rule(rule.source, rule.target, int(rule.status)) for rule in rules)
        self._domains, self._picture_hosts = site.domains.values(), site.picture_hosts
        self._host = bare_host(urlsplit(self.old.url).netloc)
        self._moves = {_key(old): new for old, new in reversed(layout.moves.items())}
        self._served = {file: address for address, file in layout.served.items()}
        self._beside = {
            f"{entry.path}/{name}": file
            for entry in layout.entries
            for name, file in entry.files.items()
            if entry.is_public
        }

    def rewrite(self, entry: Entry) -> None:
        body = entry.document.body

        def attempt(found: re.Match[str], address: str, is_picture: bool) -> str | None:
            if body.is_comment(found.start()):  # No file is published for its sake.
                return address
            try:
                return self.picture(address, entry) if is_picture else self.link(address, entry)
            except Elsewhere as why:
                body.note(found.start(), f"the picture {_shown(address)} {why}")
                return address
            except Dead as why:
                what = "picture" if is_picture else "link"
                body.note(found.start(), f"the {what} {_shown(address)} {why}; its words were kept")
                return None

        def inline(found: re.Match[str]) -> str:
            address = found["address"].strip("<>")
            new = attempt(found, address, found[0].startswith("!"))
            if new is None:
                return found["label"]
            if new == address and " " not in new:
                return found[0]
            head = found.string[found.start() : found.start("address")]
            return f"{head}{destination(new)}{found['title'] or ''})"

        dead_names = []

        def definition(found: re.Match[str]) -> str:
            address, name = found["address"].strip("<>"), re.escape(found["name"])
            use = rf"!\[(?:{name}\](?![\[(])|{name}\]\[\]|[^\]]*\] ?\[{name}\])"
            new = attempt(found, address, bool(re.search(use, body.text, re.IGNORECASE)))
            if new is None:
                dead_names.append(name)
                return ""
            if new == address:
                return found[0]
            return f"{found['start']}{destination(new)}{found['title'] or ''}"

        body.sub(_PICTURE, inline)
        body.sub(_LINK, inline)
        body.sub(_DEFINITION, definition)
        for name in dead_names:
            use = rf"!?\[({_LABEL})\] ?\[{name}\]|!?\[({name})\](?:\[\])?(?![(:])"
            body.sub(re.compile(use, re.IGNORECASE), lambda found: found[1] or found[2] or "")
        body.sub(_TAG, lambda found: _rewritten_tag(found, attempt))
        left = [f for f in _FILE_IN_TEXT.finditer(body.text) if not body.is_comment(f.start())]
        body.edit((*f.span(), self.working_link(f[0], entry) or _shown(f[0])) for f in left)

    def working_link(self, address: str, entry: Entry | None) -> str | None:
        try:
            return self.link(address, entry)
        except Dead:
            return None

    def link(self, address: str, entry: Entry | None) -> str:
        """The address to write in its place. Raises Dead."""
        if entry and entry.document.relink:
            address = entry.document.relink(address, False)
        if self.is_elsewhere(address):
            return address
        path, _, fragment = address.partition("#")
        path, mark, query = path.partition("?")
        if not path:
            return self._with_fragment("", entry, fragment, entry) or _raise("names no heading")
        try:
            new = self._find(path, entry)
        except Dead:
            # The rest of the old host may be other sites, as on GitHub Pages.
            if urlsplit(path).netloc and urlsplit(path).netloc not in self._domains:
                return address
            raise
        if "://" in new:
            return new
        target = self.layout.public.get(new) or (entry if entry and new == entry.path else None)
        if target or new in self.layout.pages:
            return self._with_fragment(quote(new) + mark + query, target, fragment, entry)
        return quote(new) + mark + query + (f"#{fragment}" if fragment and suffix(new) else "")

    def picture(self, address: str, entry: Entry) -> str:
        """The address to write in its place. Raises Dead."""
        if entry.document.relink:
            address = entry.document.relink(address, True)
        if address.startswith("data:"):
            raise Dead("is written into the text, which a page may not load")
        if not self.is_elsewhere(address):
            try:
                new = self._find(re.split("[?#]", address)[0], entry)
            except Dead:
                if not urlsplit(address).netloc:
                    raise
            else:
                file = entry.files.get(new) or self.layout.served.get(new) or self._beside.get(new)
                if not (file and _is_picture(self.source.files[file])):
                    raise Dead("is not a picture that can be read")
                return quote(new if new in self.layout.served else entry.attach(file))
        host = urlsplit(address).netloc.lower()
        if not re.fullmatch(DOMAIN_PATTERN, host):
            raise Dead("is on no host that a page can load from")
        if host not in self._picture_hosts:
            raise Elsewhere(f'is on another host; to show it, add "{host}" to picture_hosts')
        return address

    def is_elsewhere(self, address: str) -> bool:
        url = split_address(address)
        if FILE_SCHEME in address or not (url.scheme or url.netloc):
            return False
        is_own = bare_host(url.netloc) == self._host or url.netloc in self._domains
        return not (url.netloc and is_own)

    def _find(self, path: str, entry: Entry | None) -> str:
        """A path from the root, or the name of a file in the entry's folder."""
        if FILE_SCHEME in path:
            found = self._of_file(unquote(path.partition(FILE_SCHEME)[2]), entry, is_named=True)
            return found or _raise("leads nowhere")
        base = self.old.base
        here = base + (entry.document.address if entry and entry.document.address else "/")
        written = unquote(urlsplit(path).path) or "/"
        address = urljoin(here, written) if not written.startswith("//") else written[1:]
        files = []
        if entry and not written.startswith("/"):
            files.append(posixpath.join(posixpath.dirname(entry.document.file), written))
        inner = _ALIASES.sub("", written.removeprefix(f"{base}/")).lstrip("/")
        files += [posixpath.join(folder, inner) for folder in self.old.asset_folders]
        # An address that lacks the base, or was meant from the root, is repaired.
        found = self._of_address(address, entry)
        for file in files:
            found = found or self._of_file(posixpath.normpath(file), entry)
        for guess in (f"{base}/{inner}", urljoin(here.rstrip("/"), written)):
            if not urlsplit(path).netloc:
                found = found or self._of_address(guess, entry)
        return found or self._of_build(address, entry) or _raise("leads nowhere")

    def _of_build(self, address: str, entry: Entry | None) -> str | None:
        """A picture or download that was put straight into the built site."""
        if not (entry and suffix(address) in PICTURES + _MEDIA):
            return None
        name = self._of_file(self.old.built_folder + address.removeprefix(self.old.base), entry)
        if name and entry.is_public:
            self.layout.moves.setdefault(address, f"{entry.path}/{name}")
        return name

    def _of_address(self, address: str, entry: Entry | None) -> str | None:
        """Follows the old site's own rules until it meets something that is still there."""
        for _ in range(MAX_HOPS):
            if "://" in address:
                return address
            if new := self._moves.get(_key(address)):
                return new.removeprefix(f"{entry.path}/") if entry and new in self._beside else new
            if address in self.layout.pages:
                return address
            if address.rstrip("/") in self.layout.public:
                return address.rstrip("/")
            if not (rule := self._rules.find(quote(address))):
                break
            address = rule.target if "://" in rule.target else unquote(urlsplit(rule.target).path)
        return None

    def _of_file(self, file: str, entry: Entry | None, *, is_named: bool = False) -> str | None:
        place = self.layout.by_file.get(file) or self.layout.by_file.get(f"{file}/index.md")
        if isinstance(place, Entry):
            return place.path if place.is_public or place is entry else _raise("is not published")
        if place or file in self._served:
            return self.layout.nearest(place) if place else self._served[file]
        # A config or a key is not published just because a dead link happens to spell its name.
        may_attach = suffix(file) not in _SOURCES if is_named else suffix(file) in PICTURES + _MEDIA
        if entry and may_attach and file in self.source.files:
            return entry.attach(file) if self.layout.may_copy(file) else None
        return None

    def _with_fragment(
        self, address: str, target: Entry | None, fragment: str, entry: Entry | None
    ) -> str:
        """Adds our id for a heading. Generators spell ids differently, so only letters count."""
        name = unquote(fragment)
        ids = target.ids if target else {}
        if name in ids or name in ("", "top"):
            return f"{address}#{fragment}" if fragment or not address else address
        wanted = _letters(name)
        for same in (_letters, lambda text: _letters(text).lstrip("0123456789")):
            for known, text in ids.items():
                if wanted and wanted in (same(known), same(text)):
                    return f"{address}#{quote(known)}"
        if address and entry:
            self.source.note(entry.document.file, f"{address} has no heading #{quoted(name)}")
        return address


def split_address(address: str) -> SplitResult:
    try:
        return urlsplit(address)
    except ValueError:
        raise Dead("is not an address") from None


def _rewritten_tag(
    found: re.Match[str], attempt: Callable[[re.Match[str], str, bool], str | None]
) -> str:
    tag, is_picture = found[0], found[1].lower() != "a"
    tag = re.sub(_ATTRIBUTE.format("srcset"), "", tag, flags=re.IGNORECASE)
    attribute = re.search(_ATTRIBUTE.format("src" if is_picture else "href"), tag, re.IGNORECASE)
    if not attribute:
        return "" if is_picture else tag
    address = html.unescape("".join(attribute.groups(""))).strip()
    new = attempt(found, address, is_picture)
    if new == address:
        return tag
    if new is None and is_picture:
        alt = re.search(_ATTRIBUTE.format("alt"), tag, re.IGNORECASE)
        return "".join(alt.groups("")) if alt else ""
    written = f' {"src" if is_picture else "href"}="{html.escape(new)}"' if new else ""
    return tag[: attribute.start()] + written + tag[attribute.end() :]


@cache
def _is_picture(path: Path) -> bool:
    if path.suffix.lower() == ".svg":
        return b"<svg" in path.read_bytes()
    try:
        with timed(0), Image.open(path) as image:
            image.load()
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return False
    return True


def _key(address: str) -> str:
    """A key that is the same for each way in which hosts let an address be written."""
    return key_of(re.sub("//+", "/", address)).lower()


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()


def _shown(address: str) -> str:
    return quoted(unquote(address.rpartition(FILE_SCHEME)[2])) or "with no address"


def _raise(why: str) -> str:
    raise Dead(why)

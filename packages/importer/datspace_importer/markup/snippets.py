"""The Markdown that shortcodes, tags and components turn into."""

import re
from collections.abc import Mapping
from urllib.parse import quote

from datspace_importer.reading.paths import PICTURES

# An address that names a file of the source. `links` replaces it with where that file went.
FILE_SCHEME = "source-file:"

_ARGUMENT = re.compile(
    r"""(?:([\w-]+)\s*=\s*)?(?:"((?:\\.|[^"\\])*)"|'([^']*)'|`([^`]*)`|([^\s"'`]\S*))""", re.DOTALL
)
_SERVICES = {
    "youtube": ("Watch on YouTube", "https://www.youtube.com/watch?v={id}"),
    "vimeo": ("Watch on Vimeo", "https://vimeo.com/{id}"),
    "instagram": ("See the post on Instagram", "https://www.instagram.com/p/{id}/"),
    "gist": ("See the gist on GitHub", "https://gist.github.com/{id}"),
    "tweet": ("See the post on X", "https://x.com/i/status/{id}"),
    "twitter": ("See the post on X", "https://x.com/i/status/{id}"),
    "x": ("See the post on X", "https://x.com/i/status/{id}"),
}
_PLAYER = re.compile(r"(youtube|vimeo)(?:-nocookie)?\.com/(?:embed|video)/(?!videoseries)([\w-]+)")
_SOURCE_KEYS = ("src", "path", "image_path", "image", "img", "file", "url", "href", "link", "0")
_WORD_KEYS = ("title", "subtitle", "tagline", "desc", "description", "text", "message", "content")


def arguments(text: str) -> dict[str, str]:
    """`a "b c" k="v"` by name, and those with no name by their place, from "0"."""
    found: dict[str, str] = {}
    place = 0
    for name, double, single, raw, bare in _ARGUMENT.findall(text):
        found[name.lower() or str(place)] = double.replace('\\"', '"') or single or raw or bare
        place += not name
    return found


def file_address(file: str) -> str:
    return FILE_SCHEME + quote(file)


def is_picture(address: str) -> bool:
    return address.lower().partition("?")[0].endswith(PICTURES)


def destination(address: str) -> str:
    return re.sub(r"[\s()<>\"]", lambda found: quote(found[0]), address.strip())


def link(label: str, address: str) -> str:
    words = re.sub(r"(?<!\\)[\[\]]", r"\\\g<0>", " ".join(label.split()))
    return f"[{words}]({destination(address)})"


def figure(address: str, said: Mapping[str, str]) -> str:
    """A picture, and below it its caption."""
    credit = said.get("attr", "")
    if credit and said.get("attrlink"):
        credit = link(credit, said["attrlink"])
    parts = (said.get("title", ""), said.get("caption", ""), credit)
    caption = " ".join(" ".join(part.split()) for part in parts if part.strip())
    plain_caption = re.sub(r"\]\([^)]*\)|<[^>]*>|[\[\]*]", "", caption)
    picture = "!" + link(said.get("alt") or plain_caption, address)
    if said.get("link", address) not in ("", address):
        picture = f"[{picture}]({destination(said['link'])})"
    return f"{picture}\n{caption}" if caption else picture


def fenced(code: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    lines = re.sub(r"\A[ \t]*\n|\s+\Z", "", code)
    return f"{fence}{language}\n{lines}\n{fence}"


def as_block(found: re.Match[str], block: str, end: int | None = None) -> str:
    """Text that needs lines of its own, in place of a match that may share its line."""
    text = found.string
    before = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
    after = text[end or found.end() :].partition("\n")[0]
    if before.strip():
        block = f"\n\n{block}"
    elif before:
        # Within a list, every line must be as deep as the first.
        rest = block.split("\n")[1:]
        is_deep = all(line.startswith(before) or not line.strip() for line in rest[:-1])
        head, newline, last = block.rpartition("\n")
        if is_deep and newline:
            block = f"{head}\n{before}{last}"
        else:
            block = block.replace("\n", f"\n{before}")
    return f"{block}\n\n" if after.strip() else block


def embed(name: str, said: Mapping[str, str]) -> str | None:
    """A link in place of a player or a post from a well-known service."""
    service = next((word for word in re.findall("[a-z]+", name.lower()) if word in _SERVICES), "")
    service = service or next((s for s in ("youtube", "vimeo") if s in name.lower()), "")
    service = service or said.get("provider", "")
    unnamed = [value for key, value in said.items() if key.isdecimal()]
    key = said.get("id") or said.get("videoid") or said.get("video") or said.get("url")
    if not key and unnamed:
        key = "/".join(unnamed[:2]) if service == "gist" and "." not in unnamed[-1] else unnamed[0]
        if service in ("tweet", "twitter", "x"):
            key = unnamed[-1]
    if service not in _SERVICES or not key:
        return None
    label, address = _service_link(service, key)
    return link(said.get("title") or label, address)


def player_link(address: str) -> tuple[str, str] | None:
    """The label and the page of a video, from the address of its embedded player."""
    found = _PLAYER.search(address)
    return _service_link(found[1], found[2]) if found else None


def _service_link(service: str, key: str) -> tuple[str, str]:
    """The label and the address."""
    label, pattern = _SERVICES[service]
    return label, key if key.startswith(("https://", "http://")) else pattern.format(id=key)


def by_its_arguments(said: Mapping[str, str]) -> str | None:
    """What a tag that only a theme knows plainly holds: a picture or a link, and words."""
    words = [said[key] for key in _WORD_KEYS if said.get(key)]
    if shown := _picture_or_link(said):
        words = [shown, *(word for word in words if word not in shown)]
    return "\n".join(words) or None


def _picture_or_link(said: Mapping[str, str]) -> str | None:
    addresses = [said[key] for key in _SOURCE_KEYS if said.get(key)]
    for address in addresses:
        if is_picture(address):
            return figure(address, said)
    for address in addresses:
        if re.match(r"https?://|\S+\.(mp4|webm|mov|mp3|ogg|wav|pdf)$", address):
            return link(said.get("title") or said.get("text") or address, address)
    return None

"""Files' names and addresses, which are POSIX paths on every system."""

import posixpath
from pathlib import PurePosixPath
from urllib.parse import quote

from datspace_contract.hosting.redirects import page_key

MARKDOWN = (".md", ".markdown", ".mdown", ".mkd", ".mkdn")
MARKDOWN_OR_MDX = (*MARKDOWN, ".mdx")
PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".avif", ".svg")
HTML = (".html", ".htm")


def stem(file: str) -> str:
    return posixpath.splitext(posixpath.basename(file))[0]


def suffix(file: str) -> str:
    return posixpath.splitext(file)[1].lower()


def own_name(file: str) -> str:
    """A file's name, or its folder's if it is that folder's index."""
    if stem(file).lower() in ("index", "_index", "readme"):
        return posixpath.basename(posixpath.dirname(file))
    return stem(file)


def rooted(address: str) -> str:
    """An address with one slash at the start and none doubled, and with `..` worked out."""
    path = posixpath.normpath("/" + address.lstrip("/"))
    return f"{path}/" if address.endswith("/") and path != "/" else path


def key_of(address: str) -> str:
    """What the spellings of one page's address have in common. It must not be quoted yet."""
    return page_key(quote(address))


def bare_host(host: str) -> str:
    return host.lower().removeprefix("www.")


def prefix_of(folder: str) -> str:
    """What the name of each file below a folder starts with. Empty for the top."""
    return f"{posixpath.normpath(folder)}/".removeprefix("./")


def is_within(path: str, folder: str) -> bool:
    """Whether a path is a folder's own, or below it."""
    return f"{path}/".startswith(prefix_of(folder))


def folders_of(path: str) -> list[str]:
    """Those above a file, from the nearest, and without the top."""
    return [str(folder) for folder in PurePosixPath(path).parents[:-1]]

"""A repository's web address, made from its remote."""

import re
from dataclasses import dataclass
from urllib.parse import quote, unquote, urlsplit

# The hosts that are known to be public, each with the way from a repository's page to a file's.
# Any other may be an employer's, whose very name is private.
_FILE_PAGES = {
    "github.com": "blob/HEAD",
    "gitlab.com": "-/blob/HEAD",
    "bitbucket.org": "src/HEAD",
    "codeberg.org": "src/branch/HEAD",
    "git.sr.ht": "tree/HEAD/item",
}
_SCP = re.compile(r"(?:[^/]*@)?([^/:@]+):(?!//)(.*)")
_PATH = re.compile(r"[\w~][\w.-]*(?:/(?!\.+(?:/|$))[\w.-]+)+", re.ASCII)
# Hosts for ssh on port 443, and the aliases that people give to a second account's key.
_OTHER_NAME = re.compile(r"^(?:www|ssh|altssh)\.|[-_]\w+$")
_REF = r"(?:refs/heads/)?[^/]+"


@dataclass(frozen=True)
class Remote:
    host: str
    path: str

    @property
    def url(self) -> str:
        return f"https://{self.host}/{self.path}"

    def url_of(self, file: str) -> str:
        return f"{self.url}/{_FILE_PAGES[self.host]}/{quote(file)}" if file else self.url

    def file_at(self, address: str) -> str | None:
        """The repository's own file that a whole address names."""
        starts = (
            f"{re.escape(self.url)}/(?:-/)?(?:blob|raw)",
            re.escape(f"https://raw.githubusercontent.com/{self.path}"),
        )
        found = re.match(rf"(?:{'|'.join(starts)})/{_REF}/([^?#]+)", address, re.IGNORECASE)
        return unquote(found[1]) if found else None


def public_remote(config: dict[str, str]) -> Remote | None:
    """`origin`, or else another. Never `upstream`, which is someone else's."""
    keys = [key for key in config if re.fullmatch(r"remote\.(?!upstream\.).+\.url", key)]
    keys.sort(key=lambda key: key != "remote.origin.url")
    return next(filter(None, (remote_at(config[key]) for key in keys)), None)


def remote_at(address: str) -> Remote | None:
    """Only the host and the path are taken, so no user, token, port or query can follow."""
    scp = _SCP.fullmatch(address.strip())
    try:
        url = urlsplit(f"ssh://{scp[1]}/{scp[2]}" if scp else address.strip())
    except ValueError:
        return None
    host = _OTHER_NAME.sub("", url.hostname or "")
    path = url.path.strip("/").removesuffix(".git")
    is_public = host in _FILE_PAGES and url.scheme != "file"
    return Remote(host, path) if is_public and _PATH.fullmatch(path) else None

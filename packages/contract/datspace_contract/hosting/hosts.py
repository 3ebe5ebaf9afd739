"""What each host of a network does. A host is a lower-case name with no port.

Only the standard library is used, because the web Worker carries this file without pydantic.
The browser's half is `static/hosts.js`; one table of cases in the tests holds the two equal.
"""

from collections.abc import Iterable, Mapping
from enum import Enum, auto
from typing import Literal, get_args

Band = Literal["io", "ai", "dev", "fm", "music", "studio"]
BANDS: tuple[Band, ...] = get_args(Band)

# Stands in a page for an address that the build cannot know, until the real one is put in.
UNKNOWN_ORIGIN = "https://this-host.example"

_WORKERS_DEV = ".workers.dev"


class HostKind(Enum):
    DOMAIN = auto()  # One of the network's domains, on the ai Worker.
    PAGES_DOMAIN = auto()  # The tuner's domain, on the web Worker.
    AI_PREVIEW = auto()  # Any name on workers.dev but the next.
    WEB_PREVIEW = auto()  # <name>-web.<account>.workers.dev
    LOOPBACK = auto()
    FOREIGN = auto()


def is_loopback(host: str) -> bool:
    return host in ("localhost", "127.0.0.1", "[::1]") or host.endswith(".localhost")


def host_of(origin: str) -> str:
    host = origin.partition("//")[2]
    return host if host.endswith("]") else host.rsplit(":", 1)[0].rstrip(".")


class Hosts:
    """Every band is at `/<band>` on any host, and at `/` on its domain and `<band>.localhost`."""

    def __init__(self, bands: Iterable[Band], domains: Mapping[Band, str]) -> None:
        self.bands, self.domains = tuple(bands), dict(domains)
        # Where agents connect, and where the bands that have no domain are served.
        self.agents_domain = domains.get("ai") or domains.get("io")
        self._kinds = dict.fromkeys(domains.values(), HostKind.DOMAIN)
        # The tuner's domain goes to the web Worker, unless agents must connect there too.
        if "ai" in domains:
            self._kinds[domains["io"]] = HostKind.PAGES_DOMAIN
        self._owners = {f"{band}.localhost": band for band in self.bands}
        self._owners |= {domain: band for band, domain in domains.items()}

    def kind(self, host: str) -> HostKind:
        if host in self._kinds:
            return self._kinds[host]
        if is_loopback(host):
            return HostKind.LOOPBACK
        if not host.endswith(_WORKERS_DEV):
            return HostKind.FOREIGN
        worker, _, account = host.partition(".")
        if worker.endswith("-web") and account.endswith(_WORKERS_DEV):
            return HostKind.WEB_PREVIEW
        return HostKind.AI_PREVIEW

    def domains_of(self, worker: Literal["ai", "web"]) -> list[str]:
        """The custom domains that a Worker's config must attach."""
        wanted = HostKind.PAGES_DOMAIN if worker == "web" else HostKind.DOMAIN
        return [domain for domain, kind in self._kinds.items() if kind is wanted]

    @property
    def worker_first(self) -> list[str]:
        """The files that differ by host, which the ai Worker must be asked for."""
        return ["/", "/llms.txt"] if len(self.domains) > 1 else []

    def band_at(self, host: str) -> Band | None:
        """The band that owns `host`, which is its domain or `<band>.localhost`."""
        return self._owners.get(host)

    def root_band(self, host: str) -> Band:
        """The band whose page the ai Worker serves at `/`."""
        if band := self.band_at(host):
            return band
        # On an unknown host, such as workers.dev. With one domain, `/` is the same file on all.
        if self.worker_first and "ai" in self.bands and not is_loopback(host):
            return "ai"
        return "io"

    def band_url(self, band: Band, origin: str = "") -> str:
        """A band's public address; under `origin` when the network has no domain."""
        if band in self.domains:
            return f"https://{self.domains[band]}/"
        return f"https://{self.agents_domain}/{band}" if self.domains else f"{origin}/{band}"

    def agents_origin(self, host: str, origin: str) -> str:
        """The address that the ai Worker gives an agent whose request came to `origin`."""
        return f"https://{self.agents_domain}" if host in self._kinds else origin

    def agents_host(self, host: str) -> str | None:
        """Where the web Worker sends an agent that came to `host`, if anywhere."""
        if self.kind(host) is HostKind.WEB_PREVIEW:
            worker, _, account = host.partition(".")
            return f"{worker.removesuffix('-web')}-ai.{account}"
        # A local network never sends anyone to the deployed one.
        return None if host == self.agents_domain or is_loopback(host) else self.agents_domain

    def answers_decide(self, host: str) -> bool:
        """The agents' host runs no model, unless fm has no domain and so is served from there."""
        if "fm" not in self.bands:
            return False
        if self.band_at(host) != "ai":
            return True
        return host in self._kinds and "fm" not in self.domains

    def decide_origin(self, origin: str) -> str | None:
        """The origin that the OpenAPI document at `origin` names for `/decide`, if it lists it."""
        host = host_of(origin)
        if self.band_at(host) != "ai":
            return origin if "fm" in self.bands else None
        if "fm" in self.domains and not is_loopback(host):
            return f"https://{self.domains['fm']}"
        return None

    def mcp_takes_host(self, host: str) -> bool:
        """Against DNS rebinding: a page on another site must not reach a local server."""
        return self.kind(host) is not HostKind.FOREIGN

    def mcp_takes_origin(self, host: str, origin: str) -> bool:
        """Whether a page on `origin` may call MCP on `host`.

        A public host holds no cookie, so a page gains nothing there from its visitor's browser.
        """
        caller = host_of(origin)
        return not is_loopback(host) or caller in self._kinds or is_loopback(caller)

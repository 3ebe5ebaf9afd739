"""The host rules in Python and in JavaScript give the same answers."""

from itertools import product

from datspace_contract.hosting.hosts import BANDS, HostKind, Hosts, host_of

NETWORKS = [
    Hosts(BANDS, {band: f"weft.{band}" for band in named})
    for named in (BANDS, ("io", "ai"), ("io", "fm"), ("io",), ())
]
ORIGINS = [
    *(f"https://weft.{band}" for band in BANDS),
    *(f"https://{name}.workers.dev" for name in ("a-web.ada", "a-ai.ada", "a-web", "a-web-web.b")),
    *(f"http://{host}:81" for host in ("localhost", "ai.localhost", "127.0.0.1", "[::1]")),
    "https://elsewhere.example",
]


def in_python(hosts, origin):
    host = host_of(origin)
    kind = hosts.kind(host)
    if kind is HostKind.WEB_PREVIEW:
        agents = f"https://{hosts.agents_host(host)}"
    else:
        # A page gives out plain localhost, since only browsers are sure to resolve names under it.
        agents = hosts.agents_origin(host, origin).replace("ai.localhost", "localhost")
    return {
        "agents": agents,
        "pagesOnly": kind in (HostKind.PAGES_DOMAIN, HostKind.WEB_PREVIEW),
        "agentsHost": hosts.band_at(host) == "ai",
        "links": [hosts.band_url(b) for b in BANDS] if host in hosts.domains.values() else None,
    }


def test_both_languages_give_the_same_answers(modules):
    cases = list(product(NETWORKS, ORIGINS))
    in_browser = modules.evaluate(
        """async ([bands, cases]) => {
            const rules = await import("/hosts.js");
            return cases.map(([domains, origin]) => {
                const here = new URL(origin);
                const isOurs = Object.values(domains).includes(here.hostname);
                return {
                    agents: rules.agentsOrigin(here, domains),
                    pagesOnly: rules.isAssetsOnly(here, domains),
                    agentsHost: rules.isAgentsHost(here, domains),
                    links: isOurs ? bands.map((band) => rules.bandUrl(band, here, domains)) : null,
                };
            });
        }""",
        [list(BANDS), [[hosts.domains, origin] for hosts, origin in cases]],
    )
    for (hosts, origin), found in zip(cases, in_browser, strict=True):
        assert found == in_python(hosts, origin), (hosts.domains, origin)

"""The owner's accounts elsewhere, which themes keep as lists of links or as user names."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote, urlsplit

from datspace_contract.content.site import Link
from datspace_importer.reading import stated, values

# Each network's name, the words for it in a key, and the address of a user.
_NETWORKS = {
    "GitHub": ("github", "github.com/{}"),
    "GitLab": ("gitlab", "gitlab.com/{}"),
    "Codeberg": ("codeberg", "codeberg.org/{}"),
    "LinkedIn": ("linkedin", "www.linkedin.com/in/{}"),
    "X": ("x|twitter|xtwitter", "x.com/{}"),
    "Bluesky": ("bluesky", "bsky.app/profile/{}"),
    "Mastodon": ("mastodon", ""),
    "Instagram": ("instagram", "www.instagram.com/{}"),
    "Facebook": ("facebook", "www.facebook.com/{}"),
    "YouTube": ("youtube", ""),
    "Medium": ("medium", "medium.com/@{}"),
    "Keybase": ("keybase", "keybase.io/{}"),
    "Kaggle": ("kaggle", "www.kaggle.com/{}"),
    "Stack Overflow": ("stackoverflow", "stackoverflow.com/users/{}"),
    "ORCID": ("orcid", "orcid.org/{}"),
    "Google Scholar": ("(google)?scholar", "scholar.google.com/citations?user={}"),
    "ResearchGate": ("researchgate", "www.researchgate.net/profile/{}"),
    "DBLP": ("dblp", ""),
}
_LISTS = ("socialIcons", "social", "socials", "social_links", "socialLinks", "profiles")
_OTHER_LISTS = ("social.links", "minima.social_links", "social-network-links", "footer.links")
_LABEL = ("name", "label", "title", "platform", "icon")
_ADDRESS = ("url", "link", "href", "user_url")
# What a theme's sample settings have.
_SAMPLE = re.compile(r"(?i)(your|my)?[-_]?(user[-_]?(name|id)|handle)|jekyll(rb)?|\w+_username")


def accounts_in(params: dict[str, Any], people: list[Any]) -> tuple[list[dict[str, str]], str]:
    """JSON Resume's `profiles`, and the email address that is among the links, if one is."""
    lists = [values.get(params, key) for key in (*_LISTS, *_OTHER_LISTS)]
    lists += [values.get(person, key) for person in people for key in ("links", *_LISTS)]
    # PaperMod shows its icons only in one of these.
    if not (values.flag(params, "profileMode.enabled") or values.table(params, "homeInfoParams")):
        lists[0] = [icon for icon in values.items(lists[0]) if "mailto:" not in str(icon)]
    found: dict[str, dict[str, str]] = {}
    email = ""
    links = [link for said in lists for link in _listed(said)]
    for label, address, said in links + [link for t in (params, *people) for link in _named(t)]:
        if address.startswith("mailto:") and not email:
            email = unquote(urlsplit(address).path)
        elif account := _account(label, address):
            found.setdefault(account["url"].rstrip("/").lower(), account)
        else:
            continue
        stated.use(said)
    return list(found.values()), email


def _listed(said: Any) -> Iterator[tuple[str, str, Any]]:
    """The label and the address of each link, and the values that they came from."""
    for item in values.items(said):
        bare = stated.bare(item)
        if isinstance(bare, list):
            yield values.line(bare[0] if bare else ""), values.line(bare[-1] if bare else ""), item
        elif not isinstance(bare, dict):
            yield "", values.line(bare), item
        elif values.flag(bare, "active", "enabled", "enable") is False:
            continue
        elif address := values.text(bare, *_ADDRESS):
            yield values.text(bare, *_LABEL), address, item
        else:
            for key, value in item.items():
                address = values.line(stated.bare(value))
                if _network(key) or address.startswith(("http", "mailto:")):
                    yield key, address, value


def _named(table: Any) -> Iterator[tuple[str, str, Any]]:
    """Those under a key such as `github_username`, `orcid_id` or `github.username`."""
    for key, value in values.table(table).items():
        if _network(key):
            user = value.get("username") if isinstance(value, dict) else value
            yield key, values.line(stated.bare(user)), user


def _network(label: str) -> str:
    letters = re.sub("[^a-z]", "", label.rpartition("/")[2].lower())
    ending = "(user(name|id)?|id|url|handle|profile)?"
    return next(
        (n for n, (key, _) in _NETWORKS.items() if re.fullmatch(f"({key}){ending}", letters)), ""
    )


def _account(label: str, address: str) -> dict[str, str]:
    network, user = _network(label), ""
    form = _NETWORKS[network][1] if network else ""
    if form and re.fullmatch(r"@?[\w.-]+", address) and address.lower() not in ("true", "false"):
        user = address.removeprefix("@")
        address = f"https://{form.format(user)}"
    try:
        url = urlsplit(Link(label="Link", url=address).url)
    except ValueError:
        return {}
    name = url.path.strip("/").rpartition("/")[2]
    is_bare = network and not (name or url.query) and (url.hostname or "").count(".") < 2
    if not url.hostname or "@" in url.netloc or is_bare or _SAMPLE.fullmatch(name):
        return {}
    network = network or _network(url.hostname.removeprefix("www.").partition(".")[0])
    network = network or label[:1].upper() + label[1:] or url.hostname
    return {"network": network, **({"username": user} if user else {}), "url": address}

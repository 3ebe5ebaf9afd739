"""The owner's role, bio, place and picture, from where common themes keep them."""

import posixpath
import re
from contextlib import suppress
from typing import Any

from datspace_importer.entries import plain_words
from datspace_importer.links import Links
from datspace_importer.owner.accounts import accounts_in
from datspace_importer.owner.availability import availability_in
from datspace_importer.reading import stated, values
from datspace_importer.reading.model import Document, OldSite
from datspace_importer.reading.paths import stem, suffix
from datspace_importer.reading.source import Source

_DATA = re.compile(r"_?data/(socials?|author|profile|authors/(me|admin))\.(ya?ml|toml|json)")
_ROLE = ("role", "headline", "job_title", "jobTitle", "position", "occupation")
_PICTURE = (
    "avatar",
    "avatarURL",
    "profile_image",
    "profileImage",
    "profile_picture",
    "profilePicture",
)
_PICTURES = (".png", ".jpg", ".jpeg", ".webp", ".avif", ".gif")


def describe_owner(links: Links, resume: dict[str, Any] | None) -> None:
    """Adds to the old site's CV or, if it has none, finds what a small one is made from."""
    old = links.old
    if not (resume and resume.get("availability")):
        old.availability = availability_in(links.source)
    if not resume:
        old.basics = _basics(links)
        old.author = old.basics["name"] or old.author
        old.email = old.basics["email"] or old.email
    elif old.availability:
        resume["availability"] = old.availability


def _basics(links: Links) -> dict[str, Any]:
    """JSON Resume's `basics`. It has an `email` only if that was among the site's links."""
    source, old = links.source, links.old
    params, page = old.params, _authors_page(old)
    people = [values.table(params, key) for key in ("author", "owner", "profile")]
    people += [*_only_author(source, old), *_data(source), *([page.front] if page else [])]
    home = next((d.front for d in old.documents if d.address == "/" and d.is_public), {})
    is_profile = values.flag(params, "profileMode.enabled")
    greeting = values.table(params, "profileMode" if is_profile else "homeInfoParams")

    def first(*keys: str, top: tuple[str, ...] = ()) -> str:
        said = (values.text(person, *keys) for person in people)
        return next(filter(None, said), "") or values.text(params, *top)

    role = first(*_ROLE, top=_ROLE)
    # al-folio's home page has the picture, and the role above it.
    if not role and values.table(home, "profile"):
        role = values.text(stated.bare(home), "subtitle")
    bio = first(
        "bio", "about", "summary", "description", top=("bio", "author_bio", "about", "homeSubtitle")
    )
    picture = first(*_PICTURE, "image", "picture", "photo", top=_PICTURE)
    picture = picture or values.text(greeting, "imageUrl") or values.text(home, "profile.image")
    picture = picture or values.text(params, "portrait.path", "portrait")
    accounts, email = accounts_in(params, people)
    return {
        "name": values.text(page.front, "title") if page else first("name.display", "name"),
        "label": plain_words(role),
        "summary": plain_words(bio or values.text(greeting, "subtitle", "content")),
        "location": plain_words(first("location", top=("location", "author_location"))),
        "image": _served(links, picture, page),
        "profiles": accounts,
        "email": email,
    }


def _authors_page(old: OldSite) -> Document | None:
    """Hugo Blox has a page for each author, and marks the owner's."""
    pages = (d for d in old.documents if d.is_public and not (d.language or d.unlisted_by))
    return next((page for page in pages if values.flag(page.front, "superuser")), None)


def _only_author(source: Source, old: OldSite) -> list[Any]:
    """Some Astro themes have a collection of authors. One alone is the owner."""
    authors = [d for d in old.documents if d.file.startswith("src/content/authors/")]
    is_alone = len(source.under("src/content/authors")) == 1
    return [d.front for d in authors if is_alone and d.is_public and not d.unlisted_by]


def _data(source: Source) -> list[Any]:
    files = (file for file in source.files if _DATA.fullmatch(file) and not source.is_ignored(file))
    return [{"links": said} if isinstance(said, list) else said for said in map(source.data, files)]


def _served(links: Links, address: str, page: Document | None) -> str:
    """The picture's address on the new site, which serves it from now on if it did not."""
    layout, source = links.layout, links.source
    folders = [*links.old.asset_folders, "static"]
    files = [posixpath.normpath(f"{folder}/{address}") for folder in folders if address]
    if page and not address:
        beside = source.under(posixpath.dirname(page.file))
        files = [file for file, name in beside.items() if stem(name) == "avatar"]
    with suppress(ValueError):
        if address and links.is_elsewhere(address):
            source.ask("the settings", "name a portrait on another host; save it as basics.image")
            return ""
        if address and (served := links.link(address, None)) in layout.served:
            return served
    for file in files:
        if file in source.files and suffix(file) in _PICTURES and layout.may_copy(file):
            served = next((a for a, same in layout.served.items() if same == file), "")
            layout.served[served := served or f"/media/portrait{suffix(file)}"] = file
            return served
    if address:
        source.ask("the settings", "name a portrait that was not found; add it as basics.image")
    return ""

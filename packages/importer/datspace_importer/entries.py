"""An entry's file: the old front matter under our names, then the text."""

import html
import re
from typing import Any

import yaml

from datspace_contract.content.dates import split_dated
from datspace_contract.content.site import Link
from datspace_importer.layout import Entry
from datspace_importer.links import Dead, Links
from datspace_importer.papers.facts import take_facts
from datspace_importer.reading import stated, values
from datspace_importer.reading.body import quoted
from datspace_importer.reading.documents import DATE_KEYS, date_in, note_key
from datspace_importer.reading.model import Document
from datspace_site.loading.front_matter import MAX_TAGS
from datspace_site.loading.slugs import slugify
from datspace_site.markdown import summary_of

_SUMMARY = ("description", "summary", "excerpt", "subtitle", "tagline", "abstract", "desc")
_UPDATED = (
    *("updated", "lastmod", "modified", "last_modified_at", "updatedDate", "modDatetime"),
    *("updatedAt", "last_updated", "dateModified"),
)
_COVER = (
    *("cover", "coverImage", "cover_image", "cover-img", "heroImage", "hero", "featured_image"),
    *("featuredImage", "featureImage", "feature_image", "image", "img", "thumbnail", "banner"),
    *("header.teaser", "header.image", "header.overlay_image", "header_cover", "ogImage", "images"),
)
_CANONICAL = ("canonical", "canonicalURL", "canonical_url")
_COVER_ALT = ("cover_alt", "coverAlt", "img_alt", "image_alt", "imageAlt", "heroImageAlt", "alt")
_LINKS = {
    "Code": ("repo", "repoURL", "repository", "github", "github_url", "code", "source", "url_code"),
    "Demo": ("demo", "demoURL", "demo_url", "live", "liveUrl"),
    "Website": (
        *("website", "link", "externalUrl", "externalLink", "external_url", "external_link"),
        *("project_url", "url", "redirect"),
    ),
    "Paper": ("paperurl", "url_pdf", "pdf"),
}
# These have done their work in the entry's address, kind, date or tags.
_SPENT = (
    *("title", "slug", "url", "permalink", "save_as", "aliases", "alias", "redirect_from"),
    *("unlisted", "password", "passphrase", "passcode"),
    *("draft", "status", "tags", "tag", "layout", "menu", "menus", "cascade", "params", *DATE_KEYS),
)
_MADE_WITH = ("technologies", "tech", "stack", "techStack", "skills", "tools")
_LONGEST_TAG = 100
_HTML = re.compile(
    r"""(?P<code>`[^`]+`)|<a\s[^<>]*href=["'](?P<address>[^"'\s]+)[^<>]*>(?P<label>[^<]*)</a>"""
    r"|</?(?:(?P<block>p|br|div|li|h\d)\b|[a-z]\w*(?=[\s/>]))[^<>]*>"
)


def usable_tags(document: Document) -> list[str]:
    by_slug: dict[str, str] = {}
    made_with = values.get(document.front, *_MADE_WITH) if document.kind == "work" else None
    for tag in document.tags + values.words(made_with):
        if not slugify(tag) or len(tag) > _LONGEST_TAG or len(by_slug) == MAX_TAGS:
            note_key(document, "tags", f"{tag[:_LONGEST_TAG]} was left out: it cannot be a tag")
        else:
            by_slug.setdefault(slugify(tag), tag)
    return list(by_slug.values())


def front_matter(entry: Entry, links: Links) -> dict[str, Any]:
    """The new front matter. What has no key of ours goes under `params`, for a theme to use."""
    document = entry.document
    old = document.front = values.table(document.front, "params") | document.front
    facts = take_facts(entry, links)
    spent = set(_SPENT)

    def first(*keys: str) -> str:
        key = next((key for key in keys if values.text(old, key)), "")
        spent.add(key)
        return values.text(old, key)

    fallback = re.sub("[-_]+", " ", document.name or entry.slug).capitalize()
    front: dict[str, Any] = {
        "title": first("title", "name") or fallback,
        "summary": _summary(document, first(*_SUMMARY)),
        "date": document.date,
        "updated": date_in(document, *_UPDATED),
        "tags": document.tags,
        "canonical": _canonical(old, links, spent),
        "feed_id": document.feed_id,
        "draft": document.is_draft,
        "unlisted": bool(document.unlisted_by),
        **_cover(entry, links, spent),
        **facts,
    }
    first(*_UPDATED)
    for key in ("author", "authors"):
        # Every page is the owner's. Another's name is a fact to report.
        if values.words(values.items(stated.bare(old), key)) == [links.old.author]:
            stated.use(values.get(old, key))
    is_stand_in = not document.body.text.strip()
    is_linked = document.kind == "work" or is_stand_in
    outward = _links(old, spent if document.kind == "work" else set()) if is_linked else []
    if document.kind == "work":
        front |= {"featured": values.flag(old, "featured", "pinned", "pin"), "links": outward}
        spent.add("featured")
    elif outward:
        # An entry that stood for a page elsewhere.
        document.body.replace_all("\n\n".join(f"<{link['url']}>" for link in outward))
    lowered = {key.lower() for key in spent}
    front["params"] = {k: v for k, v in old.items() if k.lower() not in lowered and v != ""}
    if document.kind == "post" and document.is_public and not document.date:
        document.body.source.ask(document.file, "has no date, so it is missing from the feed")
    return front | {"params": stated.bare(front["params"])}


def _summary(document: Document, said: str) -> str:
    """Markdown, of which the build shows links to the web on the entry's page."""
    summary = _without_html(said)
    for address in re.findall(r"\]\((?!https?://)([^)\s]+)", summary):
        document.body.source.note(
            document.file, f"its summary no longer leads to {quoted(address)}"
        )
    return summary


def plain_words(text: str) -> str:
    """The words of a line of Markdown or HTML."""
    return summary_of(_without_html(text))[0]


def _without_html(text: str) -> str:
    """Markdown that may have HTML in it, as Markdown alone."""

    def convert(found: re.Match[str]) -> str:
        if found["address"]:
            return f"[{_without_html(found['label'])}]({found['address']})"
        return found["code"] or (" " if found["block"] else "")

    return " ".join(html.unescape(_HTML.sub(convert, text)).split())


def _canonical(old: dict[str, Any], links: Links, spent: set[str]) -> str:
    """Where the entry was first published, if that is not the old site itself."""
    try:
        url = Link(label="Canonical", url=values.text(stated.bare(old), *_CANONICAL)).url
        values.get(old, *_CANONICAL)
        if not links.is_elsewhere(url):
            return ""
    except ValueError:
        return ""
    spent.update(_CANONICAL)
    return url


def _cover(entry: Entry, links: Links, spent: set[str]) -> dict[str, str]:
    document = entry.document
    for key in _COVER:
        said = next(iter(values.items(document.front, key)), None)
        address = values.line(said) or values.text(said, "image", "src", "path", "url", "feature")
        if not address or address.lower() in ("true", "false"):
            continue
        try:
            cover = links.picture(address, entry)
        except Dead as why:
            note_key(document, key, f"is not the cover, as {address} {why}")
            continue
        spent.update((key, *_COVER_ALT))
        alt = values.text(said, "alt") or values.text(document.front, *_COVER_ALT)
        return {"cover": cover, "cover_alt": alt}
    # Hugo's themes take a picture in the bundle by its name.
    for name in entry.files:
        if re.fullmatch(r"(feature|cover|thumb)[\w-]*\.(png|jpe?g|webp|gif|avif|svg)", name):
            try:
                return {"cover": links.picture(name, entry)}
            except Dead:
                continue
    return {}


def _links(old: dict[str, Any], spent: set[str]) -> list[dict[str, str]]:
    bare = stated.bare(old)
    said = [(key, label, values.text(bare, key)) for label, keys in _LINKS.items() for key in keys]
    for link in values.items(bare, "links"):
        label = values.text(link, "label", "name", "title", "text") or "Link"
        said.append(("", label, values.text(link, "url", "href", "link", "website")))
    found: dict[str, dict[str, str]] = {}
    for key, label, url in said:
        try:
            found.setdefault(url, Link(label=label, url=url).model_dump())
        except ValueError:
            continue
        spent.add(key)
        values.get(old, key)
    for link in values.items(old, "links"):
        if not found.keys().isdisjoint(stated.leaves(link)):
            stated.use(link)
    return list(found.values())


def text_of(entry: Entry, front: dict[str, Any], aliases: list[str]) -> str:
    *named, params = front.items()
    if split_dated(entry.slug)[0]:
        named.append(("slug", entry.slug))  # Or the name would be read as a date and a slug.
    fields = {key: value for key, value in [*named, ("aliases", aliases), params] if value}
    head = yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, width=1_000_000)
    body = re.sub(r"\A\s*\n", "", entry.document.body.text).rstrip()
    return f"---\n{head}---\n\n{body}".rstrip() + "\n"

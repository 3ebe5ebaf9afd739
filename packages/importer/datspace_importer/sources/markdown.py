"""A folder of Markdown, with no generator that we know."""

import posixpath
import re

from datspace_contract.content.dates import split_dated
from datspace_importer.holding import read_marks
from datspace_importer.markup.mdx import convert_mdx
from datspace_importer.reading import documents, values
from datspace_importer.reading.lists import kind_of, list_for
from datspace_importer.reading.model import Document, OldSite
from datspace_importer.reading.paths import (
    MARKDOWN_OR_MDX,
    folders_of,
    prefix_of,
    rooted,
    stem,
    suffix,
)
from datspace_importer.reading.source import Source
from datspace_importer.reading.time_limit import time_limit
from datspace_importer.sources.javascript import script, string_at

_WRAPPERS = ("src", "content", "site")
_STATIC = ("static", "public")
_ABOUT_THE_CODE = ("license", "changelog", "contributing", "code_of_conduct")
_ELEVENTY = tuple(f"eleventy.config.{ending}" for ending in ("js", "mjs", "cjs", "ts"))
_QUARTZ = ("quartz.config.ts", "quartz.config.yaml")
# Where one note has such a key, notes were published one by one.
_CHOSEN = ("publish", "dg-publish", "public", "share")
_PRIVATE_NAME = re.compile(
    r"_.*|templates|trash|(\d+\W+|.*[./])?(drafts?|private|secrets?|unpublished|wip)"
    r"(/.*|[ _-](notes|posts))?"
)
_PRIVATE_TAG = re.compile(r"(?<!\S)#(?:draft|private|secret|unpublished)(?![\w-])", re.IGNORECASE)
_HOLDS_IN_SCRIPT = re.compile(r"(?:draft|private)\W*true|permalink\W*false")
_IGNORES = re.compile(r"ignorePatterns\s*:\s*(?:\[([^\]]*)|((?:\s*- .*)+))|ignores\.add\(([^)]*)")


def read(source: Source) -> OldSite:
    config, top = _settings(source)
    output = string_at(config, "output") or "_site"
    is_eleventy = bool(config) and not source.first(*_QUARTZ)
    if not is_eleventy:
        built = (name for name in ("public", "dist") if f"{name}/index.html" in source.files)
        output = next(built, output)
    folders = [posixpath.normpath(output), "_site", "dist"]
    site = OldSite("Markdown", asset_folders=[".", *_WRAPPERS], output_folders=folders)
    for file in source.files:
        first, _, rest = file.partition("/")
        if first in site.output_folders or stem(file).lower() in _ABOUT_THE_CODE:
            continue
        if first in _STATIC and rest:
            site.static[f"/{rest}"] = file
        elif suffix(file) in MARKDOWN_OR_MDX and file.startswith(top):
            _add(source, site, file, top, is_eleventy=is_eleventy)
        elif suffix(file) == ".ipynb" and not config and f"{file[:-6]}.md" not in source.files:
            _add(source, site, file, top, is_eleventy=False)
    is_choosy = re.search("ExplicitPublish|explicit-publish\\s+enabled: true", config)
    chosen = {d for d in site.documents if any(values.flag(d.front, key) for key in _CHOSEN)}
    for document in site.documents:
        if (is_choosy or chosen) and document not in chosen:
            document.hold("only notes marked `publish: true` seem to have been published")
        if document.section and document.kind != "page" and not document.is_draft:
            site.lists[f"/{document.section}/"] = list_for(document.section)
    return site


def _settings(source: Source) -> tuple[str, str]:
    """Eleventy's or Quartz's config, and the folder that it makes pages of."""
    file = source.first(*_QUARTZ, *_ELEVENTY, ".eleventy.js")
    if file is None:
        return "", ""
    with time_limit(file, 0):
        config = script(source, file) if suffix(file) != ".yaml" else source.peek(file)
        is_quartz = file in _QUARTZ
        found = re.search(r"setInputDirectory\(\W([\w./-]+)", config)
        top = "content" if is_quartz else found[1] if found else string_at(config, "input")
        for said in _IGNORES.findall(config):
            globs = re.findall(r"""["']([^"'\n]+)["']|- ([^"'\s].*)""", "".join(said))
            patterns = [each for glob in globs for each in _as_git_has_it("".join(glob))]
            source.ignore(file, patterns, top if is_quartz else "")
    return config, prefix_of(top)


def _as_git_has_it(glob: str) -> list[str]:
    """A script's glob as git's patterns. What git cannot say is widened, and so holds more back."""
    if found := re.search(r"\{([^{}]*)\}|@?(?<![!*+?])\(([^()]*)\)", glob):
        choices = re.split("[,|]", found[1] or found[2] or "")
        spelt = (glob[: found.start()] + choice + glob[found.end() :] for choice in choices)
        return [pattern for each in spelt for pattern in _as_git_has_it(each)]
    if glob.endswith("!(*.md)"):  # Quartz's way to keep attachments back, and no note.
        return []
    return [re.sub(r"[!*+?]\([^()]*\)", "*", glob)]


def _hold(document: Document, folders: list[str]) -> None:
    source, file = document.body.source, document.file
    # Eleventy gives a page what the data files of its folders, and its own, say.
    owners = [f"{folder}/{posixpath.basename(folder)}" for folder in folders_of(file)]
    for owner in (posixpath.splitext(file)[0], *owners):
        if data := source.first(f"{owner}.11tydata.json", f"{owner}.json"):
            document.front = values.table(source.settings(data)) | document.front
        code = source.first(*(f"{owner}.11tydata.{ending}" for ending in ("js", "cjs", "mjs")))
        if code and _HOLDS_IN_SCRIPT.search(source.peek(code)):
            document.hold(f"{code} may hold it back")
    hold_if_private(document, folders)


def hold_if_private(document: Document, folders: list[str]) -> None:
    """Makes it a draft if its front matter, a tag, its name or a folder's says so."""
    source, file = document.body.source, document.file
    read_marks(document)
    if suffix(file) == ".ipynb" and not document.front:
        document.hold("it is a notebook with no front matter, so it may never have been a post")
    for name in (*folders, stem(file), *document.tags):
        if _PRIVATE_NAME.fullmatch(name.lower().lstrip("#")) and name not in ("_index", "_posts"):
            document.hold(f"“{name}” marks it as not for readers")
    for found in document.body.outside_code(_PRIVATE_TAG):
        document.hold(f"{found[0]} marks it as not for readers")
    if file.lower() == "readme.md" and source.first("package.json", "pyproject.toml", "Gemfile"):
        document.hold("it looks like the repository's own notes")


def _add(source: Source, site: OldSite, file: str, top: str, *, is_eleventy: bool) -> None:
    document = documents.read_document(source, file)
    if document is None:
        return
    front = document.front
    folders = posixpath.dirname(file.removeprefix(top)).split("/")
    above = list(folders)
    while folders and folders[0] in ("", *_WRAPPERS):
        del folders[0]
    is_index = document.name != stem(file)
    is_index |= is_eleventy and folders[-1:] == [document.name]
    if is_index:
        document.name = "".join(folders[-1:])
        folders = folders[:-1]
    named_date, name = split_dated(document.name)
    default = "/".join([*folders, document.name, ""])
    permalink = values.text(front, "permalink")
    document.address = rooted(default if permalink in ("", "false") else permalink)
    document.aliases = [rooted(a) for a in values.words(front, "aliases")]
    document.name = values.text(front, "slug") or name
    document.section = "".join(folders[:1])
    documents.read_date_and_tags(document, named_date)
    document.kind = kind_of(document.section, is_dated=bool(document.date))
    if document.date and not folders and name not in ("", "about"):
        document.kind = "post"
    with document.body.time_limit():
        _hold(document, above)
        if suffix(file) == ".mdx":
            convert_mdx(document.body)
    site.documents.append(document)

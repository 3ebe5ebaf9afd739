"""Reads a Hugo site: its settings, and then the pages, lists and menu of each language."""

from typing import Any

from datspace_importer.markup import maths
from datspace_importer.markup.other_formats import from_html
from datspace_importer.markup.shortcodes import convert_shortcodes
from datspace_importer.reading import stated, values
from datspace_importer.reading.dates import zone_named
from datspace_importer.reading.model import OldSite
from datspace_importer.reading.paths import HTML, stem, suffix
from datspace_importer.reading.source import Source
from datspace_importer.sources.hugo.config import (
    config_files,
    is_mounted,
    merged,
    mounts,
    read_config,
)
from datspace_importer.sources.hugo.links import find, menu_of
from datspace_importer.sources.hugo.lists import add_lists
from datspace_importer.sources.hugo.pages import Language, Page


def recognises(source: Source) -> bool:
    files = config_files(source)
    if any(stem(file) == "hugo" or "/" in file for file in files):
        return True
    return any("baseurl" in source.peek(file).lower() or source.under("content") for file in files)


def read(source: Source) -> OldSite:
    config = read_config(source)
    default = values.text(config, "defaultContentLanguage").lower() or "en"
    languages = {k.lower(): v for k, v in values.table(config, "languages").items()}
    if languages and default not in languages:
        default = min(languages, key=lambda code: values.number(languages[code], "weight"))
    own = merged(config, values.table(languages.get(default)))
    site = _settings(own, default)
    source.zone = zone_named(source, values.text(own, "timeZone"))
    stated.use(values.get(config, "permalinks"))
    for folder in values.words(own, "staticDir") or mounts(own, "static"):
        files = source.under(folder).items()
        site.static |= {f"/{path}": f for f, path in files if is_mounted(own, f)}
    layouts = (file for file in source.under("layouts") if suffix(file) in HTML)
    maths_in_code = any("math-code" in source.peek(file) for file in layouts)
    for code in dict.fromkeys([default, *languages]):
        settings = merged(config, values.table(languages.get(code)))
        language = Language(source, site, settings, code, default)
        language.read()
        add_lists(language)
        for page in language.pages.values():
            with page.document.body.time_limit():
                _convert(language, page, maths_in_code)
        if code == default:
            site.menu = menu_of(language)
    return site


def _settings(config: dict[str, Any], language: str) -> OldSite:
    params = values.table(config, "params")
    themes = [f"themes/{name}/static" for name in values.words(config, "theme")]
    about = ("description", "subtitle", "homeInfoParams.content", "profileMode.subtitle", "info")
    return OldSite(
        "Hugo",
        url=values.text(config, "baseURL"),
        name=values.text(config, "title", "params.title"),
        description=values.text(params, *about, "sidebar.subtitle", "author.headline"),
        language=values.text(config, "locale", "languageCode") or language,
        author=values.text(config, "params.author.name", "params.author", "author.name", "author"),
        email=values.text(config, "params.author.email", "params.email", "author.email"),
        params=params,
        asset_folders=[values.text(config, "assetDir") or "assets", "content", *themes],
        output_folders=[values.text(config, "publishDir") or "public", "resources"],
    )


def _convert(language: Language, page: Page, maths_in_code: bool) -> None:
    document, site = page.document, language.site
    if page.is_list and page.path.partition("/")[0] in language.taxonomies:
        language.source.note(document.file, "was not imported: a tag has no text of its own")
        return
    is_raw = values.flag(language.config, "markup.goldmark.extensions.passthrough.enable")
    if not (is_raw or suffix(document.file) in HTML):
        maths.undo_escapes(document.body)
    if maths_in_code:
        maths.out_of_code(document.body)
    convert_shortcodes(document, site.params, lambda name: find(language, page, name))
    if suffix(document.file) in HTML:
        from_html(document.body)
    site.documents.append(document)

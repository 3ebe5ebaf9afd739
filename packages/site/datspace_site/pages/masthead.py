"""What every page says of the site: its menu, its title, and the direction of its language."""

from datspace_contract.content.bundle import Bundle
from datspace_contract.content.site import MenuItem, Site
from datspace_contract.cv.profile import CV, PDF_PATH
from datspace_contract.hosting.labels import Labels
from datspace_contract.registry.routes import CONTACT_PATH, FORM_PATH
from datspace_site.loading.content import Content
from datspace_site.loading.slugs import slugify

_RIGHT_TO_LEFT = {"ar", "ckb", "dv", "fa", "he", "ks", "ps", "sd", "syr", "ug", "ur", "yi"}
_RIGHT_TO_LEFT_SCRIPTS = {"adlm", "arab", "hebr", "nkoo", "rohg", "syrc", "thaa"}


def home_path(site: Site) -> str:
    """The home page's address on any host. At / another band's host shows that band."""
    return {"tuner": "/io", "index": "/index/", "profile": "/home/"}[site.home]


def menu_of(content: Content, labels: Labels) -> list[MenuItem]:
    _ = labels.gettext
    site, entries = content.bundle.site, [item.entry for item in content.listed]
    if site.menu is not None:
        home = {"url": home_path(site)}
        menu = [item.model_copy(update=home) if item.url == "/" else item for item in site.menu]
        return _with_cv(menu, _("CV")) if menu and has_cv(content) else menu
    is_profile = site.home == "profile"
    has_dial = bool(content.bundle.stations)
    pages = {entry.slug for entry in entries if entry.kind == "page"}
    has_more = any(entry.kind != CV.name for entry in entries)
    offered = [
        (index_title(content, labels), "/index/", not is_profile or has_more),
        # With other bands, the header's list of them leads to the tuner.
        (_("Tuner"), "/io", has_dial and site.home == "index" and len(site.bands) == 1),
        (_("Posts"), "/posts/", any(entry.kind == "post" for entry in entries)),
        *((_(kind.title), f"/{kind.folder}/", True) for kind in content.filled_sections),
        (_("About"), "/about", "about" in pages),
        (_("CV"), "/cv", has_cv(content)),
        (_("Colophon"), "/colophon", "colophon" in pages),
        (_("Tape"), "/tape", has_dial and not is_profile),
    ]
    return [MenuItem(label=label, url=path) for label, path, exists in offered if exists]


def index_title(content: Content, labels: Labels) -> str:
    """The index opens with the works. A profile's reader looks for those as projects."""
    if content.bundle.site.home == "profile" and any(item.work for item in content.listed):
        return labels.gettext("Projects")
    return labels.gettext("Index")


def has_cv(content: Content) -> bool:
    return any(item.entry.path == CV.path for item in content.listed)


def _with_cv(menu: list[MenuItem], label: str) -> list[MenuItem]:
    """An owner's menu, made to lead to the CV's page. That page offers /cv.pdf itself."""
    paths = [item.url.partition("#")[0].rstrip("/") for item in menu]
    if CV.path in paths:
        return menu
    if PDF_PATH in paths:
        at = paths.index(PDF_PATH)
        return [*menu[:at], menu[at].model_copy(update={"url": CV.path}), *menu[at + 1 :]]
    kept = [
        item.model_copy(update={"label": f"{item.label} (PDF)"})
        if item.label.casefold() == label.casefold() and item.url.lower().endswith(".pdf")
        else item
        for item in menu
    ]
    return [*kept, MenuItem(label=label, url=CV.path)]


def contact_link(content: Content, labels: Labels) -> MenuItem:
    """Where every page sends a visitor who wants to write to the owner."""
    entries = (item.entry for item in content.items)
    is_taken = any(entry.kind == "page" and entry.slug == "contact" for entry in entries)
    return MenuItem(label=labels.gettext("Contact"), url=FORM_PATH if is_taken else CONTACT_PATH)


def home_title(bundle: Bundle) -> str:
    site, owner = bundle.site.name, bundle.profile.basics.name
    if _holds(site, owner):
        return site
    return owner if site in owner.split() else f"{site} · {owner}"


def window_title(title: str, bundle: Bundle) -> str:
    """A page's title, then the site's name unless that would say a name twice."""
    site, owner = bundle.site.name, bundle.profile.basics.name
    if _holds(title, site) or (_holds(title, owner) and _holds(site, owner)):
        return title
    return f"{title} · {site}"


def direction_of(language: str) -> str:
    primary, *rest = language.lower().split("-")
    if rest and len(rest[0]) == 4 and rest[0].isalpha():
        return "rtl" if rest[0] in _RIGHT_TO_LEFT_SCRIPTS else "ltr"
    return "rtl" if primary in _RIGHT_TO_LEFT else "ltr"


def _holds(text: str, name: str) -> bool:
    """As whole words, whatever their case and accents."""
    if not (words := slugify(name)):
        return name in text
    # "Ada's notes" is spelt adas-notes.
    return any(f"-{words}{end}-" in f"-{slugify(text)}-" for end in ("", "s"))

"""Sets a CV as a PDF. Typst is given the text as data, so none of it is ever markup."""

import json
import unicodedata
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from datspace_contract.content.site import Site
from datspace_contract.cv.profile import Profile
from datspace_site import cache
from datspace_site.cv.fonts import Install, fonts_for
from datspace_site.cv.outline import Item, Part, bare, ways_to_reach
from datspace_site.labels.language import SiteLabels

_HERE = Path(__file__).parent
_TEMPLATE = _HERE / "pdf.typ"
# Where Letter is the usual paper, with the names that people write for a country's code.
_LETTER = {"us", "usa", "united states", "ca", "canada", "mx", "mexico", "méxico"}
_LETTER |= {"bz", "cl", "co", "cr", "gt", "ni", "pa", "ph", "pr", "sv", "ve"}
# Typst would draw a control character as a box.
_PLAIN: dict[int, str | None] = dict.fromkeys([*range(32), *range(127, 160), 0xFEFF])
_PLAIN |= str.maketrans({"\n": "\n", "\t": " ", "\u2010": "-", "\u2011": "-"})


@dataclass(frozen=True)
class Pdf:
    data: bytes
    # The text of each embedded font's licence, by the font's name.
    licences: dict[str, bytes]
    # Those that no font has.
    left_out: list[str]

    @property
    def warning(self) -> str | None:
        named = ", ".join(f"{each} (U+{ord(each):04X})" for each in self.left_out)
        return f"the PDF has no font for {named}, and shows ? instead" if named else None


def paper_for(profile: Profile, site: Site) -> str:
    """The setting, or else what is usual in the CV's country, or else in the language's region."""
    basics = profile.basics
    country = basics.place and basics.place.countryCode
    ending = (basics.location or "").rpartition(",")[2].replace(".", "").strip().lower()
    places = [country.lower()] if country else [ending, *site.language.lower().split("-")[1:]]
    return site.cv_paper or ("letter" if _LETTER.intersection(places) else "a4")


def sheet_of(profile: Profile, parts: list[Part], site: Site, labels: SiteLabels) -> str:
    """All that the PDF says, as the JSON that `pdf.typ` reads."""
    basics = profile.basics
    language, *subtags = site.language.lower().split("-")
    ways = [Item("", text=basics.location)] if basics.location else []
    sheet = {
        "title": labels.gettext("CV of %(name)s", name=basics.name),
        "tag": site.language,
        "language": language,
        "region": next((tag for tag in subtags if len(tag) == 2 and tag.isalpha()), None),
        "paper": paper_for(profile, site),
        "name": basics.name,
        "headline": basics.label,
        "summary": basics.summary,
        "ways": [{"text": _printed(way), "url": way.url} for way in ways + ways_to_reach(profile)],
        "parts": [vars(part) | {"items": list(map(_data, part.items))} for part in parts],
    }
    return json.dumps(_composed(sheet), ensure_ascii=False)


def _composed(value: Any) -> Any:
    """With é as one character, and plain hyphens, so that a search finds it."""
    if isinstance(value, dict):
        return {key: _composed(part) for key, part in value.items()}
    if isinstance(value, list):
        return list(map(_composed, value))
    return (
        unicodedata.normalize("NFC", value).translate(_PLAIN) if isinstance(value, str) else value
    )


def _printed(way: Item) -> str:
    """On paper a link is no use without its address."""
    if way.url.startswith("http") and way.text.lstrip("@").lower() in way.url.lower():
        return bare(way.url)
    return way.text if way.title in ("", "Email", "Phone") else f"{way.title}: {way.text}"


def _data(item: Item) -> dict[str, Any]:
    return asdict(item) | {"line": item.line, "address": "" if item.body else bare(item.url)}


class KeptPdf:
    """A sheet's PDF, which is set only when the sheet or the way of setting it has changed."""

    def __init__(self, sheet: str, root: Path, install: Install | None) -> None:
        self._arguments = sheet, root, install
        self._file = cache.folder(root, "cv") / "public"
        code = [(_HERE / name).read_bytes() for name in ("pdf.typ", "pdf.py", "fonts.py")]
        self._key = cache.key_of(sheet, code, version("typst"), install is None)

    @property
    def is_ready(self) -> bool:
        return cache.recall(self._file, self._key) is not None

    def get(self) -> Pdf:
        return cache.kept(self._file, self._key, lambda: typeset(*self._arguments))


def typeset(sheet: str, root: Path, install: Install | None) -> Pdf:
    """The same sheet gives the same bytes on any machine, as none of its fonts is used."""
    import typst

    fonts, left_out = fonts_for(sheet, json.loads(sheet)["tag"], root, install)
    folders = [place for font in fonts for place in font.folders]
    data = typst.compile(
        _TEMPLATE,
        font_paths=typst.Fonts(False, False, folders),
        sys_inputs={
            "sheet": sheet.translate(dict.fromkeys(map(ord, left_out), "?")),
            "fonts": json.dumps([font.family for font in fonts]),
        },
    )
    return Pdf(data, {font.name: font.licence.read_bytes() for font in fonts}, left_out)

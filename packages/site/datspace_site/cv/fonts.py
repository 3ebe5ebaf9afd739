"""Chooses the PDF's fonts: Geist, and a Noto font, fetched on first need, for each other script."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from datspace_site.cache import folder

# Puts npm packages below a folder, and gives its node_modules.
Install = Callable[[Path, Sequence[str]], Path]

# Google Fonts' files as Expo publishes them on npm: whole TrueType, which Typst reads.
_SCOPE = "@expo-google-fonts"
_SANS, _JAPANESE = "noto-sans@0.4.2", "noto-sans-jp@0.4.3"
_SIMPLIFIED, _TRADITIONAL = "noto-sans-sc@0.4.3", "noto-sans-tc@0.4.3"
_KOREAN = "noto-sans-kr@0.4.3"
_SYMBOLS = (_SANS, "noto-sans-math@0.4.2", "noto-emoji@0.4.7", "noto-sans-symbols-2@0.4.1")
# By ISO 15924's code, each in the order in which they are tried.
_BY_SCRIPT = {
    **dict.fromkeys(["Latn", "Cyrl", "Grek"], (_SANS,)),
    **dict.fromkeys(["Hira", "Kana"], (_JAPANESE,)),
    **dict.fromkeys(["Zyyy", "Zinh"], _SYMBOLS),
    "Hani": (_JAPANESE, _SIMPLIFIED, _TRADITIONAL),
    "Hang": (_KOREAN,),
    "Arab": ("noto-sans-arabic@0.4.3",),
    "Armn": ("noto-sans-armenian@0.4.2",),
    "Beng": ("noto-sans-bengali@0.4.4",),
    "Deva": ("noto-sans-devanagari@0.4.2",),
    "Geor": ("noto-sans-georgian@0.4.3",),
    "Hebr": ("noto-sans-hebrew@0.4.1",),
    "Taml": ("noto-sans-tamil@0.4.3",),
    "Thai": ("noto-sans-thai@0.4.2",),
}
# Spaces, soft hyphens, joiners, marks of direction and variation selectors need no glyph.
_UNDRAWN = re.compile(
    r"[\xad\u2000-\u200f\u2028-\u202f\u205f\u2060\u2066-\u2069\u3000\ufe00-\ufe0f\U000e0000-\U000e01ef]"
)


@dataclass(frozen=True)
class Font:
    name: str
    family: str
    folders: list[Path]
    licence: Path
    characters: frozenset[str]


def fonts_for(
    text: str, language: str, root: Path, install: Install | None
) -> tuple[list[Font], list[str]]:
    """The fonts, first choice first, and the characters that none of them has."""
    from fontTools.unicodedata import script

    geist = Path(str(files("fontpkg_geist")))
    fonts = [_font("geist", [geist / "files"], geist / "LICENSE")]
    lacking = set(_UNDRAWN.sub("", text)) - fonts[0].characters
    han = _preferred_han(language, set(map(script, lacking)))
    by_script = _BY_SCRIPT | {"Hani": (*han, *_BY_SCRIPT["Hani"])}
    # Letters first, as a script's font brings its own punctuation.
    for character in sorted(lacking, key=lambda c: (script(c) in ("Zyyy", "Zinh"), c)):
        for package in by_script.get(script(character), ()):
            name = package.partition("@")[0]
            if install and character in lacking and all(font.name != name for font in fonts):
                place = install(folder(root, "fonts") / name, [f"{_SCOPE}/{package}"])
                place = place / _SCOPE / name
                weights = [place / "400Regular", *place.glob("600SemiBold")]
                font = _font(name, weights, place / "LICENSE_FONT")
                # Or one word would be in two fonts, as Geist has only some of these letters.
                leads = package == _SANS and script(character) in ("Latn", "Cyrl", "Grek")
                if lacking & font.characters:
                    fonts.insert(0 if leads else len(fonts), font)
                    lacking -= font.characters
    return fonts, sorted(lacking)


def _preferred_han(language: str, scripts: set[str]) -> list[str]:
    """Chinese, Japanese and Korean draw some of the same characters differently."""
    tags = language.lower().split("-")
    if tags[0] == "zh":
        return [_TRADITIONAL if {"hant", "tw", "hk", "mo"} & set(tags) else _SIMPLIFIED]
    return [_KOREAN] if tags[0] == "ko" or (tags[0] != "ja" and "Hang" in scripts) else []


def _font(name: str, folders: list[Path], licence: Path) -> Font:
    from fontTools.ttLib import TTFont

    with TTFont(min(folders[0].glob("*.ttf")), lazy=True) as font:
        family, codes = font["name"].getBestFamilyName(), font.getBestCmap()
    return Font(name, family, folders, licence, frozenset(map(chr, codes)))

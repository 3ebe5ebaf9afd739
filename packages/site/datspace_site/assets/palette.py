"""A site's colours: whether they can be read, and their forms for stylesheets and pictures."""

import colorsys
from dataclasses import dataclass
from functools import cache

from datspace_contract.content.site import Colours, Site
from datspace_site.loading.reading import Reader

# WCAG 2.1's least contrast for text (1.4.3), and for large text and graphics (1.4.11).
_FOR_TEXT, _FOR_GRAPHICS = 4.5, 3.0
# Of a work's own hue, in percent. `static/colours.js` and `Glyph.colour` have the saturation too.
_SATURATION, _BEST_LIGHTNESS = 85, 60


@dataclass(frozen=True)
class Palette:
    """Each colour is three bytes: red, green and blue."""

    ink: bytes
    paper: bytes
    accent: bytes | None
    # At which every hue stands out from the paper.
    lightness: int

    @property
    def scheme(self) -> str:
        return "light" if _luminance(self.paper) > _luminance(self.ink) else "dark"

    def of_hue(self, hue: int) -> bytes:
        return self.accent or _hue(hue, self.lightness)

    def stylesheet(self) -> str:
        colours = {"ink": self.ink, "paper": self.paper, "accent": self.accent}
        rules = [f"--{name}: #{colour.hex()};" for name, colour in colours.items() if colour]
        rules += [f"--lightness: {self.lightness}%;", f"color-scheme: {self.scheme};"]
        return f":root {{ {' '.join(rules)} }}\n"


@cache
def palette_of(colours: Colours) -> Palette:
    ink, paper = _bytes(colours.ink), _bytes(colours.paper)
    accent = _bytes(colours.accent) if colours.accent else None
    for lightness in sorted(range(5, 100, 5), key=lambda value: abs(value - _BEST_LIGHTNESS)):
        # The darkest and the lightest hues, blue and yellow, are among these.
        hues = [_hue(hue, lightness) for hue in range(0, 360, 30)]
        if all(contrast(hue, paper) >= _FOR_GRAPHICS for hue in hues):
            return Palette(ink, paper, accent, lightness)
    return Palette(ink, paper, accent or ink, _BEST_LIGHTNESS)


def check_contrast(reader: Reader, site: Site) -> None:
    """Warns of a pair that is hard to read. Ink that can hardly be seen is a problem."""
    path, colours = reader.root / "content" / "site.toml", site.colours
    for name, colour in {"ink": colours.ink, "accent": colours.accent}.items():
        if colour is None:
            continue
        ratio = contrast(_bytes(colour), _bytes(colours.paper))
        if ratio >= _FOR_TEXT:
            continue
        tell = reader.report if name == "ink" and ratio < _FOR_GRAPHICS else reader.warn
        # Rounded down, so that a pair that fails never reads as 4.50.
        pair = f"{name} {colour} on paper {colours.paper}"
        shown = f"{int(ratio * 100) / 100:.2f}"
        tell(path, f"colours: {pair} has a contrast of {shown}:1; text needs {_FOR_TEXT}:1")


def contrast(one: bytes, other: bytes) -> float:
    darker, lighter = sorted([_luminance(one), _luminance(other)])
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: bytes) -> float:
    parts = [part / 255 for part in colour]
    red, green, blue = (p / 12.92 if p <= 0.04045 else ((p + 0.055) / 1.055) ** 2.4 for p in parts)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _bytes(colour: str) -> bytes:
    digits = colour.removeprefix("#")
    return bytes.fromhex(digits if len(digits) == 6 else "".join(2 * digit for digit in digits))


def _hue(hue: int, lightness: int) -> bytes:
    parts = colorsys.hls_to_rgb(hue / 360, lightness / 100, _SATURATION / 100)
    return bytes(round(255 * part) for part in parts)

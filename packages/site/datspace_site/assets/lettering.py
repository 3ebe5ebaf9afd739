"""Sets a few words in one bit a pixel, for a preview card.

A picture is one number, with `STRIDE` bits to a row and the top left pixel highest, so a shift
moves a letter and `|` prints it. FreeType draws each letter once.
"""

import unicodedata
from functools import cache, lru_cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

# A card's width, and the byte that starts each row of a PNG.
STRIDE = 1208
_GEIST = "@fontsource-variable/geist/files/geist-{}-wght-normal.woff2"
_SUBSETS = ("latin", "latin-ext", "cyrillic", "cyrillic-ext", "vietnamese")
# A pixel font with every script. It is sharp at multiples of 16.
_UNIFONT = "@fontsource/unifont/files/unifont-latin-400-normal.woff"
# Room for a letter such as j, which starts left of its place.
_OVERHANG = 8
_IN_NO_FONT = "\U0010ffff"
_NEVER_FIRST = "、。，．：；！？）」』】ー・々ぁぃぅぇぉっゃゅょァィゥェォッャュョ"  # noqa: RUF001


class Lettering:
    """Geist in a size and weight, and Unifont for what it lacks. `fonts` is `node_modules/`."""

    def __init__(self, fonts: Path, size: int, weight: int) -> None:
        self._fonts, self._size, self._weight = fonts, size, weight
        self.leading = size * 5 // 4
        self._letter, self._width = cache(self._drawn), lru_cache(4096)(self._measured)

    def lines(self, text: str, width: int) -> list[str]:
        """Broken at spaces, between ideographs, and within a word that is wider than a line."""
        lines, room = [""], width
        for word in _words(text):
            pieces = [word] if self._width(word.rstrip()) <= width else list(word)
            for piece in pieces:
                if self._width(piece.rstrip()) > room:
                    lines.append("")
                    room = width
                lines[-1] += piece
                room -= self._width(piece)
        return [line.strip() for line in lines if line.strip()]

    def cut(self, text: str, width: int, most: int) -> list[str]:
        """At most so many lines, with an ellipsis if there were more."""
        lines = self.lines(text, width)
        if len(lines) > most:
            last = self.lines(lines[most - 1], width - self._width("…"))[0]
            lines[most - 1 :] = [f"{last.rstrip(' ,;:.')}…"]
        return lines

    def picture(self, line: str) -> int:
        """`leading` rows, with the line at their left."""
        bits = left = 0
        for letter in line:
            shape, advance = self._letter(letter)
            bits |= shape >> left
            left += advance
        return bits

    def _measured(self, text: str) -> int:
        return sum(self._letter(letter)[1] for letter in text)

    def _drawn(self, letter: str) -> tuple[int, int]:
        """The letter's picture and width. One that no font has is left out."""
        for name in (*map(_GEIST.format, _SUBSETS), _UNIFONT):
            font, lacking = _font(self._fonts / name, self._size, self._weight)
            if bytes(font.getmask(letter, "1")) == lacking:
                continue
            image = Image.new("1", (STRIDE, self.leading))
            ImageDraw.Draw(image).text((_OVERHANG, self._size), letter, 1, font, "ls")
            bits, width = int.from_bytes(image.tobytes()), round(font.getlength(letter))
            if name == _UNIFONT:
                # It has one thin weight, so it is printed again two pixels along.
                return bits | bits >> 2, width
            return bits, width - self._size // 40
        return 0, 0


lettering = cache(Lettering)


def settable(text: str) -> str:
    """Without emoji and control characters. Empty for a script whose letters join, combine or run
    from right to left, as one letter after another would misspell it."""
    if text.isascii() and text.isprintable():
        return text
    spaced = " ".join(unicodedata.normalize("NFC", text).split())
    kept = [c for c in spaced if unicodedata.category(c) not in ("Cc", "Cf", "Cn", "Co", "Cs")]
    kept = [c for c in kept if not "\ufe00" <= c <= "\ufe0f" and (c <= "\uffff" or c.isalpha())]
    needs_shaping = any(
        unicodedata.bidirectional(c) in ("R", "AL") or unicodedata.category(c)[0] == "M"
        for c in kept
    )
    return "" if needs_shaping else " ".join("".join(kept).split())


@lru_cache(maxsize=4)
def _words(text: str) -> list[str]:
    """The stretches that a line may end after, each with its space."""
    words, may_break = [""], False
    for letter in text:
        is_wide = unicodedata.east_asian_width(letter) in "WF" and not "가" <= letter <= "힣"
        if (may_break or is_wide) and letter not in f" {_NEVER_FIRST}":
            words.append("")
        words[-1] += letter
        may_break = letter in " -/" or (is_wide and letter not in "（「『【")  # noqa: RUF001
    return words


@cache
def _font(file: Path, size: int, weight: int) -> tuple[ImageFont.FreeTypeFont, bytes]:
    """The font, and the box that it draws for a letter that it lacks."""
    font = ImageFont.FreeTypeFont(file, size, layout_engine=ImageFont.Layout.BASIC)
    if "-wght-" in file.name:
        font.set_variation_by_axes([weight])
    return font, bytes(font.getmask(_IN_NO_FONT, "1"))

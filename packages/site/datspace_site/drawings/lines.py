"""Tells whether a transparent picture would be lost on dark paper, or on light.

It would if thin marks of one shade stand on nothing, as a chart's axes and letters do, or if all
of it has that shade. A photo or a badge has a body of its own, on which its details can be seen.
"""

import io
from typing import Literal

from PIL import Image, ImageChops, ImageFilter

from datspace_site.drawings import native

Lines = Literal["dark", "light", "both", ""]

# Of 255. Darker has a contrast under 3:1 with black, and lighter under 1.7:1 with white.
_DARK, _LIGHT = 90, 198
# Fainter is a shadow. A hairline is not much more, once its picture is made small.
_SEEN = 48
# Half the width, in the sample, past which a mark is a body.
_THIN = 7


def lines_of(image: Image.Image) -> Lines:
    if not image.has_transparency_data:
        return ""
    sample = image.convert("RGBA")
    scale = native.SAMPLE_PIXELS / max(sample.size)
    size = max(1, round(sample.width * scale)), max(1, round(sample.height * scale))
    sample = sample.resize(size, Image.Resampling.BOX)
    marks = _between(sample.getchannel("A"), _SEEN, 255)
    if _count(marks) > 0.97 * size[0] * size[1]:
        return ""  # At most its corners are cut.
    body = _grown(_shrunk(marks, _THIN), _THIN + 2)
    thin = ImageChops.subtract(marks, body)
    outline = _count(ImageChops.subtract(marks, _shrunk(marks, 1)))
    grey = sample.convert("L")
    lost: list[Lines] = []
    shades: dict[Lines, tuple[int, int]] = {"dark": (0, _DARK), "light": (_LIGHT, 255)}
    for name, bounds in shades.items():
        shade = _between(grey, *bounds)
        in_lines, in_all = (_count(ImageChops.darker(shade, part)) for part in (thin, marks))
        if in_lines > 0.1 * outline or in_all > 0.95 * _count(marks):
            lost.append(name)
    return "both" if len(lost) > 1 else lost[0] if lost else ""


def lines_of_svg(svg: bytes) -> Lines:
    if b"prefers-color-scheme" in svg or b"light-dark(" in svg:
        return ""  # It follows the page by itself.
    try:
        return lines_of(Image.open(io.BytesIO(native.run("svg_to_png", svg))))
    except ValueError:
        return ""  # A browser may well draw it.


def _between(channel: Image.Image, low: int, high: int) -> Image.Image:
    return channel.point([255 * (low <= value <= high) for value in range(256)])


def _shrunk(mask: Image.Image, by: int) -> Image.Image:
    return _between(mask.filter(ImageFilter.BoxBlur(by)), 255, 255)


def _grown(mask: Image.Image, by: int) -> Image.Image:
    return _between(mask.filter(ImageFilter.BoxBlur(by)), 1, 255)


def _count(mask: Image.Image) -> int:
    return mask.histogram()[255]

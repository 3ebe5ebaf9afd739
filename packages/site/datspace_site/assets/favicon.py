"""`/favicon.ico`, which browsers and feed readers ask for whatever a page says."""

from io import BytesIO

from PIL import Image

from datspace_site.assets.glyph import SIZE, Glyph
from datspace_site.assets.palette import Palette

_SIDE = 32


def icon_file(glyph: Glyph, palette: Palette) -> bytes:
    icon, margin = Image.new("RGBA", (_SIDE, _SIDE), (*palette.paper, 255)), (_SIDE - SIZE) // 2
    ink = (*palette.of_hue(glyph.hue), 255)
    for y, row in enumerate(glyph.cells):
        for x, is_lit in enumerate(row):
            if is_lit:
                icon.putpixel((margin + x, margin + y), ink)
    file = BytesIO()
    icon.save(file, "ICO", sizes=[icon.size])
    return file.getvalue()

"""Measures a picture, and makes its smaller versions once."""

import io
import re
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from selectolax.lexbor import LexborHTMLParser

from datspace_site import cache

if TYPE_CHECKING:
    from PIL.Image import Image

    from datspace_site.drawings.lines import Lines

# The widest fills the column of text on a screen with two pixels to the point.
WIDTHS = (1600, 800, 400)
MAX_PIXELS = 120_000_000

_FORMATS = ("JPEG", "PNG", "GIF", "WEBP", "AVIF", "BMP", "ICO", "TIFF")
_WEBP_MAX_SIDE = 16383
_ORIENTATION = 0x0112
_PIXELS = re.compile(r"(\d{1,6}(?:\.\d+)?)(?:px)?")

Size = tuple[int, int] | tuple[None, None]


@dataclass(frozen=True)
class Picture:
    """`srcset` is empty if there is one version, and the size is None if it cannot be known."""

    src: str
    srcset: str = ""
    width: int | None = None
    height: int | None = None
    files: dict[str, Path] = field(default_factory=dict)  # To publish, by address.
    lines: "Lines" = ""  # Their shade, if it is transparent and needs a ground of the other.


@dataclass(frozen=True)
class _Measured:
    size: Size
    versions: list[int]  # Their widths, from the widest.
    lines: "Lines"
    browsers_show_it: bool = True


def picture_of(root: Path, file: Path, address: str) -> Picture:
    """`address` is where the file itself is published. Raises ValueError with the cause."""
    digest = cache.digest_of(root, file)
    key, folder = cache.key_of(digest), cache.folder(root, "pictures")
    stem, memo = folder / key, folder / f"{key}.size"
    if file.suffix.lower() == ".svg":
        (width, height), lines = cache.kept(stem, key, lambda: _measure_svg(file))
        return Picture(address, "", width, height, lines=lines)
    measured: _Measured | None = cache.recall(memo, key)
    if not measured or not all(_version(stem, width).exists() for width in measured.versions):
        measured = _measure(file, stem)
        cache.store(memo, key, measured)
    addresses = {w: f"/assets/pictures/{digest[:16]}-{w}.webp" for w in measured.versions}
    files = {addresses[width]: _version(stem, width) for width in addresses}
    width, height = measured.size
    if not measured.browsers_show_it:
        address = addresses[measured.versions[0]]
    elif addresses and width and WIDTHS[0] not in addresses:
        addresses[width] = address
    srcset = ", ".join(f"{addresses[each]} {each}w" for each in sorted(addresses))
    return Picture(address, srcset, width, height, files, measured.lines)


def _version(stem: Path, width: int) -> Path:
    return stem.with_suffix(f".{width}.webp")


def _measure(file: Path, stem: Path) -> _Measured:
    from PIL import Image, UnidentifiedImageError

    too_large = f"has more than {MAX_PIXELS // 10**6} million pixels; make it smaller"
    try:
        # Pillow warns of odd metadata and of large pictures, for which there is a limit here.
        with warnings.catch_warnings(action="ignore"), Image.open(file, formats=_FORMATS) as image:
            if image.width * image.height <= MAX_PIXELS:
                return _shrink(image, file.stat().st_size, stem)
    except Image.DecompressionBombError:
        raise ValueError(too_large) from None
    except UnidentifiedImageError:
        raise ValueError("is not a JPEG, PNG, GIF, WebP, AVIF or SVG picture") from None
    except (OSError, SyntaxError, ValueError) as error:
        raise ValueError(f"is damaged ({error})") from None
    raise ValueError(too_large)


def _shrink(image: "Image", bytes_now: int, stem: Path) -> _Measured:
    from PIL import ImageOps

    from datspace_site.drawings.lines import lines_of

    lines = lines_of(image)
    width, height = image.size
    must_convert = image.format == "TIFF"
    # Pillow turns a TIFF as it opens it.
    if not must_convert and image.getexif().get(_ORIENTATION) in (5, 6, 7, 8):
        width, height = height, width
    # A JPEG's further frames are previews and depth maps.
    moves = getattr(image, "is_animated", False) and image.format not in ("MPO", "TIFF")
    widths = [each for each in WIDTHS if each < width]
    if must_convert and width <= WIDTHS[0]:
        widths.insert(0, width)
    widths = [each for each in widths if height * each / width <= _WEBP_MAX_SIDE]
    if moves or not widths:
        image.load()
        return _Measured((width, height), [], lines)
    image.draft(None, (image.width * widths[0] // width, image.height * widths[0] // width))
    ImageOps.exif_transpose(image, in_place=True)
    smaller, profile = _in_rgb(image)
    versions = []
    for each in widths:
        smaller = smaller.resize((each, max(1, round(height * each / width))), reducing_gap=3)
        saved = io.BytesIO()
        smaller.save(saved, "WEBP", quality=82, method=2, icc_profile=profile, exif=b"", xmp=b"")
        # A drawing with few colours is often lighter as it is.
        if must_convert or saved.tell() < bytes_now:
            cache.write(_version(stem, each), saved.getvalue())
            versions.append(each)
    return _Measured((width, height), versions, lines, browsers_show_it=not must_convert)


def _in_rgb(image: "Image") -> tuple["Image", bytes]:
    """With the colour profile that the result is in."""
    profile = image.info.get("icc_profile") or b""
    if image.mode.startswith("I;16"):
        image = image.point(lambda value: value / 256).convert("L")
    if profile and image.mode in ("CMYK", "L"):
        from PIL import ImageCms

        try:
            theirs, srgb = io.BytesIO(profile), ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, theirs, srgb, outputMode="RGB") or image
        except ImageCms.PyCMSError:
            pass  # A browser ignores a profile that does not fit, too.
    is_for_rgb = profile[16:20] == b"RGB "
    mode = "RGBA" if image.has_transparency_data else "RGB"
    return image.convert(mode), profile if is_for_rgb else b""


def _measure_svg(file: Path) -> tuple[Size, "Lines"]:
    from datspace_site.drawings.lines import lines_of_svg

    return _size_of_svg(file), lines_of_svg(file.read_bytes())


def _size_of_svg(file: Path) -> Size:
    svg = LexborHTMLParser(file.read_bytes()).css_first("svg")
    if svg is None:
        raise ValueError("is not an SVG picture")
    stated = [svg.attributes.get("width"), svg.attributes.get("height")]
    box = (svg.attributes.get("viewBox") or "").replace(",", " ").split()[2:]
    # With a size in other units, the box would say a different one.
    sides = [_PIXELS.fullmatch(side or "") for side in (stated if any(stated) else box)]
    match [round(float(side[1])) for side in sides if side]:
        case [width, height] if width and height:
            return width, height
    return None, None

"""The font for formulas. Few systems have one, and without it a bracket does not stretch."""

from pathlib import Path

_FACE = b"""@font-face {
  font-family: "Noto Sans Math";
  src: url("./fonts/maths.woff2") format("woff2");
  font-display: swap;
}"""


def maths_font(root: Path) -> tuple[dict[str, bytes], bytes]:
    """Its files, named as in `static/`, and its licence."""
    package = root / "node_modules" / "@fontsource" / "noto-sans-math"
    font = (package / "files" / "noto-sans-math-latin-400-normal.woff2").read_bytes()
    return {"maths-font.css": _FACE, "fonts/maths.woff2": font}, (package / "LICENSE").read_bytes()

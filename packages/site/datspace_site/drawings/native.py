"""Runs the compiled libraries that draw, each time in a process that may crash or be stopped."""

import subprocess
import sys
from typing import Literal

MAX_SECONDS = 10
# The longer side of a picture whose lines are looked at.
SAMPLE_PIXELS = 400


def run(job: Literal["mermaid_to_svg", "svg_to_png"], given: bytes) -> bytes:
    """Raises ValueError with the cause."""
    command = [sys.executable, "-P", __file__, job]
    try:
        done = subprocess.run(command, input=given, capture_output=True, timeout=MAX_SECONDS)
    except subprocess.TimeoutExpired:
        raise ValueError(f"it took more than {MAX_SECONDS} seconds") from None
    if done.returncode:
        said = " ".join(done.stderr.decode(errors="replace").split())
        raise ValueError("".join(filter(str.isprintable, said))[:200] or "the library crashed")
    return done.stdout


def _mermaid_to_svg(source: bytes) -> bytes:
    import mmdr

    return mmdr.render(source.decode()).svg().encode()


def _svg_to_png(svg: bytes) -> bytes:
    import novasvg

    document = novasvg.Document.load_from_data(svg)
    size = (SAMPLE_PIXELS, -1) if document.width > document.height else (-1, SAMPLE_PIXELS)
    return bytes(document.render_to_bitmap(*size, novasvg.Color(0, 0, 0, 0)).to_png())


if __name__ == "__main__":
    work = {"mermaid_to_svg": _mermaid_to_svg, "svg_to_png": _svg_to_png}[sys.argv[1]]
    try:
        sys.stdout.buffer.write(work(sys.stdin.buffer.read()))
    except ValueError as error:
        sys.stderr.buffer.write(str(error).encode())
        sys.exit(1)

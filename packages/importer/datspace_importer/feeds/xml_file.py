"""Reads an XML file that came from elsewhere, within limits, and nothing that it names."""

import html
import re
from pathlib import Path
from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from feedparser.encodings import convert_to_utf8

from datspace_importer.errors import Unreadable

MAX_BYTES = 100 * 1024 * 1024
MAX_DEPTH = 100
MAX_ELEMENTS = 2_000_000
# XML forbids these, but WordPress exports whatever was pasted into a post.
_CONTROLS = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]")
_DECLARATIONS = re.compile(rb"\A(?:\s*<\?xml\s[^>]*>)+")


def read_xml(path: Path) -> tuple[bytes, Element]:
    """The file as UTF-8, and its tree, whose names keep their prefixes. Raises Unreadable."""

    def refuse(why: str) -> NoReturn:
        raise Unreadable(path.name, why)

    if path.stat().st_size > MAX_BYTES:
        refuse(f"it is over {MAX_BYTES >> 20} MiB. Export it in parts, such as a year at a time.")
    data = _CONTROLS.sub(b"", convert_to_utf8({}, path.read_bytes(), {}))
    data = re.sub(rb"\r\n?", b"\n", data)
    data = _DECLARATIONS.sub(b"", data)
    builder, parser = TreeBuilder(), expat.ParserCreate("utf-8")
    depth = count = 0

    def start(name: str, attributes: dict[str, str]) -> None:
        nonlocal depth, count
        depth, count = depth + 1, count + 1
        if depth > MAX_DEPTH:
            refuse(f"it is nested over {MAX_DEPTH} deep, on line {parser.CurrentLineNumber}.")
        if count > MAX_ELEMENTS:
            refuse(f"it has over {MAX_ELEMENTS:,} elements. Export it in parts.")
        builder.start(name, attributes)

    def end(name: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(name)

    def doctype(*_: object) -> None:
        refuse(
            "it has a <!DOCTYPE>, which can name other files or expand without end. "
            "A feed needs none: delete it."
        )

    parser.buffer_text = True
    # Feeds use HTML's entities, such as &nbsp;. With no handler for it, no DTD is read.
    parser.UseForeignDTD(True)
    parser.SkippedEntityHandler = lambda name, _: builder.data(html.unescape(f"&{name};"))
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = builder.data, doctype
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        refuse(f"it is not whole, valid XML ({error}). Download it again, or mend that line.")
    return data, builder.close()

"""Reduces an SVG to shapes and text, and gives it the site's colours.

The content security policy refuses styles, so each becomes an attribute. Only listed elements and
attributes stay, and none of them can run or load anything.
"""

import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any
from xml.etree.ElementTree import Element, fromstring, tostring

import cssselect2
import tinycss2
from tinycss2.color3 import RGBA, parse_color

_SVG = "http://www.w3.org/2000/svg"
_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_ELEMENTS = re.compile(
    "svg|g|defs|marker|clipPath|linearGradient|stop|title|desc|text|tspan"
    "|path|rect|circle|ellipse|line|polyline|polygon"
)
_PAINTS = ("fill", "stroke", "stop-color", "color")
_STYLES = re.compile(
    r"(fill|stroke|stop|marker)(-[a-z]+)?|color|opacity|display|visibility|clip-path|r[xy]"
    r"|font-(size|style|weight)|text-(anchor|decoration)|(dominant|alignment)-baseline"
    r"|transform(-origin)?"
)
_GEOMETRY = re.compile(
    r"id|d|r|[cd]?[xy][12]?|width|height|points|viewBox|offset|orient|ref[XY]|gradientUnits"
    r"|marker(Width|Height|Units)"
)
_OUTSIDE = re.compile(r"url\((?!#)|\\", re.IGNORECASE)
_LONG_FRACTION = re.compile(r"(?<=\.\d\d)\d+")
# Labels are measured as Arial, which Liberation Sans and Helvetica match.
_FONTS = "Arial, Liberation Sans, Helvetica, sans-serif"


def plain(svg: bytes, more_css: str) -> Element:
    root = fromstring(svg)
    matcher = _rules_of(root, more_css)
    wrapped = cssselect2.ElementWrapper.from_xml_root(root).iter_subtree()
    for element, styles in [(each.etree_element, _styles(each, matcher)) for each in wrapped]:
        kept = {
            name: value
            for name, value in (element.attrib | styles).items()
            if _STYLES.fullmatch(name) or name == _XML_SPACE
        }
        kept |= {name: value for name, value in element.items() if _GEOMETRY.fullmatch(name)}
        element.attrib = {name: v for name, v in kept.items() if not _OUTSIDE.search(v)}
        if "d" in element.attrib:
            element.attrib["d"] = _LONG_FRACTION.sub("", element.attrib["d"])
        if "transform" in styles and "transform" in element.attrib:
            element.attrib["transform"] = styles["transform"].replace("deg", "")
        element.tag = element.tag.removeprefix(f"{{{_SVG}}}")
        if element.tag in ("a", "switch"):
            element.tag = "g"
    for parent in root.iter():
        parent[:] = [child for child in parent if _ELEMENTS.fullmatch(child.tag)]
    root.attrib |= {"xmlns": _SVG, "font-family": _FONTS}
    root.attrib.setdefault("fill", "#000")
    root.attrib.setdefault("color", "#000")
    return root


def in_colours(drawing: Element, ink: bytes, paper: bytes) -> bytes:
    """Black becomes ink, and white paper. Other colours keep their hue, and lie between the two."""
    root = deepcopy(drawing)
    for element in root.iter():
        for name in _PAINTS:
            if isinstance(colour := parse_color(element.get(name, "")), RGBA):
                element.set(name, _between(colour, ink, paper))
    return tostring(root, encoding="unicode").encode()


def _between(colour: RGBA, ink: bytes, paper: bytes) -> str:
    light = 0.2126 * colour.red + 0.7152 * colour.green + 0.0722 * colour.blue
    parts = [
        dark + (pale - dark) * light + 255 * (own - light)
        for own, dark, pale in zip(colour[:3], ink, paper, strict=True)
    ]
    if colour.alpha < 1:
        parts.append(255 * colour.alpha)
    return "#" + bytes(min(255, max(0, round(part))) for part in parts).hex()


def _rules_of(root: Element, more_css: str) -> Any:
    matcher = cssselect2.Matcher()
    sheet = "".join(style.text or "" for style in root.iter(f"{{{_SVG}}}style"))
    for rule in tinycss2.parse_stylesheet(sheet + more_css):
        if rule.type == "qualified-rule":
            try:
                for selector in cssselect2.compile_selector_list(rule.prelude):
                    matcher.add_selector(selector, list(_declarations(rule.content)))
            except cssselect2.SelectorError:
                continue  # As a browser does.
    return matcher


def _styles(element: Any, matcher: Any) -> dict[str, str]:
    """The cascade: by importance, and then the element's own over the most specific rule's."""
    found = [each for *_, pseudo, rule in matcher.match(element) if not pseudo for each in rule]
    found += _declarations(element.etree_element.get("style", ""))
    return {name: value for _, name, value in sorted(found, key=lambda each: each[0])}


def _declarations(block: Any) -> Iterator[tuple[bool, str, str]]:
    for each in tinycss2.parse_blocks_contents(block):
        if each.type == "declaration" and (value := tinycss2.serialize(each.value).strip()):
            yield each.important, each.lower_name, value

"""MDX and Astro's templates: imports, components and expressions, none of which is run."""

import re

from datspace_importer.markup import alerts, hidden, snippets
from datspace_importer.reading.body import Body

_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*\}"
_STATEMENTS = re.compile(r"^(?:import|export)\s.*?(?=\n[ \t]*\n|\Z)", re.DOTALL | re.MULTILINE)
_MARKS = re.compile(r"(?:draft|private|hidden|publish(?:ed)?)\W*[:=]", re.IGNORECASE)
_IMPORT = re.compile(r"""import\s+(\w+)\s+from\s+["']([^"']+)["']""")
_MARKUP = re.compile(
    rf"""<(?P<end>/?)(?P<name>[A-Z][\w.]*|img\b|a\b)"""
    rf"""(?P<attributes>(?:"[^"]*"|'[^']*'|{_BRACES}|[^>"'{{])*?)(?P<empty>/?)>"""
    rf"|(?<!\\)(?:\{{\s*/\*(?s:.*?)\*/\s*\}}|{_BRACES}|\{{)"
)
_IN_BRACES = re.compile(rf"=\s*({_BRACES})")
_STRING = re.compile(r"""\{\s*(?:"([^"]*)"|'([^']*)'|`([^`$]*)`)\s*\}""")


def imports_in(script: str) -> dict[str, str]:
    return dict(_IMPORT.findall(script))


def convert_mdx(body: Body) -> None:
    imported: dict[str, str] = {}

    def statements(found: re.Match[str]) -> str:
        imported.update(imports_in(found[0]))
        if re.search("^export", found[0], re.MULTILINE):
            body.left_out(found, "was left out")
            # It may go on past an empty line, or be the page's front matter.
            is_cut = any(found[0].count(a) != found[0].count(b) for a, b in ("{}", "[]", "()"))
            if is_cut or found[0].count("`") % 2 or _MARKS.search(found[0]):
                body.hold(found.start(), "an `export` could not be read")
        return ""

    body.indent_is_code = False
    body.sub(_STATEMENTS, statements)
    _outdent_components(body)
    convert_components(body, imported)
    body.indent_is_code = True


def _outdent_components(body: Body) -> None:
    """Takes the indent off text inside a component, which would be code in Markdown."""
    whole = re.compile(r"^<([A-Z][\w.]*)\b[^\n]*(?<!/)>\n.*?^</\1>", re.DOTALL | re.MULTILINE)

    def outdent(found: re.Match[str]) -> str:
        lines, depth, is_fenced = [], 0, False
        for line in found[0].split("\n"):
            indent = len(line) - len(line.lstrip())
            is_nested_item = re.match(r"\s*([-*]|\d+\.) ", line) and indent > depth > 0
            if not (is_fenced or is_nested_item):
                depth = indent
            lines.append(line[min(depth, indent) :])
            is_fenced ^= line.lstrip().startswith("```")
        return "\n".join(lines)

    body.sub(whole, outdent)


def convert_components(body: Body, imported: dict[str, str]) -> None:
    def value(found: re.Match[str]) -> str:
        if string := _STRING.fullmatch(found[1]):
            known = "".join(string.groups(""))
        else:
            known = imported.get(found[1].strip("{} ").removesuffix(".src"), "")
        return '="' + known.replace('"', "&quot;") + '"'

    def convert(found: re.Match[str]) -> str:
        name = found["name"]
        if name is None:
            return _expression(body, found)
        attributes = _IN_BRACES.sub(value, found["attributes"])
        said = snippets.arguments(attributes)
        if name in ("a", "Link"):
            return f"<{found['end']}a{attributes}>"
        if name.lower() in alerts.NAMES and not found["empty"]:
            return alerts.CLOSING if found["end"] else alerts.opening(name, said)
        if found["end"] or name.endswith("Layout"):
            return ""
        if name in ("img", "Image", "Picture", "Figure") and said.get("src"):
            return snippets.figure(said["src"], said)
        form = "<p>{}</p>" if body.file.endswith(".astro") else "{}\n"
        return hidden.other_tag(body, found, name, said, form, is_paired=not found["empty"])

    body.sub(_MARKUP, convert)


def _expression(body: Body, found: re.Match[str]) -> str:
    if string := _STRING.fullmatch(found[0]):
        return "".join(string.groups(""))
    if re.fullmatch(r"\{\s*/\*.*\*/\s*\}", found[0], re.DOTALL):
        return ""
    if found[0].startswith("{#"):
        return found[0]
    if found[0] == "{":  # Its end was not found.
        body.doubt(found)
    return body.left_out(found, "was not run")

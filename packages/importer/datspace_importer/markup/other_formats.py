"""HTML and reStructuredText, turned into Markdown."""

import re
from typing import Any

from docutils import nodes
from docutils.core import publish_doctree, publish_from_doctree
from markdownify import MarkdownConverter
from selectolax.lexbor import LexborHTMLParser

from datspace_importer.markup.tidy import replace_embeds
from datspace_importer.reading.body import Body, quoted

# No file is read and no config is taken from this machine.
_RST_SETTINGS = {
    "_disable_config": True,
    "file_insertion_enabled": False,
    "report_level": 5,
    "halt_level": 5,
    "syntax_highlight": "none",
    "initial_header_level": 2,
    "embed_stylesheet": False,
    "math_output": "MathJax none",
    "output_encoding": "unicode",
}
_SIGN = re.compile(r"[\\|*\[`$]|(?<![^\W_])_")


def from_html(body: Body) -> None:
    body.indent_is_code = False
    replace_embeds(body)
    body.replace_all(markdown_of(body.text))
    body.indent_is_code = True


def markdown_of(html: str, *, is_literal: bool = False) -> str:
    """With `is_literal`, no sign in the text is left to be read as Markdown."""
    tree = LexborHTMLParser(html)
    tree.strip_tags(["head", "svg", "template"])
    main = tree.css_first("main") or tree.body
    converter = MarkdownConverter(
        heading_style="ATX",
        bullets="-",
        code_language_callback=_language,
        # Tags and components in the page have been written as Markdown already.
        escape_underscores=False,
        escape_asterisks=False,
    )
    # The converter writes text as it is, where `<` would start a tag.
    for node in list(main.traverse(include_text=True)) if main else []:
        text = (node.text_content or "") if node.is_text_node else ""
        new = (_SIGN.sub(r"\\\g<0>", text) if is_literal else text).replace("<", "&lt;")
        if new != text and not _is_in_code(node):
            node.replace_with(new)
    return str(converter.convert((main.html if main else "") or "")).strip()


def _is_in_code(node: Any) -> bool:
    while node := node.parent:
        if node.tag in ("pre", "code", "kbd", "samp"):
            return True
    return False


def _language(element: Any) -> str:
    classes = " ".join(element.get("class", []) + (element.code or {}).get("class", []))
    found = re.search(r"(?:language-|^code )([\w+#-]+)", classes)
    return found[1].removeprefix("literal-block") if found else ""


def from_rst(body: Body) -> dict[str, str]:
    """Gives the title and the fields at the top."""
    tree = publish_doctree(body.text, settings_overrides=_RST_SETTINGS)
    front = {}
    for part in list(tree.children):
        if isinstance(part, nodes.title):
            for image in list(part.findall(nodes.image)):
                image.parent.remove(image)  # Or a badge's description would join the title.
            front["title"] = part.astext().strip()
            tree.remove(part)
        elif isinstance(part, nodes.docinfo):
            for field in part.children:
                if isinstance(field, nodes.field):
                    front[field[0].astext().lower()] = field[1].astext()
                elif isinstance(field, nodes.Element):
                    front[field.tagname] = field.astext()
            tree.remove(part)
    for message in [*tree.parse_messages, *tree.transform_messages]:
        if message["level"] > 1:
            why = quoted(message[0].astext())
            body.source.note(body.file, f"was not converted: {why}", message.get("line") or 0)
    for message in list(tree.findall(nodes.system_message)):
        message.parent.remove(message)
    for unknown in list(tree.findall(nodes.problematic)):
        unknown.replace_self(nodes.literal(text=unknown.astext()))
    for literal in tree.findall(nodes.literal):
        literal["classes"] = ["code"]  # Or it is written as a <span>.
    for image in tree.findall(nodes.image):
        image["loading"] = "link"  # `embed` would read any file of this machine.
    html = publish_from_doctree(tree, writer="html5", settings_overrides=_RST_SETTINGS)
    body.replace_all(html[html.index("<body") :])
    from_html(body)
    return front

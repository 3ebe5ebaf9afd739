"""Passages that the old site hid. A comment goes; what only may have been hidden makes a draft."""

import re

from datspace_importer.markup import snippets
from datspace_importer.markup.alerts import KINDS, NAMES
from datspace_importer.notebooks.marks import included
from datspace_importer.reading.body import Body

_KEPT = "was not converted; the text inside it was kept"
# Words in the names of shortcodes, tags and components that only lay out what they are given.
_SHOWING = re.compile(
    r"\b(tab|tab[gp]\w+|column|col|row|grid|cent(er|re)|align|(block|pull)?quote|epigraph|card|step"
    r"|gallery|carousel|figure|fig|image|img|picture|photo|video|audio|button|btn|link|badge|lead"
    r"|accordion|collapse|expand|detail|timeline|container|section|wrapper|prose|hero|layout|main"
    r"|heading|title|paragraph|markdown|md|code|kbd|mark|math|katex|table|list|caption|icon|tree"
    r"|alert|admonition|callout|notice|tip|warning|info|sidenote|marginnote|footnote|fragment)s?\b"
)
_HIDING = re.compile(
    "hid|privat|secret|draft|comment|todo|crypt|password|protect|only|dev|auth|member|paid|preview"
)
_HIDING_ARGUMENT = re.compile(
    r"""(?<=\s)(?:hidden|hide|private|secret|draft|password)"""
    r"""(?:=(?!["'{]?false)|\s*/?[>%])"""
)
_COMMENT = re.compile(
    r"\{::comment\b[^}]*(?<!/)\}.*?\{:/(?:comment)?\}"
    # A link's definition that leads nowhere, and is there for its title or its label.
    r"|^ {0,3}\[(?:[^\]\n]+\]:[ \t]*(?:#|<>)[ \t]+[\"'(][^\n]*|\S+ [^\]\n]+\]:[ \t]*(?:#|<>)$)",
    re.DOTALL | re.MULTILINE,
)
_NOTE_COMMENT = re.compile(
    r"%%.*?%%|\{#\s.*?#\}|\{%-?\s*comment\s*-?%\}.*?\{%-?\s*endcomment\s*-?%\}", re.DOTALL
)
_DOUBTFUL = re.compile(
    r"<!--.*?-->|(?P<mark>%%|\{::(?:comment|nomarkdown\s+type)|\{>>|<template\b"
    r"|\[!(?:privat|secret|hid|comment|draft)\w*\]|</(?:privat|secret|hid|comment|draft)[\w-]*>"
    r"|(?:<[a-z](?!mg\b|vg\b|nput\b)[^<>]*?|\{[:.][^{}\n]*?|\{)"
    r"(?:(?<![\w-])(?:display\s*:\s*none|visibility\s*:\s*hidden)|\.(?:hidden|d-none|private)\b"
    r"""|class=["'](?:[^"':<>]* )?(?:hidden|hide|is-hidden|d-none|private)(?: [^"':<>]*)?["']"""
    r"""|\shidden(?==|\s*/?[>}]|\s+[\w-]+=)))"""
    r"|^[ \t]*:{3,} ?\{?\.?(?P<name>[a-z][\w-]*)",
    re.DOTALL | re.MULTILINE | re.IGNORECASE,
)
# Python-Markdown's way to name the language of indented code.
_CODE_LANGUAGE = re.compile(r"(?: {4}|\t)[ \t]*:::(?!privat|secret|hid|comment|draft)")
_DIRECTIVE_END = re.compile(r"^[ \t]*:{3,}[ \t]*$", re.MULTILINE)
_TEMPLATE = re.compile(
    r"\{%-?\s*(?:end(?!raw|highlight)|comment|#)(\w*)|\{\{[<%]\s*/(?!\*)([\w./-]+)|\{\{!|\{#\s|<%"
)
_FRONT_MATTER = re.compile(
    r"\A\s*(?:<!--.*?-->\s*)?(?:(?:-{3,}|\+{3}|;{3}) ?[a-z]+\s*\n"
    r"|(?:-{3,}|\+{3}|;{3})\s*\n[^\n]*[:=]"
    r"|(?:[^\n]*\n){0,8}?\W{0,4}(?:draft|private|publish(?:ed)?|public|password)[\"']? ?(?:::?|=))",
    re.DOTALL | re.IGNORECASE,
)


def only_shows(name: str) -> bool:
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]", " ", name).lower()
    return bool(_SHOWING.search(words)) and not _HIDING.search(words)


def unknown(body: Body, found: re.Match[str], name: str, what: str = _KEPT) -> str:
    """Reports a tag whose words are kept, and gives the nothing that takes its place."""
    if not only_shows(name):
        body.doubt(found)
    else:
        doubt_arguments(body, found)
    return body.left_out(found, what)


def doubt_arguments(body: Body, found: re.Match[str]) -> None:
    """Makes a draft where a tag of layout is told to hide or lock what is inside it."""
    if _HIDING_ARGUMENT.search(found[0]):
        body.doubt(found)


def other_tag(
    body: Body, found: re.Match[str], name: str, said: dict[str, str], form: str, is_paired: bool
) -> str:
    """What stands for a shortcode, include or component that has no rule of its own.

    A guess from its arguments is reported, and is written in place of the `{}` in `form`.
    """
    if (notebook := included(body, found, said)) is not None:
        return notebook
    if known := snippets.embed(name, said):
        return known
    if guess := snippets.by_its_arguments(said):
        unknown(body, found, name, "was kept only as plain words, a link or a picture")
        return form.format(guess)
    return unknown(body, found, name) if is_paired else body.left_out(found)


def remove_comments(body: Body, *, is_note: bool) -> None:
    """Removes comments. `is_note` adds those of Obsidian, Eleventy and the like."""

    def remove(found: re.Match[str]) -> str:
        body.note(found.start(), "a comment was left out")
        return ""

    for pattern in (_COMMENT, _NOTE_COMMENT) if is_note else (_COMMENT,):
        body.sub(pattern, remove)


def doubt_hidden(body: Body) -> None:
    for found in body.outside_code(_DOUBTFUL):
        name = (found["name"] or "note").lower()
        if _CODE_LANGUAGE.match(found[0]) and not _DIRECTIVE_END.search(body.text, found.end()):
            continue
        if found["mark"] or not (name in (*NAMES, *KINDS) or only_shows(name)):
            body.doubt(found)


def doubt_templates(body: Body) -> None:
    """Makes a draft of a text with template blocks, for a generator whose own are not read."""
    for found in body.outside_code(_TEMPLATE):
        if not only_shows(found[1] or found[2] or ""):
            body.doubt(found)


def doubt_front_matter(body: Body) -> None:
    """Makes a draft of a text that seems to start with front matter that was not read."""
    found = _FRONT_MATTER.match(body.text[:2000])
    if found and not body.is_code(found.end() - 1):
        body.hold(0, "its front matter could not be read, and is still in the text")

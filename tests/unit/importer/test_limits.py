"""A small, strange file is read, or refused by name, within the caps on time and memory."""

import pytest

from datspace_cli.project.project import Project
from datspace_importer.errors import CannotImport
from datspace_importer.intake.model import Intake
from datspace_importer.plan import plan_import
from support.caps import capped_call

HUGO, JEKYLL, ASTRO = "content/a.md", "_posts/2024-03-05-a.md", "src/pages/a.mdx"
CONFIGS = {HUGO: "hugo.toml", JEKYLL: "_config.yml", ASTRO: "astro.config.mjs"}
ALIASES = "a0: &a0 [x]\n" + "".join(
    f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(10)
)
DOUBLED = '{% assign a = "x" %}' + "{% assign a = a | append: a %}" * 40
TANGLED = "too tangled"

CASES = {
    **{
        f"aliases as {key}": (HUGO, f"---\n{ALIASES}{key}: *a10\n---", "over the limit")
        for key in ("tags", "date", "draft")
    },
    "keys": (HUGO, "---\n" + "".join(f"k{n}: a\n" for n in range(60_000)) + "---", "the limit"),
    "dots": (HUGO, "+++\n" + "a." * 50_000 + "a = 1\n+++", "nested too deeply"),
    "deep JSON": (HUGO, '{"a":' * 100_000, "nested too deeply"),
    "spaces and letters": (HUGO, "{{<" + " " * 2_500 + "a" * 2_500, "became a draft"),
    "unclosed shortcodes": (HUGO, "{{< a " * 16_000, "became a draft"),
    "unpaired shortcodes": (HUGO, "".join(f"{{{{< a{n} >}}}}" for n in range(8_000)), "converted"),
    "unclosed escapes": (HUGO, "{{</* " * 16_000, "became a draft"),
    "unclosed output": (JEKYLL, "{{ " * 33_000, ""),
    "unclosed ifs": (JEKYLL, "{% if a %}" * 10_000, "became a draft"),
    "doubled variable": (JEKYLL, DOUBLED, "over 1,000,000 letters"),
    "nested ifs": (JEKYLL, "{% if true %}" * 5_000 + "a" + "{% endif %}" * 5_000, ""),
    "unclosed loops": (JEKYLL, "{% for a in b %}" * 5_000, TANGLED),
    "unclosed comments": (HUGO, "a <!-- " * 15_000, TANGLED),
    "unclosed components": (ASTRO, "<A " * 20_000, TANGLED),
    "deep HTML": ("a.html", "---\n---\n" + "<div>" * 5_000, TANGLED),
    "doubled setting": ("pelicanconf.py", "A = 'x'\n" + "A = [A, A]\n" * 40, "too large"),
}


def said_of(name, old):
    try:
        project = Project.find()
        intake = Intake(project.root, old.parent)
        notes = plan_import([old], intake, project.site(), old / "none").notes
    except CannotImport as failure:
        assert name in str(failure)
        return str(failure)
    return "\n".join(note.message for note in notes if note.file == name)


@pytest.mark.parametrize("case", CASES)
def test_a_strange_file(move, case):
    name, text, words = CASES[case]
    move.write({name: text, CONFIGS.get(name, "_config.yml"): ""})
    said = capped_call(said_of, name, move.old)
    assert words in said if words else said == ""


def test_a_pattern_of_the_old_sites_that_crawls(move):
    move.write({"hugo.toml": "ignoreFiles = ['(a+)+b']", f"content/{'a' * 60}.md": "Words"})
    assert TANGLED in capped_call(said_of, "ignoreFiles", move.old)

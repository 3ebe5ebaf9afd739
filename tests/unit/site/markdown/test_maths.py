"""Formulas become MathML, and what only looks like one stays as it is."""

import re

import pytest
from selectolax.lexbor import LexborHTMLParser

from datspace_site.markdown import find_formulas, phrase
from support.small_site import build_site


def tex_in(rendered):
    return [node.text() for node in LexborHTMLParser(rendered.html).css("math annotation")]


@pytest.mark.parametrize(
    ("typed", "is_display"),
    [
        ("$x^2$", False),
        (r"\(x^2\)", False),
        ("$`x^2`$", False),
        ("$ x^2 $", False),
        ("$$x^2$$", True),
        (r"\[x^2\]", True),
        ("$$\nx^2\n$$", True),
        ("```math\nx^2\n```", True),
    ],
)
def test_each_delimiter(render, typed, is_display):
    rendered = render(typed)
    assert "<msup><mi>x</mi><mn>2</mn></msup>" in rendered.html
    assert ('display="block"' in rendered.html) == is_display
    assert (tex_in(rendered), rendered.markdown, rendered.warnings) == (["x^2"], typed, [])


@pytest.mark.parametrize(
    "place",
    [
        "Take {} now.",
        "- one\n    - {}",
        "> {}",
        "| A | B |\n|---|---|\n| {} | last |",
        "## On {}",
        "Note.[^1]\n\n[^1]: As {} is.",
        "**{}** and [{}](https://example.org)",
        "<div>{}</div>",
    ],
)
@pytest.mark.parametrize(
    "tex",
    ["a*b*c", r"\{x\}_{i} + \{y\}_{j}", "P(a|b) = |x|", r"\|v\|", "W_{:,j}", "a<b>c", "f[a](b^2)"],
)
def test_markdown_never_touches_the_inside(render, place, tex):
    rendered = render(place.replace("{}", f"${tex}$"))
    assert tex_in(rendered) == [tex] * place.count("{}")
    assert f"${tex}$" in rendered.text
    assert ("last" in rendered.html) == ("last" in place)
    assert rendered.warnings == []


@pytest.mark.parametrize(("first", "rest"), [("", ""), ("> ", "> "), ("-   ", "    ")])
@pytest.mark.parametrize("marks", [("$$", "$$"), (r"\[", r"\]")])
def test_lines_that_look_like_blocks(render, first, rest, marks):
    lines = [marks[0], r"\begin{matrix} a \\", "b \\end{matrix}", "=", "- c", "", "+ d", marks[1]]
    rendered = render(first + f"\n{rest}".join(lines))
    assert [tex.split() for tex in tex_in(rendered)] == [" ".join(lines[1:-1]).split()]
    assert rendered.html.count("<mtr>") == 2


@pytest.mark.parametrize(
    "text",
    [
        "From $3 to $4",
        "$5-$10",
        "$5\N{EN DASH}$10, or 5$-10$",
        "US$ 20 or US$ 30, A$5 or NZ$6",
        "$20,000 and $30,000",
        "$5 or 10$",
        "$5 + tax = $6",
        "$HOME and $PATH",
        "$HOME/$USER, $PATH:$HOME, $MY_DIR/$FILE_NAME",
        "${HOME}/${USER} and $(pwd)/$(date)",
        "$a=$b; $this->x = $y",
        "Cheap ($), fair ($$) and dear ($$$)",
        "Lunch is $$ and dinner is $$.",
        "- costs $a\n- b$",
        "$a\n\nb$",
        "价格$5或6$",
        "| A | B |\n|---|---|\n| $5 | 10$ |\n| $ | $ |\n| $$ | $$ |",
        "<table><tr><td>$5</td><td>6$</td></tr></table>",
        r"\[not maths\], \[1\], \[x\], \[...\], \[snake\_case\], \[a\](b), \[C++\], \[^1\]",
        r"\[see https://example.org/?a=b for more\]",
        r"file\(s\) \(like this\) \(2019\) \(e.g. so\)",
        r"\$x\$ and \\(x\\)",
        "`$x^2$` and `$` then x^2 `$`, <code>$x$</code> <kbd>$x$</kbd>",
        "```\n$$\nx^2\n$$\n```",
        "Code:\n\n    $x^2$",
        '[a](https://example.org/$x$ "$y$") <https://example.org/$x$>',
    ],
)
def test_what_is_not_maths(render, text):
    assert find_formulas(text) == []
    rendered = render(text)
    assert ("<math" in rendered.html, rendered.warnings) == (False, [])


def test_an_escaped_dollar_is_a_dollar(render):
    assert render(r"\$x\$ costs \$3").text == "$x$ costs $3."


def test_the_spans_among_money_and_code():
    formulas = ["$n$", "$_2$", r"$\$5$", "$[0, 1)$", r"\(k\)", r"\[a = b\]", "$2$", "$f(x, y)$"]
    text = "For $5, the {}th H{}O, `$`, {}, {} {} {} {} 和{}是".format(*formulas)
    assert [text[start:end] for start, end in find_formulas(text)] == formulas


@pytest.mark.parametrize(
    ("tex", "shown"),
    [
        (r"\begin{split} a &= b \\[2pt] &= c \end{split}", "a=b=c"),
        (r"x \tag{7}", "x(7)"),
        (r"\sum_{\substack{a \\ b}}", "∑ab"),
        (r"\text{if $x$} \mbox{so}", "if\xa0xso"),
        (r"\newcommand{\R}{Q} \DeclareMathOperator{\tr}{tr} \R\tr", "Qtr"),
    ],
)
def test_what_katex_takes(project, tex, shown):
    rendered = project.render(f"$${tex}$$")
    assert rendered.warnings == []
    assert LexborHTMLParser(rendered.html).css_first("mrow").text().strip("\u2061") == shown


def test_rows_with_no_environment_stay_rows(project):
    assert project.render(r"$$a \\ b$$").html.count("<mtr>") == 2


def test_commands_and_labels_serve_the_whole_entry(project):
    body = "$$\\newcommand{\\one}{1}$$\n\nBy $\\eqref{a}$:\n\n"
    html = project.render(body + r"\begin{equation}\one\label{a}\end{equation}").html
    assert (html.count("<mtext>(1)</mtext>"), html.count("<mn>1</mn>")) == (2, 1)


def test_a_heading_keeps_its_anchor(render):
    assert 'id="the-x-2-case"' in render("## The $x^2$ case").html


def test_one_that_cannot_be_set_is_named_and_shown_as_typed(render):
    rendered = render("Fine $x$.\n<!-- a\nb -->\n\n> $$\n> \\nope{a*b*c} < 1\n> $$")
    [(line, message)] = rendered.warnings
    assert (line, r'Unknown command "\nope"' in message) == (6, True)
    shown = LexborHTMLParser(rendered.html).css_first("code").text()
    assert (shown.split(), tex_in(rendered)) == ([r"$$", r"\nope{a*b*c}", r"<", r"1", r"$$"], ["x"])


@pytest.mark.parametrize(
    "tex",
    [
        r"\href{javascript:alert(1)}{x}",
        r"\text{<script>alert(1)</script>}",
        r"\text{</annotation></math><img src=x onerror=alert(1)>}",
        r'x\label{a" onclick="b}\tag{<b style="c">}',
        r"\color{red}\begin{array}{l|r}a\!&b\end{array}",
    ],
)
def test_a_formula_brings_no_script_or_style(render, tex):
    tree = LexborHTMLParser(render(f"$${tex}$$").html)
    names = {name for node in tree.css("*") for name in node.attributes}
    assert not tree.css("script, img, a") and tree.css("math, code.tex")
    assert not any(re.match("on|style", name) for name in names)


@pytest.mark.parametrize(
    "tex",
    [r"\def\z{\z\z}\z", r"\def\z#1{\z{#1#1}}\z x", "{" * 50_000 + "x^2", r"\sqrt" * 150 + " x"],
    ids=["endless", "doubling", "braces", "roots"],
)
def test_a_bomb_is_shown_as_typed(project, tex):
    rendered = project.render(f"One.\n\n$${tex}$$")
    assert [line for line, _ in rendered.warnings] == [3]
    assert tex in rendered.html and "<math" not in rendered.html


def test_too_many_are_refused(project):
    assert project.render("$x$ " * 10_001).problems == [(1, "there are more than 10,000 formulas")]


def test_a_summary_has_plain_characters_where_they_do(project):
    body = "$$x = 1$$\n\n" + r"As $E=mc^2$ and $\alpha_1$ take $O(n \log n)$, $\frac{a}{b}$ holds."
    lead = "As E = mc² and α₁ take O(n log n), $\\frac{a}{b}$ holds."
    assert project.render(body).lead == lead


def test_a_beat_keeps_a_formula_as_typed():
    assert phrase("So $a*b*c$").striptags() == "So $a*b*c$"


def test_a_link_after_a_formula_in_a_table_is_moved_in_the_twin(render):
    table = "| A | B |\n|---|---|\n| $|x|$ | [b]({}) |"
    assert render(table.format("../flat.md")).markdown == table.format("/posts/flat")


def test_in_a_build(tmp_path):
    post = "---\ntitle: T\ndate: 2024-03-05\n---\n"
    files = {"posts/sums.md": post + "So $a<b^2$.\n\n$\\nope$", "posts/none.md": post + "$3 to $4"}
    built = build_site(tmp_path, files, 'domains = { io = "example.org" }')
    assert "/assets/maths-font." in built.text("/posts/sums.html")
    assert "/assets/maths" not in built.text("/posts/none.html")
    assert list(built.out.glob("assets/fonts/maths.*.woff2"))
    assert "So $a<b^2$." in built.text("/posts/sums.md")
    assert "&lt;code&gt;$a&amp;lt;b^2$&lt;/code&gt;" in built.text("/feed.xml")
    assert [each[:34] for each in built.warnings] == ["content/posts/sums.md: line 7: the"]


@pytest.mark.parametrize(
    "body",
    [
        "$$\nx^2 % SECRET\n% SECRET\n+ 1\n$$",
        "> $$\n> % SECRET\n> x^2 \\\\% SECRET\n> + 1\n> $$",
        "Take $x^2 % SECRET\n+1$ now.",
        "```math\n% SECRET\nx^2 % SECRET\n+ 1\n```",
    ],
)
def test_a_comment_in_a_formula_is_published_nowhere(render, body):
    rendered = render(body)
    assert "SECRET" not in repr(rendered) and not rendered.warnings
    assert "<mn>1</mn>" in rendered.html


@pytest.mark.parametrize("body", ["$p = 95%$ of\nthem", "$$\np = 95% + 1\n$$", r"$p = 95\%$"])
def test_a_per_cent_sign_is_no_comment(render, body):
    rendered = render(body)
    assert ">%<" in rendered.html and rendered.markdown == body


def test_a_spreadsheets_cell_is_no_formula(render):
    assert "$A$1 and $B$2:$C$10" in render("Sum $A$1 and $B$2:$C$10.").html

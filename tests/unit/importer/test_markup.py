"""Formulas, and Markdown inside HTML."""

import pytest
from selectolax.lexbor import LexborHTMLParser

HEAD = "---\ntitle: A\ndate: 2024-03-05\n---\n"
HUGO = 'baseURL = "https://old.example.org/"\n'


def jekyll(text):
    return {"_config.yml": "title: Weirs\n", "_posts/2024-03-05-a.md": HEAD + text}


def hugo(text, config=""):
    return {"hugo.toml": HUGO + config, "content/posts/a.md": HEAD + text}


def article(move, name="a"):
    return LexborHTMLParser((move.built / f"posts/{name}.html").read_text()).css_first("main")


def converts(move, site, pairs, files=()):
    """Each pair is a paragraph as it was typed and as it should be. A lone text stays."""
    pairs = [(pair, pair) if isinstance(pair, str) else pair for pair in pairs]
    move(site("\n\n".join(typed for typed, _ in pairs)) | dict(files))
    front, body = move.entry("posts/a")
    assert body.split("\n\n") == "\n\n".join(wanted for _, wanted in pairs).split("\n\n")
    assert "draft" not in front


def test_braces_in_a_formula_are_no_attribute_list(move, shared):
    move.old = shared / "fixtures/imports/maths-braces-deleted/site"
    assert move({}).entry("posts/col")[1] == "The column $W_{:,j}$ is dense."


def test_kramdowns_formulas_are_set_in_their_line(move, shared):
    move.old = shared / "fixtures/imports/maths-garbled/site"
    page = article(move({}), "sums")
    assert len(page.css("math")) == 3
    assert not page.css("em, math[display=block]")


def test_an_included_picture_in_html_shows(move, shared):
    move.old = shared / "fixtures/imports/picture-in-html/site"
    page = article(move({}), "rig")
    assert page.css_first("img").attributes["src"].endswith("rig.png")
    assert "![" not in page.text()


def test_jekylls_formulas(move):
    pairs = [
        (
            r"So $$ a_{:,j} $$ and $$[0, 1)$$ and $$2$$nd.",
            r"So $a_{:,j}$ and $[0, 1)$ and $`2`$nd.",
        ),
        "$$\n\\frac{{a}}{b} \\\\ f[x](y) \\_\n$$",
        "$$x = 1$$",
        "$$\na = 1\n\nb = 2\n$$",
        (r"{% raw %}Half $$\frac{{a}}{2}$${% endraw %}", r"Half $\frac{{a}}{2}$"),
        (r"Set $\\{x\_i\\} \* \text{a\_b}$", r"Set $\{x_i\} * \text{a\_b}$"),
        (r"Then \\( \\alpha\_{:} &lt; 1 \\)", r"Then \( \alpha_{:} < 1 \)"),
        (r"\\[ a^2 \\\\ b \\]", r"\[ a^2 \\ b \]"),
        ("{% katex display %}c^2{% endkatex %}", "$$c^2$$"),
        ('A <script type="math/tex">x^2</script>.', "A $x^2$."),
        r"See \\[1\\], `$$a$$` and `\\(x^2\\)`, for $5 or $6.",
        "```sh\necho $$ and $$\n```",
    ]
    converts(move, jekyll, pairs)


def test_hugos_formulas(move):
    matrix = "$$\\begin{pmatrix} a %s b \\\\c \\end{pmatrix}$$"
    pairs = [
        (matrix % ("\\" * 3), matrix % ("\\" * 2)),
        (r"{{< katex >}}So \\(x\_1\\).", r"So \(x_1\)."),
        (r"In {{< katex >}}\pi_{:}{{< /katex >}}.", r"In $\pi_{:}$."),
        ("{{< math >}}\n$$a_1$$\n{{< /math >}}", "$$a_1$$"),
        ("{{< katex display=true >}}b{{< /katex >}}", "$$b$$"),
        ("Code `$x_i$` too.", "Code $x_i$ too."),
    ]
    converts(move, hugo, pairs, {"layouts/partials/foot.html": '<script src="/math-code.js">'})


def test_what_hugo_passed_through_is_tex_already(move):
    config = "[markup.goldmark.extensions.passthrough]\nenable = true\n"
    converts(move, lambda text: hugo(text, config), [r"A $a\_b^2$."])


def test_mdx_runs_no_braces_of_a_formula_and_shelters_no_comment(move):
    text = "Cost $5 {price}.\n\nSo $a_{i}\n+ b^{2}$.\n\n$$x^2 {/* ZZSECRET */}$$"
    body = move({"posts/a.mdx": HEAD + text}).entry("posts/a")[1]
    assert body == "Cost $5 .\n\nSo $a_{i}\n+ b^{2}$.\n\n$$x^2 $$"


def test_restructuredtext_keeps_its_tex(move):
    text = "A\n=\n\n:date: 2024-03-05\n\nSo :math:`a_{:} < b*c`.\n\n"
    text += ".. math::\n\n   x &= 1 \\\\\n   y &= 2\n"
    move({"pelicanconf.py": "", "content/a.rst": text})
    assert r"\(a_{:} < b*c\)" in move.entry("posts/a")[1]
    assert len(article(move).css("math")) == 2


def test_kramdowns_html_runs_to_its_end(move):
    text = """<div class="row">
    <div class="col">

        {% include figure.liquid path="rig.png" caption="The *rig*" %}

    </div>
    <div markdown="1">
        ## Parts
        - one
          - **two**
    </div>
    {% highlight python %}
if a:
    b[0](c)
    {% endhighlight %}
    <p>See [the docs](https://example.net/a_b_c) for $f[x](y)^2$, not `[a](b)`.</p>
<pre>
  [kept](as-typed)
</pre>
</div>

    <div>
        code
    </div>
"""
    page = article(move(jekyll(text) | {"rig.png": None}))
    assert page.css_first("img").attributes["alt"] == "The rig"
    assert [page.css_first(part).text() for part in ("em", "li li strong")] == ["rig", "two"]
    assert page.css_first("div h2").text().startswith("Parts")
    assert page.css_first("a[href='https://example.net/a_b_c']").text() == "the docs"
    assert len(page.css("math")) == 1
    assert [pre.text().strip() for pre in page.css("pre")] == [
        "if a:\n    b[0](c)",
        "[kept](as-typed)",
        "<div>\n    code\n</div>",
    ]


@pytest.mark.parametrize("picture", ['{{< figure src="/rig.png" >}}', "[![Rig](/rig.png)](/)"])
def test_a_picture_in_hugos_html_shows(move, picture):
    page = article(move(hugo(f"<center>\n{picture}\n</center>") | {"static/rig.png": None}))
    assert page.css_first("img").attributes["src"] == "/rig.png"


def test_an_alert_may_have_its_words_as_an_argument(move):
    body = move(hugo("{{< alert `Mind the weir` warning >}}")).entry("posts/a")[1]
    assert body == "> [!WARNING]\n> Mind the weir"


def test_the_language_of_indented_code_is_no_directive(move):
    text = "Title: A\nDate: 2024-03-05\n\n* Run:\n\n    :::bash\n    ls\n"
    assert "draft" not in move({"pelicanconf.py": "", "content/a.md": text}).entry("posts/a")[0]

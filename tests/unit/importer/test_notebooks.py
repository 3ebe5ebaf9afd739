"""Notebooks become Markdown, with what they had saved."""

import base64
import io
import json

import pytest
from PIL import Image
from selectolax.lexbor import LexborHTMLParser

from datspace_importer.notebooks import cells

HEAD = "---\ntitle: A\ndate: 2024-03-05\n---\n"
AL_FOLIO = """{::nomarkdown}
{% assign jupyter_path = "assets/jupyter/silt.ipynb" | relative_url %}
{% capture notebook_exists %}{% file_exists assets/jupyter/silt.ipynb %}{% endcapture %}
{% if notebook_exists == "true" %}
    {% jupyter_notebook jupyter_path %}
{% else %}
    <p>Missing.</p>
{% endif %}
{:/nomarkdown}
"""


def png():
    data = io.BytesIO()
    Image.new("RGB", (4, 3), "teal").save(data, "PNG")
    return base64.b64encode(data.getvalue()).decode()


def notebook(*cells):
    metadata = {"language_info": {"name": "python"}}
    return json.dumps({"nbformat": 4, "metadata": metadata, "cells": cells})


def words(text, **more):
    return {"cell_type": "markdown", "source": text.splitlines(keepends=True), **more}


def code(text, *outputs, **metadata):
    return {"cell_type": "code", "source": text, "outputs": outputs, "metadata": metadata}


def printed(text):
    return {"output_type": "stream", "name": "stdout", "text": text}


def shown(kind, data):
    return {"output_type": "display_data", "data": {kind: data, "text/plain": "<IPython.X>"}}


def included(move, text):
    files = {"_posts/2024-03-05-a.md": HEAD + AL_FOLIO, "assets/jupyter/silt.ipynb": text}
    return move(files | {"_config.yml": "baseurl: /site\n"}).entry("posts/a")


def test_an_included_notebook_shows_its_saved_outputs(move):
    table = (
        "<style>td {}</style><table><thead><tr><th>a|b</th></tr></thead>"
        "<tr><td onclick='x()'>*1* &lt;i&gt;</td></tr></table><script>x()</script>"
        "<p style='display:none'>ZZSECRET</p><a href='javascript:x()'>go</a>"
    )
    error = {
        "output_type": "error",
        "ename": "KeyError",
        "evalue": "'x'",
        "traceback": ["ZZSECRET"],
    }
    front, body = included(
        move,
        notebook(
            words(
                "So $W_{:,j}$. ![Rig](attachment:r.png)",
                attachments={"r.png": {"image/png": png()}},
            ),
            code('print(f"{{a}} {% b %}")', printed("1%\r\x1b[1m100%\x1b[0m\n"), printed("```\n")),
            code("plot()", shown("image/png", png()), shown("text/html", table), error),
            code("chart()", shown("text/html", "<div></div><script>draw()</script>")),
        ),
    )
    page = LexborHTMLParser((move.built / "posts/a.html").read_text()).css_first("main")
    assert "draft" not in front
    assert [pre.text().strip() for pre in page.css("pre")] == [
        *('print(f"{{a}} {% b %}")', "100%\n```", "plot()", "KeyError: 'x'", "chart()")
    ]
    assert [img.attributes["alt"] for img in page.css("img")] == ["Rig", "Output of cell 3"]
    assert [cell.text() for cell in page.css("th, td")] == ["a|b", "*1* <i>"]
    assert page.css("math")
    assert not any(word in body for word in ("ZZSECRET", "x()", "Missing", "nomarkdown"))
    assert move.noted("assets/jupyter/silt.ipynb:0", "cell 4 has an output that needs a script")


def test_what_was_hidden_stays_out(move):
    secret = printed("ZZSECRET")
    _, body = included(
        move,
        notebook(
            code("ZZSECRET", secret, tags=["remove-cell"]),
            code("#hide\nZZSECRET", secret),
            code("#| label: a\n#| include: false\nZZSECRET", secret),
            words("ZZSECRET", metadata={"nbsphinx": "hidden"}),
            code("ZZSECRET", printed("one"), tags=["hide_input"]),
            code("#| echo: false\nZZSECRET", printed("two")),
            code("three", secret, jupyter={"outputs_hidden": True}),
            code("#collapse-hide\nfour", jupyter={"source_hidden": False}),
        ),
    )
    assert [line for line in body.split() if "`" not in line] == ["one", "two", "three", "four"]
    assert move.noted("assets/jupyter/silt.ipynb:0", "cell 1, 2, 3, 4, 5, 6, 7")


def test_a_long_output_is_cut_and_reported(move):
    _, body = included(move, notebook(code("a", printed("line\n" * 5000))))
    assert body.count("line") == 200
    assert move.noted("assets/jupyter/silt.ipynb:0", "was cut")


@pytest.mark.parametrize(
    ("text", "why"),
    [("{", "not valid JSON"), ('{"nbformat": 3}', "save it again"), (" " * 101, "over 100 bytes")],
)
def test_a_notebook_that_cannot_be_read_is_reported(move, monkeypatch, text, why):
    monkeypatch.setattr(cells, "MAX_NOTEBOOK_BYTES", 100)
    included(move, text)
    assert move.noted("assets/jupyter/silt.ipynb:0", why)


def test_pelicans_posts_and_includes(move):
    three = notebook(words("One"), words("Two"), words("Three"))
    move(
        {
            "pelicanconf.py": 'MARKUP = ("md", "ipynb")\nPLUGINS = ["liquid_tags.notebook"]\n',
            "content/a.md": "Title: A\nDate: 2024-03-05\n\n{% notebook n.ipynb cells[1:2] %}",
            "content/notebooks/n.ipynb": three,
            "content/b.ipynb": three,
            "content/b.nbdata": "Title: B\nDate: 2024-03-06\nSubcells: [1, None]\n",
            "content/c.ipynb": notebook(words("- title: C\n- date: 2024-03-07"), words("Four")),
        }
    )
    assert [move.entry(f"posts/{name}")[1] for name in "abc"] == ["Two", "Two\n\nThree", "Four"]
    assert move.leads("/b.html") == "/posts/b"
    assert not move.report["held"]


def test_fastpages_notebooks_are_posts(move):
    top = words('# "Silt"\n> "On silt"\n\n- toc: true\n- categories: [mud]')
    config = "permalink: /:categories/:year/:title.html"
    move({"_config.yml": config, "_notebooks/2024-03-05-silt.ipynb": notebook(top, words("Hi"))})
    front, body = move.entry("posts/silt")
    assert (front["title"], front["summary"], body) == ("Silt", "On silt", "Hi")
    assert move.leads("/mud/2024/silt.html") == "/posts/silt"


def test_a_loose_notebook_is_a_draft_unless_it_has_front_matter(move):
    top = {"cell_type": "raw", "source": HEAD}
    move(
        {"posts/a/index.ipynb": notebook(top, words("Hi")), "posts/b.ipynb": notebook(words("Ho"))}
    )
    assert "draft" not in move.entry("posts/a")[0]
    assert move.entry("posts/b")[0]["draft"]

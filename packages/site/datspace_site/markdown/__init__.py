"""Markdown as GitHub shows it. docs/reference/markdown.md says what an owner sees.

A body goes through `source`, `maths`, `dialects` and `raw_html` and is then a tree, whatever its
dialect. `blocks`, `anchors` and `references` change the tree, `text` reads it, and in the HTML that
it gives `code` colours code and `maths` sets formulas. `renderer` runs them in that order.
"""

from datspace_site.markdown.maths.formulas import find_formulas
from datspace_site.markdown.pictures import Picture
from datspace_site.markdown.renderer import Rendered, Renderer
from datspace_site.markdown.snippets import phrase, plain, prose, summary_of, without_comments

__all__ = [
    "Picture",
    "Rendered",
    "Renderer",
    "find_formulas",
    "phrase",
    "plain",
    "prose",
    "summary_of",
    "without_comments",
]

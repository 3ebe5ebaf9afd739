"""Finds a Mermaid diagram's own kinds of link. They do nothing, but its source is shown."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from datspace_site.markdown.source import Edit

# In flowcharts, Gantt charts, and class, state and sequence diagrams. Its tooltip goes with it.
_STATEMENT = re.compile(
    r'(?m)(?:^|(?<=;))[ \t>]*+((?:click|links?)[ \t]++[\w"`](?:"[^"\n]*+"|[^;\n])*+;?)'
)
# In C4 diagrams, and a flowchart's picture.
_VALUE = re.compile(r"""(?:\$link[ \t]*+=|\bimg:)[ \t]*+["']([^"'\n]++)""")
_ADDRESS = re.compile(r""""([^"\n]*+)"|([^\s"'(),@]++)""")


def links_in(markdown: str) -> Iterator[tuple[Edit, str]]:
    """What takes out each address that looks like a diagram's, wherever it stands."""
    for statement in _STATEMENT.finditer(markdown):
        for quoted, bare in _ADDRESS.findall(statement[1]):
            if quoted or "/" in bare:
                yield (*statement.span(1), ""), unquote(quoted or bare.rstrip(";"))
    for value in _VALUE.finditer(markdown):
        yield (*value.span(1), "#"), unquote(value[1])  # An empty picture cannot be drawn.

"""Search over tables that the build writes: `writer` makes them, and `index` reads them.

`ranking` answers a query and `evidence` finds where a skill is named. Both see text through
`words` and `names`, as the writer did. docs/agents/search.md has the rules.
"""

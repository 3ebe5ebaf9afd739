"""Which of wrangler's lines `datspace dev` shows without `--verbose`."""

import re

COLOUR = re.compile(r"\x1b\[[0-9;]*m")
# What wrangler says whenever all is well. Any other line is shown, so no error or mail is lost.
ROUTINE = re.compile(
    r"""
    \s*⛅️\ wrangler | ─+$ | ⎔\  | Using\ secrets\ defined\ in\  | Binding\ +Resource
    | .*\ has\ access\ to\ the\ following\ bindings:$ | env\.\w+\ .*\ {2} | Service\ bindings,
    | \[wrangler:info\]\ (✨\ Parsed\  | Ready\ on\  | [A-Z]+\ \S+\ [1-4]\d\d\ )
    """,
    re.VERBOSE,
)

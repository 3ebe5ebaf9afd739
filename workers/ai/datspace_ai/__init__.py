"""The Worker that routes hosts and serves agents."""

import sys

# Here, so that it comes before every other import of the Worker's.
if sys.platform == "emscripten":
    from datspace_ai.cloudflare import start_up

    start_up.begin()

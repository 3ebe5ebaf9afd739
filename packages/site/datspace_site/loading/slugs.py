"""Names as they stand in an address or a command."""

import re

from anyascii import anyascii

_LONGEST = 100


def slugify(name: str) -> str:
    """`Inês & C++` gives `ines-cpp`. It is empty if the name has nothing to spell."""
    text = re.sub(r"(?<=[a-z0-9])\+\+", "pp", anyascii(name).lower())
    text = re.sub(r"(?<=\b[a-z])#", "sharp", text).replace("'", "")
    return "-".join(re.findall("[a-z0-9]+", text))[:_LONGEST].rstrip("-")

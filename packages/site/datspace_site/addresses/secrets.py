"""Tells a file that must not be published by mistake: a key, an env file or an export."""

import re
import zlib
from contextlib import suppress
from functools import cache

from datspace_contract.backup.export_file import FORMAT
from datspace_site.output import Copy

_READ_BYTES = 65_536
_COPY = re.compile(r"\.(bak|backup|old|orig|local|txt)$")
_NAMES = {
    "an env file": r"\.env.*|.*\.env|\.dev\.vars.*",
    "a private key": r"id_(rsa|dsa|ecdsa|ed25519)(_sk)?|.*\.(p12|pfx|ppk|jks)",
    "a file of passwords": r"\.(netrc|npmrc|pypirc|pgpass|htpasswd|git-credentials)|.*\.kdbx",
}
_CONTENTS = {
    # The first line alone is in every library that reads keys.
    "a private key": rb"PRIVATE KEY( BLOCK)?-----(\s|\\[rn])+([\w+/]{40}|[\w-]+: )"
    rb"|AGE-SECRET-KEY-1\w{50}",
    "an export of a network": rb'\A\W*format"\s*:\s*"%s"' % FORMAT.encode(),
    # Nothing but comments and settings, up to one that names a secret.
    "an env file": rb"\A(\xef\xbb\xbf|\xff\xfe)?(\s*+(#|(export )?\w++=).*+)*?"
    rb"\s*+(export )?(?=\w++=\S{8})[A-Z0-9_]*?(TOKEN|SECRET|PASSWORD|_KEY)",
}


@cache
def secret_in(file: Copy) -> str | None:
    """What the file looks like, by its name or its start, if that is a secret."""
    with file.path.open("rb") as opened:
        head = opened.read(_READ_BYTES)
    with suppress(zlib.error):  # It is not gzipped.
        head = zlib.decompressobj(wbits=31).decompress(head, _READ_BYTES)
    head = head.replace(b"\0", b"")  # As PowerShell writes UTF-16.
    name = _COPY.sub("", file.path.name.lower())
    found = [what for what, pattern in _NAMES.items() if re.fullmatch(pattern, name)]
    found += [what for what, pattern in _CONTENTS.items() if re.search(pattern, head)]
    return found[0] if found else None

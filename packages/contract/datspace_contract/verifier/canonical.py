"""Canonical JSON: JavaScript's compact serialisation, with keys sorted at every depth."""

import math
import re
from decimal import Decimal
from json.encoder import encode_basestring
from typing import Any

_SURROGATE = re.compile("[\ud800-\udfff]")
_ARRAY_INDEX = re.compile("0|[1-9][0-9]{0,9}")
_EXACT_INTEGERS = 2**53


def _order(key: str) -> tuple[float, bytes]:
    """Sorts keys as a JavaScript object lists them, since the chain is hashed so: array indexes
    first, and the rest by UTF-16 code unit (RFC 8785, section 3.2.3)."""
    is_index = key.isdigit() and _ARRAY_INDEX.fullmatch(key) and int(key) < 2**32 - 1
    return int(key) if is_index else math.inf, key.encode("utf-16-be", "surrogatepass")


def canonical(value: Any) -> str:
    if isinstance(value, str):
        quoted = encode_basestring(value)
        return quoted if quoted.isascii() else _SURROGATE.sub(_escaped, quoted)
    if isinstance(value, dict):
        pairs = [f"{canonical(k)}:{canonical(value[k])}" for k in sorted(value, key=_order)]
        return f"{{{','.join(pairs)}}}"
    if isinstance(value, list):
        return f"[{','.join([canonical(item) for item in value])}]"
    if isinstance(value, bool):
        return "true" if value else "false"
    if value is None:
        return "null"
    if isinstance(value, int) and abs(value) <= _EXACT_INTEGERS:
        return str(value)
    return _number(float(Decimal(value)))


def _escaped(surrogate: re.Match[str]) -> str:
    return f"\\u{ord(surrogate[0]):04x}"


def _number(value: float) -> str:
    """ECMAScript's Number::toString."""
    if not math.isfinite(value):
        return "null"
    if value == 0:
        return "0"
    shortest = Decimal(repr(value)).normalize()
    return format(shortest, "f" if 1e-6 <= abs(value) < 1e21 else "e")

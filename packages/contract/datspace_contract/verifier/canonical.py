"""Canonical JSON: JavaScript's compact serialisation, with keys sorted at every depth."""

import math
import re
from collections.abc import Callable
from decimal import Decimal
from json.encoder import encode_basestring
from typing import Any

_SURROGATE = re.compile("[\ud800-\udfff]")
_ARRAY_INDEX = re.compile("0|[1-9][0-9]{0,9}")
_EXACT_INTEGERS = 2**53


def rfc8785_order(key: str) -> bytes:
    """By UTF-16 code unit (RFC 8785, section 3.2.3)."""
    return key.encode("utf-16-be", "surrogatepass")


def javascript_order(key: str) -> tuple[float, bytes]:
    """As a JavaScript object lists sorted keys: array indexes first. The chain is hashed so."""
    is_index = key.isdigit() and _ARRAY_INDEX.fullmatch(key) and int(key) < 2**32 - 1
    return int(key) if is_index else math.inf, rfc8785_order(key)


def canonical(value: Any, order: Callable[[str], Any] = javascript_order) -> str:
    if isinstance(value, str):
        quoted = encode_basestring(value)
        return quoted if quoted.isascii() else _SURROGATE.sub(_escaped, quoted)
    if isinstance(value, dict):
        pairs = [f"{canonical(k)}:{canonical(value[k], order)}" for k in sorted(value, key=order)]
        return f"{{{','.join(pairs)}}}"
    if isinstance(value, list):
        return f"[{','.join([canonical(item, order) for item in value])}]"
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

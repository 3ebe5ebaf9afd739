"""What a reply has lost or changed since the release. Fields, tools and lines may be added."""

import json
import re

from datspace_contract.cv.tools import GET_PROFILE
from datspace_contract.search.tools import SEARCH

# Their text is for people to read, and may be reworded.
_PROSE = {"message", "fix", "description", "instructions"}
# Lists that may gain members.
_GROWING = {"tools", "resources", "parts", "required", "enum", "parameters"}
_TRANSPORT_HEADERS = {"date", "content-length", "content-encoding", "transfer-encoding"}
# These follow the body's bytes, the page's assets or the clock.
_VARYING_HEADERS = {"etag", "content-security-policy", "retry-after", "x-datspace-receipt"}
_GROWING_HEADERS = {"access-control-allow-headers", "access-control-expose-headers"}
# In a reply to a write, these differ from one run to the next.
_FRESH = re.compile(
    r"(?i)(^|_)(id|at|ms|seq|salt|token|fingerprint|receipt|value|story|route|path|bytes)$"
    r"|hash$|Time$|/receipt$|^(replay|repair|confirm|self)"
)
# What the CV's page, its `sections` and posts changed on purpose: a pattern and its replacement.
_CV = [
    (r'("url\\?": ?\\?"http://[^/]+)/api/profile', r"\1/cv"),
    (r"`GET /api/profile`", "`GET /api/profile?sections=`"),
    (r"Returns the owner's CV: [^.]+\.", GET_PROFILE.description),
    (r'("get_profile": \{\n[^}]*"properties": \{)\},', r"\1"),
    (
        r"Returns the works, and the pages and CV, that match some words, best first\.",
        SEARCH.description,
    ),
    # `reply_to` takes more than its released pattern did.
    (r'(?m)^ {8}"(pattern": "\^\(\?:\[A-Za-z0-9_.*|format": "email",?)\n', ""),
    (r'(?m)^ {8}"description": "The address to answer\.",?\n', ""),
    (r"The address to answer\.", "The email address to answer, or Name <address>."),
    # The quota is the owner's to set.
    (r"a message, at most three in 24 hours,", "a message, within a daily quota,"),
    # A follow-up takes a key, and a sender can erase a message too.
    (r"\{name, reply_to, body\}", "{name, reply_to, body, key}"),
    ("the owner has since deleted the message", "the message has since been deleted"),
    # In llms-full.txt the CV is Markdown, like every other entry.
    (r"(?s)# CV\n\n```json.*?```\n", ""),
]

# What else was changed on purpose: a request, and a difference that it may show.
_MEANT = [
    (r"^\w+ /mcp/?$", r"^header vary: None became 'accept'$"),
    (r"^POST /mcp mcp-protocol-version=1999", r"^body.error.code: -32000 became -32022$"),
    # The same 405, as an error that says where /mcp is, and so without a page's headers.
    (r"^POST /$", r"^header [\w-]+: (None became .*|.* became None)$|^body: '' became .*/mcp"),
    # A local network sends nobody to the deployed one.
    (r"^GET /(api|ledger|mcp/nothing)$", r"^status: 308 became 404"),
    (r"openapi.json|tools/list", r"\.reply_to\.(format|pattern) is gone$"),
    (r"openapi.json|tools/list", r"\.contact\.properties\.email\.pattern: "),
    # Schemas of replies that say less, and so take every reply that they took.
    (r"tools/list", r"outputSchema.*\.(\$schema|additionalProperties|default|format) is gone$"),
    (r"tools/list", r"outputSchema.*\.(pattern|m..Length|(exclusiveM|m)..imum) is gone$"),
    (r"tools/list", r"outputSchema.*\.(status|kind|facets\.items)\.type is gone$"),
    # A work and the CV leave out what the owner did not write.
    (
        r"openapi.json",
        r"^body\.paths\./api/(profile|work/\{slug\})\.get\.responses\..*\.required\b",
    ),
    (r"tools/list", r"\.(story|basics|profiles|work|projects|skills|contact)(\.items)?\.required"),
    (r"tools/list", r"outputSchema\.required: 11 items became 10$"),
    # An event is given as it is stored, so that a damaged one does not break its schema.
    (
        r"openapi.json|tools/list",
        r"\.properties\.(seq|at|prevHash|hash)\.(\w+imum|\w+Length|format) is gone$",
    ),
    # Search describes itself anew, chooses other passages, and ranks a lone filler word otherwise.
    (r"", r"Returns the works, and the pages and CV, that match"),
    (r"search", r"\.snippet: "),
    (r"search\?q=a&", r"^body\.pages\.(title|url): "),
]


def surprises(ask, old, new):
    """The differences between two replies to a request, less those that are meant."""
    meant = [line for request, line in _MEANT if re.search(request, str(ask))]
    found = differences(old, new, ask.is_fresh)
    return [line for line in found if not any(re.search(pattern, line) for pattern in meant)]


def differences(old, new, is_fresh=False):
    """Between two httpx responses, a line for each."""
    if old.status_code != new.status_code:
        return [f"status: {old.status_code} became {new.status_code}: {new.text[:200]}"]
    return [*_in_headers(old.headers, new.headers), *changes(_body(old, _CV), _body(new), is_fresh)]


def _in_headers(old, new):
    for name in sorted({*old, *new} - _TRANSPORT_HEADERS):
        if name not in old or name not in new:
            is_kept = False
        elif name in _GROWING_HEADERS:
            is_kept = set(old.get_list(name, True)) <= set(new.get_list(name, True))
        else:
            is_kept = name in _VARYING_HEADERS or old[name] == new[name]
        if not is_kept:
            yield f"header {name}: {old.get(name)!r} became {new.get(name)!r}"


def _body(reply, rewordings=()):
    type, text = reply.headers.get("content-type", ""), reply.text
    for pattern, instead in rewordings:
        text = re.sub(pattern, instead, text)
    if "html" in type:
        return re.findall("<title>(.*?)</title>", text)[:1]
    if "event-stream" in type:
        return [line.removeprefix("data: ") for line in text.splitlines()]
    return text


def _parsed(value):
    """JSON also travels inside strings, as an MCP tool's text does."""
    if isinstance(value, str) and value.startswith(("{", "[")):
        try:
            return json.loads(value)
        except ValueError:
            return value
    return value


def _name(item):
    return item.get("name") if isinstance(item, dict) else None


def changes(old, new, is_fresh=False, path=("body",)):
    """Between two JSON values or texts."""
    old, new, key, where = _parsed(old), _parsed(new), path[-1], ".".join(path)
    if type(old) is not type(new):
        yield f"{where}: {old!r:.200} became {new!r:.200}"
    elif isinstance(old, dict):
        for name in old:
            if name in new:
                yield from changes(old[name], new[name], is_fresh, (*path, name))
            else:
                yield f"{where}.{name} is gone"
    elif isinstance(old, list):
        if key in _GROWING and len(new) > len(old):
            for item in old:
                named = [other for other in new if _name(other) == _name(item)] or new
                tries = [list(changes(item, other, is_fresh, path)) for other in named]
                yield from min(tries, key=len)
        elif len(old) != len(new):
            yield f"{where}: {len(old)} items became {len(new)}"
        else:
            for item, other in zip(old, new, strict=True):
                yield from changes(item, other, is_fresh, path)
    elif key in _PROSE or (is_fresh and _FRESH.search(key)):
        if isinstance(old, str) and old and not new:
            yield f"{where} is empty"
    elif isinstance(old, str) and "\n" in old:
        rest = iter(new.splitlines())
        for line in old.splitlines():
            if line not in rest:
                yield f"{where}: this line is gone or out of order: {line!r:.200}"
                break
    elif old != new:
        yield f"{where}: {old!r:.200} became {new!r:.200}"

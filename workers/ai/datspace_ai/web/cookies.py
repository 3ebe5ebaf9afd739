"""Cookies that no script reads, no other host sets, and no other site's request carries."""

from urllib.parse import quote, unquote

from datspace_ai.web.http import Request

SESSION_COOKIE = "__Host-session"
NOTICE_COOKIE = "__Host-notice"
HELD_COOKIE = "__Host-held"


def cookie(request: Request, name: str) -> str:
    # Not http.cookies, which gives up at the first odd cookie of another program on localhost.
    for pair in request.headers.get("cookie", "").split(";"):
        found, _, value = pair.strip().partition("=")
        if found == name:
            return unquote(value)
    return ""


def setting(name: str, value: str, seconds: int) -> dict[str, str]:
    """The header that sets a cookie."""
    attributes = f"Max-Age={seconds}; Path=/; Secure; HttpOnly; SameSite=Strict"
    return {"set-cookie": f"{name}={quote(value, safe='')}; {attributes}"}


def clearing(name: str) -> dict[str, str]:
    return setting(name, "", 0)

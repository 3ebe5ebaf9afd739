"""One call to Cloudflare's API, and what its refusals mean."""

import os
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from httpx import HTTPError, request

from datspace_cli.client.connection import TIMEOUT_SECONDS, is_loopback
from datspace_cli.failure import Failure
from datspace_cli.terminal import one_line

DASHBOARD = "https://dash.cloudflare.com"
_API = "https://api.cloudflare.com/client/v4"
# For a token that is malformed, Cloudflare answers 400 with one of these.
_BAD_TOKEN = (6003, 6111, 9106)


@dataclass(frozen=True)
class Answer:
    path: str
    status: int
    text: str
    # Cloudflare's own number for the first error.
    code: int | None = None
    result: Any = None

    @property
    def is_success(self) -> bool:
        return 200 <= self.status < 300

    @property
    def is_denied(self) -> bool:
        return self.status in (401, 403) or self.code in _BAD_TOKEN

    def unusable(self) -> Failure:
        said = f"HTTP {self.status} {one_line(self.text[:300])}"
        return Failure(f"Cloudflare's API gave no usable answer for {self.path}: {said}")


def call(method: str, path: str, headers: dict[str, str], body: Any = None) -> Answer:
    api = os.environ.get("CLOUDFLARE_API_BASE_URL") or _API
    try:
        reply = request(
            method,
            f"{api}/{path}",
            json=body,
            headers=headers,
            timeout=TIMEOUT_SECONDS,
            trust_env=not is_loopback(api),
        )
    except (HTTPError, UnicodeError) as error:
        # By its type, as its text can quote the token.
        raise Failure(f"Cloudflare's API cannot be reached: {type(error).__name__}.") from None
    code = result = None
    with suppress(ValueError, LookupError, TypeError):
        if reply.is_success:
            result = reply.json()["result"]
        else:
            code = reply.json()["errors"][0]["code"]
    return Answer(path, reply.status_code, reply.text, code, result)

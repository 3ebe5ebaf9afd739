"""What a browser posts, and the refusal of what another origin's page made it send.

Each form that the Worker draws gets hidden fields of ours, whose names start with `_`.
"""

import re
import secrets
from dataclasses import dataclass, field
from html import escape
from typing import Any, TypeVar
from urllib.parse import parse_qs, urlencode

from datspace_ai.web.http import Request, parse_json
from datspace_contract.core.errors import Problem
from datspace_contract.core.model import Model
from datspace_contract.core.schema import schema_of
from datspace_contract.core.validation import validated
from datspace_contract.hosting.labels import N_
from datspace_contract.owner.console import CONSOLE_PATH
from datspace_contract.registry.usage import from_text

M = TypeVar("M", bound=Model)

# Above JSON's limit: percent-encoding triples a text, and one that is too long is shown again.
MAX_FORM_BYTES = 256 * 1024
MAX_FORM_FIELDS = 500
_FORM_TYPE = "application/x-www-form-urlencoded"
# Tells one showing of a form from another.
ONCE = "_once"
# The address of the page that it was on.
SCREEN = "_screen"
# On the sign-in form: all the fields of a form that was sent after its session had ended.
KEPT = "_kept"
_POSTED_FORM = re.compile(r'<form [^>]*method="post"[^>]*>')
# A path of this host: a browser would read `//host` and `/\host` as another one.
_OWN_PATH = re.compile(r"/(?![/\\])[!-~]*")


@dataclass(frozen=True)
class Form:
    """A posted form. An empty one stands for a form that nobody has filled in yet."""

    fields: dict[str, list[str]] = field(default_factory=dict)

    def text(self, name: str, default: str = "") -> str:
        return self.fields.get(name, [default])[0]

    def all(self, name: str) -> list[str]:
        """Every value of a name, as of a group of checkboxes."""
        return self.fields.get(name, [])

    def read(self, model: type[M], subject: str = "this form") -> M:
        """Raises a Problem. A blank field is absent, and one that `model` lacks is passed over.

        A browser leaves out a checkbox that is not ticked, so that is False, or not in its list.
        """
        given: dict[str, Any] = {}
        for name, schema in schema_of(model)["properties"].items():
            text = self.text(name)
            if schema.get("type") == "array":
                given[name] = self.all(name)
            elif schema.get("type") == "boolean":
                given[name] = text not in ("", "false")
            elif schema.get("type") == "object":
                given[name] = _json_in(name, text)
            elif text.strip():
                given[name] = from_text(schema, text)
        return validated(model, given, subject)


def _json_in(name: str, text: str) -> Any:
    try:
        return parse_json(text.encode())
    except Problem as problem:
        message = problem.message.replace("The body", f"The field {name}")
        fix = 'Write it as {"slug": "…"}, with straight quotes.'
        raise Problem("invalid_input", message, fix) from None


def marked(html: str, screen: str) -> str:
    """Gives each form our hidden fields. A user's text is escaped, so it holds no form."""
    if f'name="{ONCE}"' in html:  # It offers to send the same form again.
        return html
    marks = {ONCE: secrets.token_hex(16), SCREEN: screen}
    hidden = (f'<input type="hidden" name="{n}" value="{escape(v)}">' for n, v in marks.items())
    fields = "".join(hidden)
    return _POSTED_FORM.sub(lambda form: form[0] + fields, html)


def own_path(path: str) -> str:
    """The path, or the console's if it would lead to another host."""
    return path if _OWN_PATH.fullmatch(path) else CONSOLE_PATH


async def read_form(request: Request) -> Form:
    """What was filled in. Raises a Problem if the body is no form."""
    if request.form is None:
        request.keep_body(body := await request.body(MAX_FORM_BYTES))
        if body and not _has_form(request):
            fix = f"Send it as {_FORM_TYPE}."
            raise Problem("invalid_input", "The body is not a form.", fix, status=415)
        request.form = _fields_in(body)
    return Form({name: each for name, each in request.form.items() if not name.startswith("_")})


async def posted(request: Request) -> Form:
    """The same with our own fields, or an empty one if no form of this origin's was posted."""
    if request.method != "POST" or not _has_form(request) or is_cross_origin(request):
        return Form()
    await read_form(request)
    return Form(request.form or {})


async def to_keep(request: Request) -> str:
    """The value of KEPT for a form that found its session ended."""
    form = await posted(request)
    return form.text(KEPT) or urlencode(form.fields, doseq=True)


async def bring_back(request: Request) -> bool:
    """Makes the form that signing in has kept the request's own, if there is one."""
    if kept := (await posted(request)).text(KEPT):
        request.form = _fields_in(kept.encode())
    return bool(kept)


def _has_form(request: Request) -> bool:
    return request.headers.get("content-type", "").lower().startswith(_FORM_TYPE)


def _fields_in(body: bytes) -> dict[str, list[str]]:
    try:
        fields = parse_qs(body.decode(), True, errors="strict", max_num_fields=MAX_FORM_FIELDS)
    except ValueError:
        fix = f"Send UTF-8, in at most {MAX_FORM_FIELDS} fields."
        raise Problem("invalid_input", "The form cannot be read.", fix) from None
    # A browser sends each line break as two characters, though `maxlength` counted it as one.
    return {name: [v.replace("\r\n", "\n") for v in each] for name, each in fields.items()}


def is_cross_origin(request: Request) -> bool:
    """Whether a page of another origin caused this request. No page can forge either header.

    A WebSocket's handshake and an old browser send only Origin. With neither, it is no page's.
    """
    if site := request.headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    return request.headers.get("origin", request.origin) != request.origin


def refuse_cross_origin(request: Request) -> None:
    if is_cross_origin(request):
        message, fix = (
            N_("This form was sent from another site."),
            N_("Open it here, and send it again."),
        )
        raise Problem("invalid_input", message, fix, status=403)

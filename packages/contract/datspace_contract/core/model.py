"""The base model and the field types that content and tools share."""

import re
from typing import Annotated, Any
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    model_validator,
)

from datspace_contract.core.mailbox import MAX_ADDRESS_LENGTH, read_mailbox

SLUG_PATTERN = r"^[a-z0-9]+(?:-[a-z0-9]+)*$"
# The owner's own address: only what can stand unescaped in a mailto: link and in Markdown.
EMAIL_PATTERN = (
    r"^(?:[A-Za-z0-9_'&=+\-]+\.)*[A-Za-z0-9_'&=+\-]*[A-Za-z0-9_&=+-]"
    r"@(?:[A-Za-z0-9][A-Za-z0-9\-]*\.)+(?:[A-Za-z]{2,}|xn--[a-z0-9-]+)$"
)
DOMAIN_PATTERN = r"^(?:[a-z0-9](?:[a-z0-9-]*[a-z0-9])?\.)+[a-z][a-z0-9-]*[a-z0-9]$"
MAX_SAFE_INTEGER = 2**53 - 1

# What JavaScript's trim() takes. Python's strip() differs on U+FEFF, U+001C to U+001F and U+0085.
_WHITESPACE = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(
    map(chr, range(0x2000, 0x200B))
)
# Characters that end a line, drive a terminal or reorder the text around them.
CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_DECIMAL = re.compile(r"-?[0-9]{1,20}(\.0+)?")


def is_built_in(model: type) -> bool:
    return model.__module__.startswith("datspace_")


class Model(BaseModel):
    """Refuses unknown keys and reads `null` for a known key as absent."""

    # A validator is built on first use, as Cloudflare times the Worker's import.
    model_config = ConfigDict(
        extra="forbid", frozen=True, serialize_by_alias=True, allow_inf_nan=False, defer_build=True
    )

    @classmethod
    def __pydantic_init_subclass__(cls, **options: Any) -> None:
        # An owner's is built at once, so that a mistake in it is reported at its own line.
        if not is_built_in(cls):
            cls.model_rebuild(raise_errors=False)

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, data: Any) -> Any:
        if not isinstance(data, dict) or None not in data.values():
            return data
        known = {field.alias or name for name, field in cls.model_fields.items()}
        return {key: value for key, value in data.items() if value is not None or key not in known}

    def plain(self) -> dict[str, Any]:
        """The wire form: JSON values, with absent fields left out."""
        return self.model_dump(mode="json", exclude_none=True)


class Nothing(Model):
    """The input of a tool that takes none."""


def _trim(value: Any) -> Any:
    return value.strip(_WHITESPACE) if isinstance(value, str) else value


def _whole(value: Any) -> Any:
    if isinstance(value, str) and _DECIMAL.fullmatch(value):
        return int(value.partition(".")[0])
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _one_line(value: str) -> str:
    if found := CONTROLS.search(value):
        raise ValueError(f"must not hold the control character U+{ord(found[0]):04X}")
    return value


def _bare_address(value: Any) -> Any:
    """What is no address is left for the pattern to refuse."""
    try:
        return read_mailbox(value).address if isinstance(value, str) else value
    except ValueError:
        return value


def _deliverable(address: str) -> str:
    if len(address) > MAX_ADDRESS_LENGTH:
        raise ValueError(f"must be at most {MAX_ADDRESS_LENGTH} characters")
    return address


def _web_address(url: str) -> str:
    parts = urlsplit(url)
    complete = parts.path if parts.scheme == "mailto" else parts.netloc
    if parts.scheme not in ("http", "https", "mailto") or not complete or re.search(r"\s", url):
        raise ValueError("must be a whole address with no spaces, such as https://example.com")
    return url


Trimmed = BeforeValidator(_trim)
Whole = BeforeValidator(_whole)
OneLine = AfterValidator(_one_line)

Text = Annotated[str, Field(min_length=1), Trimmed]
Slug = Annotated[str, Field(pattern=SLUG_PATTERN)]
Domain = Annotated[str, Field(pattern=DOMAIN_PATTERN)]
Url = Annotated[str, Field(json_schema_extra={"format": "uri"}), AfterValidator(_web_address)]
Email = Annotated[
    str,
    Field(pattern=EMAIL_PATTERN, json_schema_extra={"format": "email"}),
    BeforeValidator(_bare_address),
    AfterValidator(_deliverable),
]
Timestamp = Annotated[str, Field(json_schema_extra={"format": "date-time"})]

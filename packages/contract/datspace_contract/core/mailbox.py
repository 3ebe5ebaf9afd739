"""One email address, from the forms in which people type and paste it.

The address that comes out has an ASCII domain, and nothing that could end a header or begin a
second recipient. Reading it again changes nothing.

The standard library does not do this job: `email.utils.parseaddr` splits `Doe, Jane <j@x.org>` in
two, and its `idna` codec is IDNA 2003, which turns straße.example into another owner's domain.
"""

import re
import unicodedata
from dataclasses import dataclass
from urllib.parse import unquote

MAX_ADDRESS_LENGTH = 254

# RFC 5322, 3.2.3, and beyond ASCII as RFC 6532 has it.
_ATEXT = r"A-Za-z0-9!#$%&'*+/=?^_`{|}~\-\u00a1-\U0010ffff"
_DOT_ATOM = re.compile(rf"[{_ATEXT}]+(?:\.[{_ATEXT}]+)*")
# Less than the RFC allows in quotes: a careless mailer would split an address at a comma or an @.
_QUOTED = re.compile(rf'"([{_ATEXT}. ]+)"')
# RFC 2047. A mail program may decode one into anything.
_ENCODED_WORD = re.compile(r"=\?.*\?=")
_DOMAIN = re.compile(
    r"(?:[a-z0-9][a-z0-9-]*\.)+(?:[a-z]{2,}|xn--[a-z0-9-]+)", re.IGNORECASE | re.ASCII
)
_NAME_FIRST = re.compile(r"(?P<name>[^<>]*)<(?P<address>[^<>]*)>")
_NAME_LAST = re.compile(r"(?P<address>[^()]*)\((?P<name>[^()]*)\)")
# Marks of direction and width, which come along unseen from an address book.
_UNSEEN = re.compile("[\u200b\u200e\u200f\u202a\u202c\u202d\u2060\ufeff]")

_NOT_ONE = "must be one email address, such as name@example.com"


@dataclass(frozen=True)
class Mailbox:
    address: str
    name: str | None


def read_mailbox(text: str) -> Mailbox:
    """Raises ValueError, with a reason that starts with "must"."""
    text = _UNSEEN.sub("", text).strip().rstrip(",;").rstrip()
    if any(unicodedata.category(character) in ("Cc", "Zl", "Zp") for character in text):
        raise ValueError(f"{_NOT_ONE}, on one line")
    found = _NAME_FIRST.fullmatch(text) or _NAME_LAST.fullmatch(text)
    if not found:
        return Mailbox(_address(text), None)
    address, name = _address(found["address"].strip()), _unquoted(found["name"].strip())
    if "@" not in name:
        return Mailbox(address, name or None)
    # Mail programs write an address as its own name. Any other is a second recipient.
    if _address(name).lower() != address.lower():
        raise ValueError(_NOT_ONE)
    return Mailbox(address, None)


def sender_of(address: str) -> str:
    """What the forms of one mailbox share: no capitals, no quotes and no `+tag`."""
    local, _, domain = address.lower().rpartition("@")
    name = local.strip('"')
    return f"{name.partition('+')[0] or name}@{domain}"


def banned_as(name: str) -> set[str]:
    """The bans that stop an address or a domain: its own, its mailbox's and its domains'."""
    labels = name.lower().rpartition("@")[2].split(".")
    return {name.lower(), sender_of(name), *(".".join(labels[at:]) for at in range(len(labels)))}


def ascii_domain(text: str) -> str:
    """The domain as DNS has it. Raises ValueError."""
    if not text.isascii():
        import idna  # Its tables are large, and few addresses need them.

        try:
            text = idna.encode(text, uts46=True).decode()
        except UnicodeError:
            raise ValueError(f"{_NOT_ONE}, with a domain that DNS allows") from None
    domain = text.removesuffix(".")
    if not _DOMAIN.fullmatch(domain):
        raise ValueError(_NOT_ONE)
    return domain


def _address(text: str) -> str:
    if text.lower().startswith("mailto:"):
        text = unquote(text[len("mailto:") :].partition("?")[0]).strip()
    local, _, domain = text.replace("\uff20", "@").rpartition("@")
    address = f"{_local_part(local)}@{ascii_domain(domain)}"
    if len(address) > MAX_ADDRESS_LENGTH:
        raise ValueError(f"must be an address of at most {MAX_ADDRESS_LENGTH} characters")
    return address


def _local_part(text: str) -> str:
    text = unicodedata.normalize("NFC", text)
    is_writing = all(c.isascii() or unicodedata.category(c)[0] in "LMN" for c in text)
    if not is_writing or _ENCODED_WORD.search(text):
        raise ValueError(_NOT_ONE)
    if quoted := _QUOTED.fullmatch(text):
        return quoted[1] if _DOT_ATOM.fullmatch(quoted[1]) else text
    if not _DOT_ATOM.fullmatch(text):
        raise ValueError(_NOT_ONE)
    return text


def _unquoted(name: str) -> str:
    if len(name) > 1 and name[0] == name[-1] and name[0] in "\"'":
        return re.sub(r"\\(.)", r"\1", name[1:-1]).strip()
    return name

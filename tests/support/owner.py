"""What would give the default network's owner away, read from `content/` as it is today."""

import re
import tempfile
from functools import cache
from pathlib import Path

from datspace_cli.project.starter import write_starter
from datspace_contract.content.site import BANDS
from datspace_site.loading.content import load
from support import example
from support.network import ROOT

# A slug of one word may be any word, even the product's name, so it counts only as a slug.
_BEFORE_A_SLUG = r"""(?:/s/|/work/|stations/|slug["']?\s*[:=]+\s*["']?|"show", ")"""


def _marks(content):
    profile, site = content.bundle.profile, content.bundle.site
    names = {profile.basics.name, profile.contact.email, *site.domains.values()}
    names |= {account.url.partition("://")[2] for account in profile.basics.profiles}
    marks = {re.escape(name) for name in names if name}
    for work in content.works:
        marks.add(work.slug if "-" in work.slug else _BEFORE_A_SLUG + work.slug)
    return marks


@cache
def _owners_marks():
    """Less those of the two made-up networks, which an owner may have started from."""
    with tempfile.TemporaryDirectory() as folder:
        write_starter(Path(folder), "example", "example.com", list(BANDS))
        made_up = _marks(load(Path(folder))) | _marks(example.CONTENT)
    return _marks(load(ROOT)) - made_up


def mentions(text, content=None):
    """The owner's name, addresses and works in `text`; those of `content` if it is given."""
    marks = _marks(content) if content else _owners_marks()
    if not marks:
        return []
    return re.findall(rf"(?:{'|'.join(sorted(marks))})(?![\w-])", text, re.IGNORECASE)

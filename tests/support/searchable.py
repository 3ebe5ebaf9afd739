"""A catalog of made-up entries, for tests of search and of skills."""

import sqlite3

from datspace_contract.content.catalog import Catalog
from datspace_contract.content.entry import Entry
from datspace_contract.cv.profile import Profile
from datspace_site.cv.dates import dates_in
from datspace_site.loading.catalog import write_catalog
from support import example

KINDS = example.CONTENT.registry.kinds
_PLACE = {"domain": ".io", "facets": []}


def entry(id, text="", *, title="Untitled", summary="", **given):
    """`id` is `kind:slug`, or a work's slug alone."""
    kind, _, slug = id.rpartition(":")
    kind = KINDS[kind or "work"]
    place = {"id": kind.id_of(slug), "kind": kind.name, "slug": slug, "path": kind.path_of(slug)}
    words = {"title": title, "summary": summary, "markdown": text, "body": text, "text": text}
    return Entry(**place, **words, hash="", fields=_PLACE, **given)


def catalog_of(*entries, aliases=None, own_skills=None, **sections):
    """`sections` are those of the CV, which is otherwise empty."""
    basics = {"name": "Robin", "label": "", "summary": ""}
    profile = Profile(basics=basics, contact={"email": ""}, **sections)
    bundle = example.BUNDLE.model_copy(
        update={
            "site": example.BUNDLE.site.model_copy(update={"aliases": aliases or {}}),
            "profile": profile,
            "cv_dates": dates_in(profile),
        }
    )
    db = sqlite3.connect(":memory:")
    write_catalog(db, entries, bundle, KINDS, own_skills or {})
    return Catalog(bundle, KINDS, lambda: db)

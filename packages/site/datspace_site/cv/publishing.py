"""Publishes /cv.pdf, unless the owner has a file or a redirect of their own at that address."""

import sys
from contextlib import AbstractContextManager, nullcontext
from urllib.parse import urlsplit

from datspace_contract.cv.profile import CV, PDF_PATH
from datspace_contract.hosting.redirects import Redirects, page_key
from datspace_site.addresses.moved import arrives
from datspace_site.addresses.rules import read_rules
from datspace_site.addresses.served import Served
from datspace_site.cv.fonts import Install
from datspace_site.cv.outline import outline
from datspace_site.cv.pdf import KeptPdf, sheet_of
from datspace_site.cv.profile import profile_file
from datspace_site.loading.reading import Reader
from datspace_site.pages.builder import SiteBuilder
from datspace_site.pages.masthead import has_cv
from datspace_site.parallel import Background


class PublicPdf:
    def __init__(self, builder: SiteBuilder, install: Install | None) -> None:
        profile, self._builder = builder.bundle.profile, builder
        # The work comes first in a file that is sent with an application.
        parts = sorted(outline(profile, builder.labels), key=lambda p: p.name == "availability")
        sheet = sheet_of(profile, parts, builder.site, builder.labels)
        self._kept = KeptPdf(sheet, builder.root, install)

    def being_set(self) -> AbstractContextManager[None]:
        """Sets it on another core while the block runs."""
        is_owners = (self._builder.root / "content" / "static" / PDF_PATH[1:]).is_file()
        # Once Typst has run here, a forked process would wait for threads that it has not got.
        if is_owners or self._kept.is_ready or "typst" in sys.modules:
            return nullcontext()
        return Background(self._kept.get)

    def publish(self, served: Served, reader: Reader) -> None:
        """After the owner's files, and before their redirects, which may lead to it."""
        if not served.has_room_for(PDF_PATH) or self._has_moved(served):
            return
        pdf = self._kept.get()
        licences = {f"/licences/{name}.txt": text for name, text in pdf.licences.items()}
        for name, data in (licences | {PDF_PATH: pdf.data}).items():
            self._builder.files.setdefault(name, data)
            served.add(name)
        if pdf.warning:
            reader.warn(profile_file(reader.root), pdf.warning)

    def _has_moved(self, served: Served) -> bool:
        # The faults of the rules are told when they are written.
        stated = read_rules(
            self._builder.site, self._builder.content.items, Reader(self._builder.root)
        )
        redirects = Redirects(each.rule for each in stated)
        rule = redirects.find(PDF_PATH)
        if rule is None or (rule.is_pattern and not rule.target.endswith(".pdf")):
            return False  # One such as `/* /` was not written for this address.
        if page_key(urlsplit(rule.target).path) == CV.path and has_cv(self._builder.content):
            # That page's button would lead back to it.
            return urlsplit(rule.target).netloc not in ("", *self._builder.site.domains.values())
        return arrives(PDF_PATH, redirects, served)

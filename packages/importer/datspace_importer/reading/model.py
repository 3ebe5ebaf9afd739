"""What a generator's module finds. Addresses are paths from the site's base, not yet quoted."""

import datetime
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote, urlsplit

from datspace_contract.content.dates import start_of
from datspace_importer.reading.body import Body
from datspace_importer.reading.lists import Kind
from datspace_importer.reading.source import Source


@dataclass(eq=False)
class Document:
    file: str
    front: dict[str, Any]
    body: Body
    kind: Kind = "page"
    # What its slug is made from, and the folder that tells it from another of that name.
    name: str = ""
    section: str = ""
    # Where it was published, if anywhere, and the other addresses that led there.
    address: str = ""
    aliases: list[str] = field(default_factory=list)
    date: str | None = None
    is_draft: bool = False
    # The key that kept it out of the old site's lists.
    unlisted_by: str = ""
    tags: list[str] = field(default_factory=list)
    # The id that subscribers know it by.
    feed_id: str = ""
    # The files that were published beside it, each with its path from there.
    beside: dict[str, str] = field(default_factory=dict)
    # Files that are served, by address, only if it is published.
    static: dict[str, str] = field(default_factory=dict)
    # Translations share an identity, and all but the site's own language name theirs.
    identity: str = ""
    language: str = ""
    # For a text that was never on a site: turns the address of a link, or of a picture, into a
    # whole one or a file's. Raises Dead.
    relink: Callable[[str, bool], str] | None = None
    # Its text is what readers were given, as in a feed, and has no generator's markup.
    is_rendered: bool = False
    # Its text before its links were rewritten, which depends on nothing in the project.
    original_text: str = ""

    @property
    def moment(self) -> datetime.datetime:
        return start_of(self.date)

    @property
    def is_public(self) -> bool:
        return not self.is_draft and self.moment <= datetime.datetime.now(datetime.UTC)

    def hold(self, why: str) -> None:
        """Makes it a draft, and reports that unless it was one."""
        if not self.is_draft:
            self.body.source.hold(self.file, f"became a draft: {why}")
        self.is_draft = True


@dataclass(frozen=True)
class Redirect:
    source: str
    target: str
    status: str = "301"
    # The file and line that asked for it, if one did.
    file: str = ""
    line: int = 0


@dataclass
class OldSite:
    generator: str
    # The whole address of its home page.
    url: str = ""
    name: str = ""
    description: str = ""
    language: str = ""
    author: str = ""
    email: str = ""
    # As JSON Resume has them.
    jobs: list[dict[str, str]] = field(default_factory=list)
    # A whole CV, as JSON Resume, from a source that is one.
    resume: dict[str, Any] | None = None
    # What its settings and data give for these parts of the CV.
    basics: dict[str, Any] = field(default_factory=dict)
    availability: dict[str, Any] = field(default_factory=dict)
    menu: list[tuple[str, str]] = field(default_factory=list)
    # The settings in which to look for colours and for the owner's accounts.
    params: dict[str, Any] = field(default_factory=dict)
    documents: list[Document] = field(default_factory=list)
    # Each file that was served as it is, by address.
    static: dict[str, str] = field(default_factory=dict)
    # The pages that the generator made up, such as lists and feeds, each with our nearest.
    lists: dict[str, str] = field(default_factory=dict)
    redirects: list[Redirect] = field(default_factory=list)
    # Folders in which a picture's path may start.
    asset_folders: list[str] = field(default_factory=list)
    # Folders that the generator writes. The first holds the built site.
    output_folders: list[str] = field(default_factory=list)
    # Whether it holds something that an earlier import brought in, and so is not empty.
    is_known: bool = False

    @property
    def built_folder(self) -> str:
        return next(iter(self.output_folders), "_site")

    def is_output(self, file: str) -> bool:
        return file.partition("/")[0] in self.output_folders

    def host_files(self, name: str, source: Source) -> list[str]:
        """The copies of a file for the host, such as `_redirects`: served, or at the top."""
        return sorted({self.static.get(f"/{name}", ""), name} & source.files.keys())

    @property
    def base(self) -> str:
        """`/blog` for a site that lived below that path, and otherwise empty."""
        return unquote(urlsplit(self.url).path).rstrip("/")

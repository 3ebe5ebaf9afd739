"""What a feed and an export both hold."""

from collections import Counter
from dataclasses import dataclass, field

from datspace_importer.reading.lists import Kind


@dataclass(eq=False)
class Post:
    title: str
    html: str
    link: str
    feed_id: str
    kind: Kind = "post"
    name: str = ""
    summary: str = ""
    date: str = ""
    updated: str = ""
    tags: list[str] = field(default_factory=list)
    cover: str = ""
    cover_alt: str = ""
    # Other whole addresses that led to it.
    other_links: list[str] = field(default_factory=list)
    is_draft: bool = False
    is_unlisted: bool = False
    # Why it, or a part of it, may not have been for everyone.
    doubts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # What only the owner can settle.
    question: str = ""


@dataclass
class Blog:
    generator: str
    link: str
    title: str
    description: str
    language: str
    posts: list[Post] = field(default_factory=list)
    authors: set[str] = field(default_factory=set)
    # The paths of its lists and feeds from its home page, each with our nearest.
    lists: dict[str, str] = field(default_factory=dict)
    # How many of each other thing it held, such as comments.
    left_out: Counter[str] = field(default_factory=Counter)
    notes: list[str] = field(default_factory=list)

"""A model's drafts as files: aside for reading, or in `content/` once the owner accepts one."""

import difflib
import json
import re
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

from datspace_cli.failure import Failure
from datspace_cli.project.project import Project
from datspace_cli.terminal import one_line, safe
from datspace_contract.content.page import PAGE
from datspace_contract.reviews.models import SCORES

if TYPE_CHECKING:
    from datspace_site.loading.content import Content

Review = dict[str, Any]


@dataclass(frozen=True)
class Accepted:
    file: Path
    diff: str
    # Where the file is kept as it was, if there was one.
    copy: Path | None
    warnings: list[str]


def verdict(review: Review) -> str:
    scores = ", ".join(
        f"{label} {review[name]:g}" for name, label in SCORES.items() if name in review
    )
    return f"{'passes' if review['passed'] else 'fails'} ({scores})"


def save_aside(review: Review, folder: Path) -> Path:
    draft = review["draft"]
    path = folder / f"{_file_name(draft['slug'], review['id'])}.md"
    # No front matter, so the build refuses a draft that is moved into content/ unread.
    mark = f"> Drafted by a model, {review['model']}. No person has checked it."
    mark += f" The same model's review: it {verdict(review)}."
    folder.mkdir(parents=True, exist_ok=True)
    text = f"{one_line(mark)}\n\n# {one_line(draft['title'])}\n\n{safe(draft['markdown'])}\n"
    if not path.exists():
        path.write_text(text, "utf-8")
    return path


def accept(review: Review, project: Project, *, force: bool) -> Accepted:
    """Leaves `content/` as it was, unless it loads with the draft in it."""
    from datspace_site.loading.content import load
    from datspace_site.loading.reading import ContentError

    if "draft" not in review:
        raise Failure(f"{review['id']} holds scores and no draft. datspace reviews lists drafts.")
    try:
        content = load(project.root, drafts=True)
    except ContentError as error:
        raise Failure(f"Mend the content first. {error}") from None
    if review["of"] == "page":
        file, new = _new_page(review["draft"], project, content)
    else:
        file, new = _revised(review, project, content, force=force)
    old, copy = None, None
    if file.exists():
        old = file.read_bytes()
        folder = project.private / "replaced"
        folder.mkdir(exist_ok=True)
        # Named by its bytes, so that no copy is written over another.
        copy = folder / f"{_file_name(review['slug'], sha256(old).hexdigest()[:12])}.md"
        copy.write_bytes(old)
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(new.encode())
    try:
        warnings = load(project.root, drafts=True).warnings
    except ContentError as error:
        if old is None:
            file.unlink()
        else:
            file.write_bytes(old)
        raise Failure(f"The draft would break the build, so it is not written. {error}") from None
    name = file.relative_to(project.root).as_posix()
    lines = (old or b"").decode().splitlines(), new.splitlines()
    diff = "\n".join(difflib.unified_diff(*lines, name, name, lineterm=""))
    return Accepted(file, diff, copy, [each for each in warnings if each not in content.warnings])


def _new_page(draft: Review, project: Project, content: "Content") -> tuple[Path, str]:
    slug = _file_name(draft["slug"])
    file = project.root / "content" / PAGE.folder / f"{slug}.md"
    if file.exists() or any(item.entry.id == PAGE.id_of(slug) for item in content.items):
        raise Failure(f"There is already a page {slug}. Rename it, to accept this one too.")
    title = json.dumps(one_line(draft["title"]), ensure_ascii=False)
    return file, f"---\ntitle: {title}\n---\n\n{safe(draft['markdown'])}\n"


def _revised(
    review: Review, project: Project, content: "Content", *, force: bool
) -> tuple[Path, str]:
    """The front matter stays byte for byte, and the file keeps its line ends."""
    from datspace_site.loading.reading import parse_markdown
    from datspace_site.markdown import Renderer

    item = next((item for item in content.items if item.entry.id == review["entry"]), None)
    if item is None:
        raise Failure(f"This project has no entry {one_line(review['entry'])}.")
    if item.entry.hash != review["hash"] and not force:
        name = item.source.relative_to(project.root)
        raise Failure(f"{name} has changed since this review. --force replaces its text anyway.")
    stored = item.source.read_bytes().decode()
    mark = "\ufeff" if stored.startswith("\ufeff") else ""
    text = stored.removeprefix(mark).replace("\r\n", "\n")
    body = parse_markdown(text).body
    front = text.rstrip().removesuffix(body).rstrip()
    places = {each.source: each.entry.path for each in content.items}
    renderer = Renderer(project.root, content.bundle.site, places)
    draft = renderer.as_written(
        safe(review["draft"]["markdown"]), body, item.source, item.entry.path
    )
    new = f"{mark}{front}\n\n{draft}\n"
    return item.source, new.replace("\n", "\r\n") if "\r\n" in stored else new


def _file_name(*parts: str) -> str:
    return re.sub("[^a-z0-9_-]", "-", "-".join(parts))

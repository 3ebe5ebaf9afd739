"""A model's drafts as files: aside for reading, or in `content/` once the owner accepts one."""

import difflib
import json
import re
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from datspace_cli.failure import Failure
from datspace_cli.project.project import Project
from datspace_cli.terminal import one_line, safe
from datspace_contract.content.page import PAGE
from datspace_contract.reviews.models import SCORES, Draft, Review

if TYPE_CHECKING:
    from datspace_site.loading.content import Content


@dataclass(frozen=True)
class Accepted:
    # From the project's root.
    file: str
    diff: str
    # What the owner should know before a deploy.
    notes: list[str]


def verdict(review: Review) -> str:
    given = review.plain()
    scores = ", ".join(
        f"{label} {given[name]:g}" for name, label in SCORES.items() if name in given
    )
    return f"{'passes' if review.passed else 'fails'} ({scores})"


def save_aside(review: Review, draft: Draft, folder: Path) -> Path:
    path = folder / f"{_file_name(draft.slug, review.id)}.md"
    # No front matter, so the build refuses a draft that is moved into content/ unread.
    mark = f"> Drafted by a model, {review.model}. No person has checked it."
    mark += f" The same model's review: it {verdict(review)}."
    folder.mkdir(parents=True, exist_ok=True)
    text = f"{one_line(mark)}\n\n# {one_line(draft.title)}\n\n{safe(draft.markdown)}\n"
    if not path.exists():
        path.write_text(text, "utf-8")
    return path


def accept(review: Review, project: Project, *, force: bool) -> Accepted:
    """Leaves `content/` as it was, unless it loads with the draft in it."""
    from datspace_site.loading.content import load
    from datspace_site.loading.reading import ContentError

    if not review.draft:
        raise Failure(f"{review.id} holds scores and no draft. datspace reviews lists drafts.")
    try:
        content = load(project.root, drafts=True)
    except ContentError as error:
        raise Failure(f"Mend the content first. {error}") from None
    if review.of == "page":
        file, new = _new_page(review.draft, project, content)
    else:
        file, new = _revised(review, review.draft, project, content, force=force)
    name, old = file.relative_to(project.root).as_posix(), None
    notes = [f"Wrote {name}. datspace build checks its links, and a deploy publishes it."]
    if file.exists():
        old = file.read_bytes()
        folder = project.private / "replaced"
        folder.mkdir(exist_ok=True)
        # Named by its bytes, so that no copy is written over another.
        copy = folder / f"{_file_name(review.slug, sha256(old).hexdigest()[:12])}.md"
        copy.write_bytes(old)
        notes.append(f"The file as it was: {copy.relative_to(project.root)}")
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
    notes += [each for each in warnings if each not in content.warnings]
    if missing := review.draft.markdown.count("TODO"):
        notes.append(f"Fill in each TODO first: the model left {missing}.")
    lines = (old or b"").decode().splitlines(), new.splitlines()
    diff = "\n".join(difflib.unified_diff(*lines, name, name, lineterm=""))
    return Accepted(name, diff, notes)


def _new_page(draft: Draft, project: Project, content: "Content") -> tuple[Path, str]:
    slug = _file_name(draft.slug)
    file = project.root / "content" / PAGE.folder / f"{slug}.md"
    if file.exists() or any(item.entry.id == PAGE.id_of(slug) for item in content.items):
        raise Failure(f"There is already a page {slug}. Rename it, to accept this one too.")
    title = json.dumps(one_line(draft.title), ensure_ascii=False)
    return file, f"---\ntitle: {title}\n---\n\n{safe(draft.markdown)}\n"


def _revised(
    review: Review, draft: Draft, project: Project, content: "Content", *, force: bool
) -> tuple[Path, str]:
    """The file keeps its front matter byte for byte, its private notes and its line ends."""
    from datspace_site.loading.reading import parse_markdown
    from datspace_site.markdown import Renderer

    item = next((item for item in content.items if item.entry.id == review.entry), None)
    if item is None:
        raise Failure(f"This project has no entry {one_line(review.entry)}.")
    if item.entry.hash != review.hash and not force:
        name = item.source.relative_to(project.root)
        raise Failure(f"{name} has changed since this review. --force replaces its text anyway.")
    stored = item.source.read_bytes().decode()
    mark = "\ufeff" if stored.startswith("\ufeff") else ""
    text = stored.removeprefix(mark).replace("\r\n", "\n")
    body = parse_markdown(text).body
    front = text.rstrip().removesuffix(body).rstrip()
    places = {each.source: each.entry.path for each in content.items}
    renderer = Renderer(project.root, content.bundle.site, places)
    place = item.source, item.entry.path
    revised = renderer.as_written(safe(draft.markdown), body, *place)
    # Above the draft, where no block of code that it leaves open can publish them.
    with_notes = "\n\n".join([*_private_notes(body, content.bundle.site.markdown), revised])
    published = {renderer.render(each, *place).markdown.strip() for each in (revised, with_notes)}
    if len(published) > 1:
        fix = "Close or move the comments and unused footnotes that it has, and accept it again."
        raise Failure(f"This draft does not go with the notes in {item.source.name}. {fix}")
    new = f"{mark}{front}\n\n{with_notes}\n"
    return item.source, new.replace("\n", "\r\n") if "\r\n" in stored else new


def _private_notes(body: str, dialect_name: str) -> list[str]:
    """What the build leaves out, and so the model never saw: comments and unused footnotes."""
    from datspace_site.markdown.dialects import DIALECTS
    from datspace_site.markdown.document import inner_comments
    from datspace_site.markdown.notes import Notes
    from datspace_site.markdown.source import cut, find_comments, without_unseen

    dialect = DIALECTS[dialect_name]
    spans = find_comments(body, dialect, Notes(body, 1))
    comments = [body[start:end] for start, end in spans]
    notes = [each if each.endswith("-->") else f"{each} -->" for each in comments]
    rest = cut(body, spans)
    inner = (rest[start:end].strip("\n\t> ") for start, end in inner_comments(rest, dialect))
    notes += [f"<!-- {each.replace('-->', '-- >')} -->" for each in inner]
    lines, seen = rest.split("\n"), without_unseen(rest, dialect).split("\n")
    changes = difflib.SequenceMatcher(None, lines, seen, autojunk=False).get_opcodes()
    notes += [
        "\n".join(lines[a:b]).strip("\n") for change, a, b, *_ in changes if change != "equal"
    ]
    return [each for each in notes if each]


def _file_name(*parts: str) -> str:
    return re.sub("[^a-z0-9_-]", "-", "-".join(parts))

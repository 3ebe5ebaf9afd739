"""Makes a work of each repository that is new to the project, and asks which to publish."""

import datetime
import os
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count
from pathlib import Path
from typing import Any

from datspace_contract.content.work import WORK
from datspace_importer.adding.history import History
from datspace_importer.errors import CannotImport
from datspace_importer.examples import STARTER_OWNER
from datspace_importer.intake.model import Found, Intake
from datspace_importer.reading import values
from datspace_importer.reading.model import Document, OldSite
from datspace_importer.reading.source import Source
from datspace_importer.repositories.finding import find_repositories
from datspace_importer.repositories.git import GitFailed, Repository, users_settings
from datspace_importer.repositories.languages import languages_of
from datspace_importer.repositories.readme import Readme
from datspace_importer.repositories.remote import Remote, public_remote, remote_at
from datspace_site.cv.profile import profile_file
from datspace_site.loading.files import entry_files
from datspace_site.loading.front_matter import slug_of
from datspace_site.loading.reading import Reader, parse_markdown
from datspace_site.loading.slugs import slugify

_QUESTION = "Which may be public? Their READMEs and pictures would be. The rest become drafts."
_NOT_YOURS = "has no commit of yours, so it may be a fork"
_LONGEST_SLUG = 80


@dataclass(frozen=True)
class _Candidate:
    repository: Repository
    remote: Remote | None
    # Its name in the report.
    label: str

    @property
    def name(self) -> str:
        if self.remote:
            return self.remote.path.rpartition("/")[2]
        return _readable(_folder_name(self.repository.folder))

    @property
    def keys(self) -> list[str]:
        """By which it is known again, after a move or once it has a remote."""
        start = f"{self.repository.commits[-1].id} {_folder_name(self.repository.folder)}"
        return [start, self.remote.url.lower()] if self.remote else [start]

    @cached_property
    def days(self) -> list[str]:
        """Of its commits, in order. A wrong clock dates it neither in 1970 nor in the future."""
        today, commits = datetime.date.today().isoformat(), self.repository.commits
        return sorted(min(commit.day, today) for commit in commits if commit.day > "1971")


def read(path: Path, intake: Intake) -> Found:
    source, old, history = Source(path, files={}), OldSite("git"), intake.history
    there, owner, labels = _works_in(intake.root), _owners_names(intake), []
    for candidate in _candidates(path, source, intake):
        own = next((s for s, front in there.items() if _is_of(candidate, s, front, history)), "")
        is_known = own or any(history.has("repository", key) for key in candidate.keys)
        if is_known and not intake.force:
            what = f"is the work {own} already" if own else "was imported before"
            source.note(candidate.label, f"{what}; --force takes it anew")
            old.is_known = True
            continue
        try:
            work = _work(candidate, source)
        except (GitFailed, CannotImport) as why:
            source.leave(candidate.label, f"was not imported: {why}")
            continue
        work.name = own or _free_slug(candidate, there, history)
        there[work.name] = {}
        history.add("repository's work", work.name, is_private=True)
        for key in candidate.keys:
            # A private repository's address could be guessed, but not its first commit.
            is_address = key != candidate.keys[0]
            history.add("repository", key, is_private=is_address)
            history.add("repository", key, work.name, is_private=is_address)
        facts = [", ".join(work.tags), candidate.remote.url if candidate.remote else "no link"]
        if _may_be_fork(candidate.repository, owner):
            source.hold(candidate.label, _NOT_YOURS)
            facts.append(_NOT_YOURS)
        old.documents.append(work)
        labels.append(f"{candidate.label} ({'; '.join(filter(None, facts))})")
    chosen = intake.choose(_QUESTION, labels) if intake.choose and labels else set()
    for place, work in enumerate(old.documents):
        if place not in chosen:
            work.hold("it may be private; to publish it, delete its line `draft: true`")
    return source, old


def _works_in(root: Path) -> dict[str, Any]:
    """The front matter of the project's works, by slug."""
    reader = Reader(root)
    files = entry_files(reader, root / "content" / WORK.folder)[0]
    parsed = {slug_of(reader, file): reader.parse(file, parse_markdown) for file in files}
    return {slug: each.front if each else {} for slug, each in parsed.items()}


def _is_of(candidate: _Candidate, slug: str, front: Any, history: History) -> bool:
    """Whether a work is this repository's. On another machine only its link or date can tell."""
    links = {remote_at(values.text(link, "url")) for link in values.items(front, "links")}
    return (
        any(history.had("repository", key, slug) for key in candidate.keys)
        or candidate.remote in links - {None}
        or (
            slug == slugify(candidate.name)
            and [values.text(front, "date")] == candidate.days[:1]
            and not history.had("repository's work", slug)
        )
    )


def _candidates(path: Path, source: Source, intake: Intake) -> Iterator[_Candidate]:
    """Each repository once, however many worktrees and clones it has."""
    found = find_repositories(path)
    for other in found.others:
        if os.path.realpath(other) != os.path.realpath(intake.root):
            source.note(other.relative_to(path).as_posix(), "is not in a git repository")
    seen: dict[object, str] = {}
    # A worktree's .git is a file. It comes last, as it is seldom on the main branch.
    for folder in sorted(found.repositories, key=lambda folder: (folder / ".git").is_file()):
        label = folder.relative_to(path).as_posix() if folder != path else _folder_name(folder)
        label = _readable(label)
        if folder.resolve() == intake.root.resolve():
            continue
        try:
            repository = Repository(folder.resolve(), intake.scratch)
            candidate = _Candidate(repository, public_remote(repository.config), label)
            marks = [repository.store, *candidate.keys]
        except GitFailed as why:
            source.note(label, f"was not imported: {why}")
            continue
        if same := next((seen[mark] for mark in marks if mark in seen), None):
            source.note(label, f"was not imported: it is the same repository as {same}")
        else:
            seen |= dict.fromkeys(marks, label)
            yield candidate


def _work(candidate: _Candidate, source: Source) -> Document:
    repository, remote, label = candidate.repository, candidate.remote, candidate.label
    tags = languages_of(repository)
    work = Readme(repository, remote, source, label).document(candidate.name)
    work.tags = tags
    if days := candidate.days:
        work.date = days[0]
        work.front["updated"] = days[-1] if days[-1] != days[0] else ""
    if repository.is_shallow:
        source.note(label, "is a shallow clone, so it may be older than its date")
    if remote:
        work.front["repo"] = remote.url
    elif any(key.startswith("remote.") for key in repository.config):
        source.note(label, "has no link, as its remote is on no host that is known to be public")
    return work


def _free_slug(candidate: _Candidate, there: Container[str], history: History) -> str:
    wanted = slugify(candidate.name)[:_LONGEST_SLUG].rstrip("-") or WORK.name

    def is_free(slug: str) -> bool:
        is_own = any(history.had("repository", key, slug) for key in candidate.keys)
        is_taken = slug in there or slug in ("index", "page")
        return not is_taken and (is_own or not history.has("repository's work", slug))

    return next(filter(is_free, chain([wanted], (f"{wanted}-{n}" for n in count(2)))))


def _owners_names(intake: Intake) -> set[str]:
    """The names and addresses that git and the CV have for the owner."""
    settings, reader = users_settings(intake.scratch), Reader(intake.root)
    names = {settings.get("user.name", ""), settings.get("user.email", "")}
    cv = reader.parse(profile_file(intake.root))
    if values.text(cv, "basics.name") != STARTER_OWNER:
        names |= {values.text(cv, key) for key in ("basics.name", "basics.email")}
    return names


def _may_be_fork(repository: Repository, owner: set[str]) -> bool:
    """False too when nothing says who the owner is."""
    local = (repository.config.get(key, "") for key in ("user.name", "user.email"))
    names = {slugify(name) for name in (*owner, *local)} - {""}
    authors = {said for commit in repository.commits for said in (commit.name, commit.email)}
    return bool(names) and names.isdisjoint(map(slugify, authors))


def _folder_name(folder: Path) -> str:
    folder = folder.resolve()
    return (folder.parent if folder.name == ".git" else folder).name.removesuffix(".git")


def _readable(name: str) -> str:
    return os.fsencode(name).decode("utf-8", "replace")

"""Small old sites, and the project that each is imported into."""

import io
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml
from PIL import Image

from datspace_cli.project.starter import write_starter
from datspace_contract.hosting.feed import FEED_PATH
from datspace_contract.hosting.redirects import TABLE_PATH, Redirects, own_table_path, page_key
from datspace_site.loading.content import load
from support.command import datspace
from support.network import ROOT
from support.small_site import render_site

__all__ = ["datspace"]


def picture():
    data = io.BytesIO()
    Image.new("RGB", (4, 3), "teal").save(data, "PNG")
    return data.getvalue()


@dataclass
class Move:
    """Files whose content is None are pictures."""

    old: Path
    project: Path
    datspace: object
    report: dict | None = None

    def write(self, files):
        for name, content in files.items():
            path = self.old / name
            path.parent.mkdir(parents=True, exist_ok=True)
            data = picture() if content is None else content
            path.write_bytes(data.encode() if isinstance(data, str) else data)

    def run(self, *flags):
        return self.datspace("import", self.old, *flags)

    def __call__(self, files):
        """Imports these, and builds the pages, which fails on any broken link."""
        self.write(files)
        self.report = self.run("--json").json
        self.built = self.project.parent / "built"
        self.built.mkdir()
        self.content = load(self.project)
        render_site(self.content, self.project, self.built)
        return self

    @property
    def notes(self):
        return [f"{n['file']}:{n['line']}: {n['message']}" for n in self.report["notes"]]

    def noted(self, place, words):
        return any(note.startswith(f"{place}: ") and words in note for note in self.notes)

    def entry(self, name):
        """The front matter and the text of `posts/x`, whether it is a file or a folder."""
        path = self.project / "content" / name
        text = (path / "index.md" if path.is_dir() else path.with_suffix(".md")).read_text()
        _, front, body = text.split("---\n", 2)
        return yaml.safe_load(front), body.strip()

    def leads(self, address):
        """Where a visitor to an old address ends, or None for a 404."""
        files = [f"/{path.relative_to(self.built)}" for path in self.built.rglob("*.*")]
        files.append(FEED_PATH)
        while page_key(address) not in map(page_key, files):
            tables = (self.built / path[1:] for path in (own_table_path(address), TABLE_PATH))
            table = next(each for each in tables if each.exists())
            rule = Redirects.loads(table.read_text()).find(address)
            if rule is None or not rule.target.startswith("/"):
                return rule and rule.target
            address = rule.target
        return address

    def clone(self):
        """Commits the project, and goes on in a fresh clone of it."""
        clone = self.project.with_name("clone")
        commit = ["-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-m", "All"]
        env = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull}
        for words in (["init"], ["add", "."], commit, ["clone", ".", clone]):
            subprocess.run(["git", *words], cwd=self.project, env=env, check=True)
        os.chdir(clone)
        self.project = clone
        return clone

    def snapshot(self, folder=None):
        paths = (folder or self.project).rglob("*")
        ours = (p for p in paths if not {".datspace", "node_modules", "__pycache__"} & set(p.parts))
        return {path: path.read_bytes() for path in ours if path.is_file()}


@pytest.fixture
def move(datspace, tmp_path, monkeypatch):
    project = tmp_path / "project"
    write_starter(project, "example", None, ["io"])
    (project / "node_modules").symlink_to(ROOT / "node_modules")
    monkeypatch.chdir(project)
    (tmp_path / "old").mkdir()
    return Move(tmp_path / "old", project, datspace)

"""Finds what a project would publish of the starter's made-up owner and examples."""

from datspace_cli.project.project import Project
from datspace_cli.project.starter import FILES
from datspace_contract.content.page import PAGE
from datspace_importer.examples import STARTER_EMAIL, STARTER_OWNER, as_init_wrote
from datspace_site.loading.front_matter import read_entry_file
from datspace_site.loading.reading import Reader


def made_up_content(project: Project) -> list[str]:
    """A line for each file that would go live so, with what to do about it."""
    root, site, lines = project.root, project.site(), {}
    for name in sorted(as_init_wrote(root, FILES)):
        if name.endswith(".md"):
            lines[name] = "is an example: delete it, or make it yours"
    if STARTER_OWNER in f"{site.name}\n{site.description}":
        lines["content/site.toml"] = f"describes {STARTER_OWNER}: write your own description"
    for name in ("content/profile.json", "content/resume.json", "content/pages/about.md"):
        path = root / name
        text = path.read_text("utf-8", "replace") if path.is_file() else ""
        said = next((words for words in (STARTER_OWNER, STARTER_EMAIL) if words in text), "")
        page = said and name.endswith(".md") and read_entry_file(Reader(root), path, PAGE)
        if said and not (page and page.is_draft):
            lines.setdefault(name, f"still has {said}, who is made up: put in your own details")
    return [f"{name} {advice}." for name, advice in lines.items()]

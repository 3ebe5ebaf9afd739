"""The made-up network with an owner's extensions: the starter's, and tests/example_extensions."""

import shutil
from importlib.resources import files

from support import example

# For the project's tests/answerability.yaml.
CASE = """
- question: Does it greet a visitor by name?
  tool: greet_visitor
  input: {name: Ada}
  mustContain: ["Hello, Ada"]
"""
LECTURE = "---\ntitle: Brine\ndate: 2024-03-05\nvenue: The salt house\n---\nOn pickles."


def write_project(folder):
    project = example.write_project(folder)
    shutil.copytree(example.ROOT.with_name("example_extensions"), folder, dirs_exist_ok=True)
    starters = files("datspace_cli.project.starter") / "files/extensions/reading_time.py"
    shutil.copy(starters, folder / "extensions")
    with (folder / "tests/answerability.yaml").open("a") as cases:
        cases.write(CASE)
    with (folder / "content/site.toml").open("a") as settings:
        settings.write('\n[sections.lectures.keys]\nvenue = "text"\n')
    (folder / "content/lectures").mkdir()
    (folder / "content/lectures/brine.md").write_text(LECTURE)
    return project

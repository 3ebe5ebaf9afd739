"""A starter project with a `theme/` folder, and the manual that says what one can do."""

import re
from itertools import count
from pathlib import Path

import pytest

from datspace_cli.project.starter import write_starter
from datspace_site.loading.content import load
from support.small_site import render_site

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs/owner/themes.md").read_text()
STYLE, LINKS, FILES = re.findall(r"```(?:css|jinja)\n(.+?)```", MANUAL, re.DOTALL)
STATION = "/s/tide-clock"
LOGO = '<svg xmlns="http://www.w3.org/2000/svg" width="24" height="24"/>'


@pytest.fixture
def build(tmp_path):
    write_starter(tmp_path, "weft", None, ["io"])
    (tmp_path / "node_modules").symlink_to(ROOT / "node_modules")
    numbers = count()

    def build(theme):
        for name, data in theme.items():
            path = tmp_path / "theme" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data.encode() if isinstance(data, str) else data)
        (out := tmp_path / f"out-{next(numbers)}").mkdir()
        render_site(load(tmp_path), tmp_path, out)
        return out

    return build

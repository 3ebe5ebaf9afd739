"""The JavaScript checks of `make lint`, on a repository with one old module and one new."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from datspace_site.assets.hashed import STATIC

pytestmark = pytest.mark.slow
LINT = Path(__file__).parents[3] / "tools" / "javascript" / "lint.py"
GOOD = """\
import { barAt } from "./clock.js";

/** @param {number} bars */
export function later(bars) {
  return [barAt, bars + 1];
}
"""


@pytest.fixture
def lint(tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    static = tmp_path / "packages/site/datspace_site/static"
    static.mkdir(parents=True)
    shutil.copy(STATIC / "clock.js", static)

    def lint(source):
        (static / "new.js").write_text(source)
        return subprocess.run([sys.executable, LINT], cwd=tmp_path, capture_output=True, text=True)

    return lint


def test_a_clean_module_passes_though_it_imports_an_untyped_one(lint):
    done = lint(GOOD)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("good", "bad", "said"),
    [
        ("bars + 1", "bars+1", "format"),
        ("bars + 1", "bars == 1", "noDoubleEquals"),
        ("bars + 1", "bars.length", "new.js(5,23): error TS2339"),
        ("/** @param {number} bars */\n", "", "error TS7006"),
    ],
)
def test_each_kind_of_fault_fails(lint, good, bad, said):
    done = lint(GOOD.replace(good, bad))
    assert done.returncode == 1
    assert said in done.stderr
    assert "static/clock.js" not in done.stderr

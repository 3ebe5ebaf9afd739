"""Which of an owner's files are passed over, and writing one whole."""

import pytest

from datspace_site.atomic import replacing
from datspace_site.loading.files import visible
from datspace_site.theme import files_in

LITTER = [".DS_Store", "Thumbs.db", "._a.md", ".#a.md", "#a.md#", "a.md~", "a.swp", "~$a.docx"]


def test_content_and_theme_pass_over_the_same_litter(tmp_path):
    for name in [*LITTER, "a.md", "c#"]:
        (tmp_path / name).touch()
    assert [path.name for path in visible(tmp_path)] == list(files_in(tmp_path)) == ["a.md", "c#"]


def test_a_write_that_fails_leaves_the_old_file_and_no_other(tmp_path):
    path = tmp_path / "new" / "file"
    with replacing(path) as draft:
        draft.write_text("old")
    with pytest.raises(KeyboardInterrupt), replacing(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert [(each, each.read_text()) for each in path.parent.iterdir()] == [(path, "old")]
    assert path.stat().st_mode & 0o777 == 0o600

"""SynthDefs are compiled with the package, and again when their source has changed."""

import shutil

import pytest

from datspace_site import synths


@pytest.fixture
def source(tmp_path, monkeypatch):
    """A copy of the definitions, compiled as the build hook would."""
    monkeypatch.setattr(synths, "SOURCE", shutil.copyfile(synths.SOURCE, tmp_path / "copy.py"))
    monkeypatch.setattr(synths, "COMPILED", tmp_path / "compiled")
    synths.store()
    return synths.SOURCE


def test_stored_synthdefs_need_no_supriya(source, monkeypatch):
    monkeypatch.setattr(synths, "find_spec", lambda name: None)
    stored = synths.synthdefs()
    assert len(stored) == 20
    assert all(data.startswith(b"SCgf") and name.encode() in data for name, data in stored.items())


def test_an_edit_is_compiled_or_explained(source, monkeypatch):
    before = synths.synthdefs()
    source.write_text(source.read_text().replace("freq: Signal = 46", "freq: Signal = 50"))
    after = synths.synthdefs()
    assert [name for name in after if after[name] != before[name]] == ["ds_kick"]
    monkeypatch.setattr(synths, "find_spec", lambda name: None)
    with pytest.raises(RuntimeError, match="Install datspace again"):
        synths.synthdefs()

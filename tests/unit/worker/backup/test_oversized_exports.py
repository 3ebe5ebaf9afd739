"""A file given to --restore is read or refused by name, within the caps on time and memory."""

import gzip

import pytest

from datspace_cli import Failure
from datspace_cli.backup.export_file import Export
from datspace_contract.backup.export_file import ExportWriter
from support.caps import capped_call

_WRITER = ExportWriter()
HEADER, CLOSING = _WRITER.header({"at": "2026-11-01"}), _WRITER.closing_line()
LONG = 400_000_000


@pytest.mark.parametrize(
    ("start", "size", "reason"),
    [
        (lambda: b"", LONG, "line 1 is over the limit of 24 MiB"),
        (lambda: HEADER, LONG, "line 2 is over the limit"),
        (lambda: HEADER + CLOSING, LONG, "changed after it was written"),
        (lambda: HEADER + b"[" + b"[]," * 7_000_000 + b"0]\n", 0, "or 2,000,000 values"),
        (lambda: HEADER + b"[" + b'{"a":{}},' * 660_000 + b"0]\n", 0, "is damaged"),
        (lambda: HEADER + b"[" * 1_000_000 + b"\n", 0, "is damaged"),
        (lambda: gzip.compress(HEADER + CLOSING), 0, "it is compressed"),
    ],
)
def test_it_is_refused(tmp_path, monkeypatch, start, size, reason):
    monkeypatch.setenv("DATSPACE_TRUST_DIR", str(tmp_path))
    with (path := tmp_path / "large.jsonl").open("wb") as file:
        file.write(start())
        file.truncate(size or None)  # sparse, so it costs no disk
    with pytest.raises(Failure, match=f"large.jsonl.*{reason}"):
        capped_call(Export.open, path)

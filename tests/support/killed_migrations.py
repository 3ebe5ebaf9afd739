"""Kills workerd inside each store's last migration, with unfinished writes on the disk.

A trigger on the write of the new version number first overflows SQLite's page cache, which shows
in the size of the log file, and then never returns. So the kill cannot come early or late.
"""

import sqlite3
from contextlib import closing, suppress

import httpx

from support.lived_in import ANSWERS
from support.network import OWNER, eventually

_BALLAST_MB = 12
_COUNTING = "(WITH RECURSIVE c (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c {}) SELECT n FROM c)"
_STALL = f"""
CREATE TABLE IF NOT EXISTS meta (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE ballast (bytes BLOB);
CREATE TRIGGER stall BEFORE INSERT ON meta
WHEN new.name = 'schema_version' AND new.value + 0 = {{version}} BEGIN
    INSERT INTO ballast SELECT randomblob(1000000) FROM {_COUNTING.format(f"LIMIT {_BALLAST_MB}")};
    SELECT max(n) FROM {_COUNTING.format("")};
END;
"""


def versions(state):
    """How many migrations each store has run, by its file's place in the data folder."""
    files = [*state.glob("v3/do/*/*.sqlite"), *state.glob("v3/d1/*/*.sqlite")]
    return {file.relative_to(state): _version(file) for file in files}


def _version(file):
    with closing(sqlite3.connect(file)) as db:
        if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'meta'").fetchone():
            return 0
        found = db.execute("SELECT value FROM meta WHERE name = 'schema_version'").fetchone()
        return int(found[0]) if found else 0


def open_every_store(http, timeout=60):
    # An export leaves the Budget out where no words are counted.
    http.get("/admin/export", headers=OWNER, timeout=timeout)
    http.post("/decide", json=ANSWERS, timeout=timeout)


def kill_in_each_migration(network, latest):
    """`latest` is `versions` of the same data once it is migrated. Returns the number of kills."""
    behind = {
        network.state / file: latest[file]
        for file, version in versions(network.state).items()
        if version < latest.get(file, 0)
    }
    for file, version in behind.items():
        _run(file, _STALL.format(version=version))
    waiting = set(behind)
    while waiting:
        file = _kill_once_stalled(network, waiting)
        assert _version(file) < behind[file]
        _run(file, "DROP TRIGGER stall; DROP TABLE ballast;")
        waiting.remove(file)
    return len(behind)


def _kill_once_stalled(network, files):
    def stalled():
        with suppress(httpx.TransportError):
            open_every_store(network.http, timeout=2)
        logs = {file: file.with_suffix(".sqlite-wal") for file in files}
        swollen = _BALLAST_MB * 1_000_000 / 2
        return [file for file, log in logs.items() if log.exists() and log.stat().st_size > swollen]

    network.server.start(network.configs, network.secrets, network.log.append)
    try:
        [file] = eventually(stalled, 180)
    finally:
        network.kill()
    return file


def _run(file, script):
    with closing(sqlite3.connect(file)) as db:
        db.executescript(script)

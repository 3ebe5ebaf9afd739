"""One network's life across an upgrade. Each stage is run once, and the tests share its record."""

import shutil
from types import SimpleNamespace

import pytest

from support.command import lend_tools
from support.network import free_port
from support.release import DOMAIN, Version, copy_state, lend_tools_to_release, unpack_release
from support.release_history import fill, stored
from support.release_requests import REQUESTS


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("release")


@pytest.fixture(scope="session")
def release(folder):
    return Version(str(unpack_release(folder)), folder / "trust")


@pytest.fixture(scope="session")
def today(folder):
    return Version("", folder / "trust")


@pytest.fixture(scope="session")
def released_project(release, folder):
    """As the released `init` wrote it. Copy it before use."""
    release.run("init", folder / "example", "--domain", DOMAIN)
    return folder / "example"


@pytest.fixture(scope="session")
def before(release, released_project, folder):
    """The released Workers, filled and exported. `state` is their data."""
    project, port = shutil.copytree(released_project, folder / "before"), free_port()
    lend_tools_to_release(release, project)
    with release.serving(project, folder / "first-state", port) as http:
        names = fill(http)
        release.run("export", folder / "export.jsonl", "--api", f"http://localhost:{port}")
        return SimpleNamespace(
            project=project,
            port=port,
            names=names,
            export=folder / "export.jsonl",
            rows=stored(http),
            checkpoint=http.get("/ledger/checkpoint").text,
            state=copy_state(folder / "first-state", folder / "state"),
        )


@pytest.fixture(scope="session")
def after(today, released_project, before, folder):
    """Today's Workers, left running: the same project, data and address.

    `opened` is their data before the requests, with the events that their first deploy published.
    """
    project = shutil.copytree(released_project, folder / "after")
    lend_tools(project)
    with today.serving(project, before.state, before.port) as http:
        yield SimpleNamespace(
            project=project,
            http=http,
            api=f"http://localhost:{before.port}",
            rows=stored(http),
            opened=copy_state(before.state, folder / "opened-state"),
            replies=[ask.send(http, before.names) for ask in REQUESTS],
        )


@pytest.fixture(scope="session")
def released_replies(release, before, after):
    """To the same requests, from the same data, under the same address."""
    with release.serving(before.project, after.opened, free_port()) as http:
        http.headers["host"] = f"localhost:{before.port}"
        return [ask.send(http, before.names) for ask in REQUESTS]

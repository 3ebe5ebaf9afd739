"""After an upload, requests wait for a new name, certificate or route, and for nothing else."""

import socket
import ssl

import httpx
import pytest

from datspace_cli.audit.checks.suite import run_checks
from datspace_cli.client import arrival
from datspace_cli.client.client import Client
from datspace_cli.failure import Unreachable
from support.command import stub


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(arrival, "PAUSE_SECONDS", 0.01)


def just_uploaded(url, seconds=20):
    network = Client(url)
    network.arrival = arrival.Arrival(seconds)
    return network


def test_the_checks_pass_once_the_name_the_certificate_and_the_route_are_there(
    memory, monkeypatch, capsys
):
    memory.deploy()
    obstacles = [socket.gaierror(), ssl.SSLError(), 404, 522, 530]

    def edge(transport, request):
        if not obstacles:
            return memory._exchange(request)
        if isinstance(obstacle := obstacles.pop(0), int):
            return httpx.Response(obstacle, text="There is nothing here yet")
        raise httpx.ConnectError("failed") from obstacle

    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", edge)
    results = list(run_checks(just_uploaded(memory.url), None))
    assert results and not any(result.fault for result in results)
    said = capsys.readouterr().err
    assert "Waiting up to 20 s for" in said
    assert all(cause in said for cause in ("not in DNS", "certificate", "404", "522", "530"))


@pytest.mark.parametrize(
    "answer",
    [
        (200, "Another site", {}),
        (403, "error code: 1010", {}),
        (500, "", {}),
        (404, "<p>Not found</p>", {"content-security-policy": "default-src 'self'"}),
    ],
)
def test_an_answer_is_not_waited_on(answer):
    with stub(lambda asked: answer) as server:
        assert just_uploaded(server.url).send("GET", "/").status_code == answer[0]
    assert len(server.asked) == 1


def test_the_time_is_for_all_requests_together():
    with stub(lambda asked: (523, "", {})) as server:
        network = just_uploaded(server.url, 0.1)
        for _ in range(2):
            before = len(server.asked)
            with pytest.raises(Unreachable, match=r"not ready after 0\.1 s: it gives HTTP 523"):
                network.send("GET", "/")
    assert len(server.asked) == before + 1


def test_a_plain_check_does_not_wait(datspace):
    with stub(lambda asked: (522, "", {})) as server:
        assert datspace("check", "--api", server.url).code == 1
    assert len(server.asked) == 1

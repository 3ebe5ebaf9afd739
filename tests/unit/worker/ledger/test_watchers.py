"""The live feed's sockets, on memory ports."""

import pytest

from datspace_contract.core.sockets import SOCKET_HEADER
from support.network import new_client


def join(network):
    reply = network.http.get("/ledger/live", headers={"upgrade": "websocket"} | new_client())
    assert reply.status_code == 101, reply.text
    return network.objects.sockets["watchers"].open[-1][1]


def seqs(messages):
    return [event["seq"] for message in messages for event in reversed(message["events"])]


def make_calls(network, count, seconds_apart=0):
    for _ in range(count):
        network.http.get("/api/stations")
        network.pass_time(seconds_apart)


@pytest.fixture
def ledger_calls(network, monkeypatch):
    host, names = network.objects.hosts["ledger"], []
    rpc = host.rpc
    monkeypatch.setattr(host, "rpc", lambda name, *args: names.append(name) or rpc(name, *args))
    return names


def test_each_event_comes_once_within_a_second_through_hibernation(network):
    first = join(network)
    make_calls(network, 3, 0.1)
    second = join(network)
    for name in ("watchers", "ledger"):
        network.pass_time(5)
        network.objects.hosts[name].restart()
        make_calls(network, 4, 0.07)
    network.pass_time(0.8)
    assert seqs(first) == seqs(second) == list(range(1, network.head() + 1))


def test_the_ledger_is_read_four_times_a_second_however_many_watch(network, ledger_calls):
    for _ in range(20):
        join(network)
    make_calls(network, 100, 0.02)
    assert 5 <= ledger_calls.count("follow") <= 10
    network.pass_time(1)
    ledger_calls.clear()
    network.pass_time(3600)
    assert ledger_calls == []


def test_with_nobody_watching_an_append_sets_no_alarm(network):
    join(network)
    network.objects.sockets["watchers"].open.clear()
    make_calls(network, 1, 1)
    network.http.get("/api/stations")
    network.http.get("/live.json")
    assert network.objects.hosts["ledger"].alarm.at is None
    assert seqs(join(network))[-1] == network.head()


@pytest.mark.parametrize("name", ["watchers", "ledger"])
def test_the_feed_goes_on_after_a_part_was_down(network, name):
    messages, host = join(network), network.objects.hosts[name]
    make_calls(network, 1, 0.1)
    host.is_down = True
    make_calls(network, 1, 3)
    host.is_down = False
    make_calls(network, 1, 5)
    assert seqs(messages) == list(range(1, network.head() + 1))


def test_the_polled_feed_offers_the_socket(network):
    assert network.http.get("/live.json").headers[SOCKET_HEADER] == "/ledger/live"
    assert network.http.get("/ledger/live").status_code == 426

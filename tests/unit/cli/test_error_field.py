"""A result may have a field named `error`, and is a result all the same."""

import pytest

from datspace_cli import ApiError, Client
from support.memory_app import MemoryNetwork
from support.network import OWNER, SECRETS


def test_the_event_of_a_failed_call_can_be_read():
    with MemoryNetwork() as network, network.taking_every_request():
        wanted = {"label": "An agent", "scope": ["get_work"]}
        token = network.http.post("/admin/tokens", json=wanted, headers=OWNER).json()["token"]
        with Client(network.url, token=token) as agent, pytest.raises(ApiError):
            agent.get_work("no-such-work")
        with Client(network.url, token=SECRETS["OWNER_TOKEN"]) as owner:
            (call,) = owner.request("GET", "/admin/invocations")["invocations"]
            (event,) = owner.request("GET", f"/receipts/{call['id']}")["events"]
            assert owner.request("GET", f"/admin/events/{event['id']}")["error"] == event["error"]

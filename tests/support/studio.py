"""Playing the studio as an agent, and listening to it."""

import json
import time

from websockets.sync.client import connect

from support.network import OWNER, new_client

TAB, OTHER_TAB = "tab_" + "a" * 16, "tab_" + "b" * 16


def call(network, route, headers=OWNER, **arguments):
    return network.http.post(f"/api/studio/{route}", json=arguments, headers=headers)


def played(network, route, **arguments):
    """Waits out the limit of changes a second, on a network whose clock runs."""
    while (reply := call(network, route, **arguments)).status_code == 429:
        time.sleep(0.2)
    assert reply.is_success, reply.text
    return reply.json()


def patch_of(network):
    return network.owner("GET", "/api/studio/patch")["patch"]


def setting(say="", track=None, **values):
    return {"op": "set", "track": track, "values": values, "say": say}


def socket_to(network, path="/studio/air", headers=None):
    address = f"ws://127.0.0.1:{network.port}{path}"
    return connect(address, additional_headers=headers or new_client(), proxy=None)


def heard(socket):
    return json.loads(socket.recv(30))

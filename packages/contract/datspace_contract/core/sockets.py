"""What the two objects that hold WebSockets share: who may join, and how many."""

from dataclasses import dataclass
from typing import Literal

# The object's name, which in capitals is its binding.
Room = Literal["onair", "watchers"]

MAX_SOCKETS = 2000
MAX_FROM_ADDRESS = 32
MAX_FROM_RANGE = 256
# On a reply that can be polled, the path of the WebSocket that makes polling needless.
SOCKET_HEADER = "x-datspace-socket"
PING, PONG = "ping", "pong"


@dataclass(frozen=True)
class Guest:
    """Digests of an address and of its IPv6 /48. They last as long as the socket, in memory."""

    address: str
    range: str = ""

"""Hands a WebSocket's handshake to the object that will hold it."""

from hashlib import sha256

from datspace_ai.ports import Sockets
from datspace_ai.web.http import Reply, Request, exposed
from datspace_contract.core.sockets import SOCKET_HEADER, Guest, Room


def is_handshake(request: Request) -> bool:
    return request.method == "GET" and request.headers.get("upgrade", "").lower() == "websocket"


async def join(sockets: Sockets, room: Room, request: Request) -> Reply:
    places = (place for place in request.client_and_range if place)
    digests = (sha256(place.encode()).hexdigest()[:16] for place in places)
    return await sockets.join(room, Guest(*digests))


def offering(reply: Reply, path: str) -> Reply:
    return reply.with_headers(exposed({SOCKET_HEADER: path}))

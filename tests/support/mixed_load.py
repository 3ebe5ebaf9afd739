"""Seeded calls to a MemoryNetwork, and what to ask of a restore of its export."""

import itertools
import random
from contextlib import contextmanager

from support.backups import restore, rows_of
from support.interleaving import send, stored_text
from support.memory_app import MemoryNetwork
from support.network import OWNER, bearer, new_client
from support.receipts import HEADER

LARGE = {"padding": "p" * 33_000}


class Load:
    """Calls of every kind that leaves a row. `texts` has each listed message's, by id."""

    def __init__(self, network, seed):
        self.network, self.chance = network, random.Random(seed)
        self.texts, self.erased, self._numbers = {}, [], itertools.count()

    async def step(self):
        minted = {"label": "load", "scope": ["search", "transmit"]}
        _, token, _ = await send(self.network, "POST", "/admin/tokens", OWNER, minted)
        holder = bearer(token["token"]) | new_client()
        await self.chance.choice([self._search, self._write, self._write, self._erase])(holder)
        if self.chance.random() < 0.2:
            await send(self.network, "POST", f"/admin/tokens/{token['id']}/revoke", OWNER)

    async def _search(self, holder):
        *_, headers = await send(self.network, "GET", "/api/search?q=tide", holder)
        await send(self.network, "POST", f"/receipts/{headers[HEADER]}/replay", holder, {})

    async def _write(self, holder):
        number = next(self._numbers)
        letter = {"reply_to": f"{number}@example.com", "body": f"private words number {number}."}
        wrong = letter | self.chance.choice([LARGE, {"name": ["not", "text"]}])
        *_, headers = await send(self.network, "POST", "/api/transmit", holder, wrong)
        if self.chance.random() < 0.5:
            path = f"/receipts/{headers[HEADER]}/repair"
            _, reply, _ = await send(self.network, "POST", path, holder, {"arguments": letter})
            id = reply.get("delivery", {}).get("message_id")
        else:
            sender = self.chance.choice([holder, new_client()])
            id = (await send(self.network, "POST", "/api/transmit", sender, letter))[1].get("id")
        if id:
            self.texts[id] = letter["body"]

    async def _erase(self, holder):
        if len(self.texts) > 2:
            id = self.chance.choice(list(self.texts))
            self.erased.append(self.texts.pop(id))
            assert (await send(self.network, "DELETE", f"/admin/messages/{id}", OWNER))[0] == 200

    def run(self, steps):
        for _ in range(steps):
            self.network.wait_for(self.step())


@contextmanager
def restored_from(path):
    new = MemoryNetwork(settings={"RESTORE": "1"}, rate_limits=False)
    with new, new.taking_every_request():
        restore(new, path)
        yield new


def assert_each_message_can_be_erased(network, at_least=1):
    messages = rows_of(network, "messages")
    assert len(messages) >= at_least
    for message in messages:
        network.owner("DELETE", f"/admin/messages/{message['id']}")
        assert message["body"] not in stored_text(network)

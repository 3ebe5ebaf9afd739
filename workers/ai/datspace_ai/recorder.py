"""Sends facts to the Ledger in batches, after the replies that they describe.

Facts are numbered, and leave the queue only when the Ledger has answered. The Ledger passes over
numbers that it already has, so any send can be repeated, even by two requests at once.
"""

import asyncio
import logging
import time
import uuid
from collections import deque
from itertools import islice

from pydantic_core import to_json

from datspace_ai.runtime import Runtime
from datspace_contract.errors import Problem

MAX_QUEUED = 10_000
_BATCH = 1000
# A lone call is sent soon. While calls keep coming, a longer wait makes each one cheaper.
_FIRST_PAUSE_SECONDS, _BUSY_PAUSE_SECONDS = 0.02, 0.2
_LONGEST_PAUSE_SECONDS = 2.0
_SEND_SECONDS = 3.0
# workerd ends a task 30 seconds after its request's reply.
_DRAIN_SECONDS = 20.0


class Recorder:
    def __init__(self) -> None:
        self._queue: deque[tuple[str, str]] = deque()
        self._first = 0
        self._writer = ""
        # A time and not a flag: a request that is killed while draining cannot stop the next one.
        self._draining_until = 0.0

    def record(self, runtime: Runtime, fact: tuple[str, str]) -> None:
        if len(self._queue) == MAX_QUEUED:
            self._queue.popleft()
            self._first += 1
            logging.error("The Ledger's queue is full; its oldest event was dropped.")
        self._queue.append(fact)
        if (now := time.time()) >= self._draining_until:
            self._draining_until = now + _SEND_SECONDS
            runtime.later(self._drain(runtime))

    async def flush(self, runtime: Runtime) -> None:
        """Waits until all that is queued is on disk, unless the Ledger fails or is slow."""
        end = self._first + len(self._queue)
        while self._first < end and await self._send(runtime, _SEND_SECONDS):
            pass

    async def _drain(self, runtime: Runtime) -> None:
        stop, pause = time.time() + _DRAIN_SECONDS, _FIRST_PAUSE_SECONDS
        while self._queue:
            now = time.time()
            # For its last send a drain lets go, so that later calls start one of their own.
            self._draining_until = now + pause + _SEND_SECONDS if now < stop else 0
            await asyncio.sleep(pause)
            sent = await self._send(runtime)
            if now >= stop:
                return
            pause = _BUSY_PAUSE_SECONDS if sent else min(pause * 5, _LONGEST_PAUSE_SECONDS)
        self._draining_until = 0

    async def _send(self, runtime: Runtime, seconds: float | None = None) -> bool:
        # Drawn here, because there is no entropy at import.
        self._writer = self._writer or uuid.uuid4().hex
        first, facts = self._first, list(islice(self._queue, _BATCH))
        batch = self._writer, first, to_json(facts).decode()
        try:
            if facts and not await runtime.rpc("ledger", "append_batch", *batch, seconds=seconds):
                return False
        except Problem:
            return False
        while self._first < first + len(facts):
            self._queue.popleft()
            self._first += 1
        return True


RECORDER = Recorder()

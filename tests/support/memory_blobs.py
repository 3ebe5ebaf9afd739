"""R2 in memory, with its rules for uploads in pieces and for writes to one key."""

import itertools
from hashlib import sha256

from datspace_contract.core.errors import unavailable
from datspace_objects.ports import Stream
from datspace_objects.storage.pacing import KeyBusy, Pacer


class MemoryBlobs:
    """`kept` has each value as it was put. Set `is_down` or `is_bound` to take it away."""

    is_bound, is_down = True, False
    smallest_piece = 5 * 1024 * 1024

    def __init__(self, clock):
        self.kept, self.uploads, self._ids = {}, {}, itertools.count()
        # Waits for a key pass on a clock of the bucket's own, so that they move no test's dates.
        self._clock, self.waited, self.written_at, self.refused = clock, 0, {}, []
        self._pacer = Pacer(self.now, self._sleep)

    def now(self):
        return self._clock.now() + self.waited

    async def _sleep(self, seconds):
        self.waited += seconds

    async def _write(self, key, change):
        async def send():
            self._require()
            if self.now() - self.written_at.get(key, 0) < 0.999:
                self.refused.append(key)
                raise KeyBusy
            self.written_at[key] = self.now()
            change()

        await self._pacer.write(key, send)

    async def get(self, key):
        return None if (found := self._bytes(key)) is None else found.decode()

    async def get_bytes(self, key):
        return self._bytes(key)

    async def stream(self, key):
        return None if (found := self._bytes(key)) is None else Stream(found, len(found))

    async def put(self, key, value):
        await self._write(key, lambda: self.kept.update({key: value}))

    async def delete(self, key):
        await self._write(key, lambda: self.kept.pop(key, None))

    async def sizes(self, prefix):
        self._require()
        return {key: len(self._bytes(key)) for key in sorted(self.kept) if key.startswith(prefix)}

    async def begin_upload(self, key):
        self._require()
        self.uploads[key, upload := str(next(self._ids))] = {}
        return upload

    async def upload_piece(self, key, upload, number, piece):
        self._require((key, upload) in self.uploads)
        self.uploads[key, upload][number] = piece
        return sha256(piece).hexdigest()

    async def finish_upload(self, key, upload, tags):
        self._require((key, upload) in self.uploads)
        pieces = [self.uploads[key, upload][number] for number in range(1, len(tags) + 1)]
        self._require([sha256(piece).hexdigest() for piece in pieces] == list(tags))
        size = len(pieces[0])
        self._require(all(len(piece) == size >= self.smallest_piece for piece in pieces[:-1]))
        self._require(len(pieces[-1]) <= size)
        self.kept[key] = b"".join(pieces)
        del self.uploads[key, upload]

    async def abort_upload(self, key, upload):
        self._require((key, upload) in self.uploads)
        del self.uploads[key, upload]

    def _bytes(self, key):
        self._require()
        found = self.kept.get(key)
        return found.encode() if isinstance(found, str) else found

    def _require(self, condition=True):
        if self.is_down or not self.is_bound or not condition:
            raise unavailable("The R2 bucket is not answering.", "Try again.")

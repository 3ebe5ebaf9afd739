"""The job that writes a backup: an export, uploaded to R2 in pieces over many alarms.

A turn reads a few pages, uploads each full piece, stores the rest as the tail, and saves its
progress last. After a kill the turn is taken again from the saved progress, and its pieces take the
place of those that it had sent. The file exists only once it is whole.
"""

import logging
from contextlib import suppress
from dataclasses import dataclass

from datspace_ai.features.backup.bucket import DAY_SECONDS, Backups, own_ids
from datspace_ai.features.backup.export import Span, make_plan, read_page
from datspace_ai.features.backup.parts import Parts
from datspace_ai.features.backup.progress import PREFIX, Keys, Progress, Run, id_at, seconds_of
from datspace_ai.features.ledger.routes import Notary
from datspace_ai.ports import Blobs, Clock
from datspace_ai.storage.withdrawals import Withdrawals
from datspace_contract.backup.export_file import CHAINS, ExportWriter, Line, Position
from datspace_contract.core.errors import Problem, unavailable
from datspace_contract.ledger.events import timestamp
from datspace_contract.verifier import Broken
from datspace_contract.verifier.chain import Chain
from datspace_objects.storage.tables import Row

# The least that R2 takes. Its 10,000 pieces then hold more than the stores can.
PIECE_BYTES = 5 * 1024 * 1024
# An alarm on the free plan may query D1 50 times.
PAGES_IN_A_TURN = 40
RETRY_SECONDS = 15 * 60


@dataclass
class BackupWriter:
    backups: Backups
    parts: Parts
    notary: Notary
    withdrawals: Withdrawals
    blobs: Blobs
    clock: Clock

    async def work(self) -> float | None:
        if not self.blobs.is_bound:
            return None
        keys = await self.backups.keys()
        try:
            return await self._take_turn(keys, await Progress.load(self.blobs, keys))
        except Problem as problem:
            message, fix = problem.message, problem.fix
        except Exception:
            logging.exception("A backup failed.")
            message, fix = "The Worker failed.", "Its log says why."
        # Loaded again, to leave out what this turn did not save.
        progress = await Progress.load(self.blobs, keys)
        progress.failure = self.backups.failure(message, fix)
        await progress.save(self.blobs, keys)
        return self.clock.now() + RETRY_SECONDS

    async def _take_turn(self, keys: Keys, progress: Progress) -> float | None:
        kept, run = own_ids(await self.backups.sizes(), keys), progress.run
        if run and run.id in kept:
            await self._prune(keys, kept, seconds_of(run.id))
            progress.failure = None
            await self._forget_run(keys, progress)
        elif run and self._is_stale(run):
            await self._give_up(keys, progress, run)
        elif run:
            await self._go_on(keys, progress, run)
        else:
            return await self._begin_if_due(keys, progress, kept[0] if kept else None)
        return self.clock.now()

    def _is_stale(self, run: Run) -> bool:
        """Whether it is a day old, or has yet to read a part that a deploy has since removed."""
        is_old = self.clock.now() >= seconds_of(run.id) + DAY_SECONDS
        return is_old or bool(run.position.ends.keys() - self.parts.every().keys())

    async def _begin_if_due(
        self, keys: Keys, progress: Progress, newest: str | None
    ) -> float | None:
        now, asked = self.clock.now(), await self.blobs.get(keys.asked)
        if asked in (None, progress.answered):
            if not self.backups.keep:
                return await self._rest(keys, progress, None)
            if newest and (due := self.backups.due_after(newest)) > now:
                return await self._rest(keys, progress, due)
        if newest == id_at(now):
            return now + 1
        # Before the cut, so that every event it signs is in the file.
        signed = await self._signed()
        plan, at = await make_plan(self.parts, self.withdrawals), self.clock.now()
        upload = await self.blobs.begin_upload(keys.backup(id_at(at)))
        run = Run(id_at(at), upload, Position.start(plan), ExportWriter())
        header = run.writer.header({"at": timestamp(at), "network": keys.network, **signed})
        await self.blobs.put(keys.tail(run.turn), header)
        # No row is read before this is saved, so an erasure knows of every copy.
        await Progress(run, asked).save(self.blobs, keys)
        return at

    async def _rest(self, keys: Keys, progress: Progress, until: float | None) -> float | None:
        """No backup is owed, so a failure on record is over."""
        if progress.failure:
            progress.failure = None
            await progress.save(self.blobs, keys)
        return until

    async def _signed(self) -> Line:
        """Without a usable key or a tree, the data is still worth saving."""
        with suppress(Problem):
            checkpoint = await self.notary.checkpoint()
            return {"key": str(await self.notary.key()), "checkpoint": checkpoint}
        return {}

    async def _go_on(self, keys: Keys, progress: Progress, run: Run) -> None:
        key, unread = keys.backup(run.id), run.position.ends
        if run.tags and not unread:
            return await self.blobs.finish_upload(key, run.upload, run.tags)
        if (stored := await self.blobs.get_bytes(keys.tail(run.turn))) is None:
            return await self._give_up(keys, progress, run)
        tail = bytearray(stored)
        del stored
        for _ in range(PAGES_IN_A_TURN):
            if not unread or len(tail) >= PIECE_BYTES:
                break
            tail += await self._next_line(run)
        if not unread:
            tail += run.writer.closing_line()
        while len(tail) >= PIECE_BYTES or (tail and not unread):
            piece, number = bytes(memoryview(tail)[:PIECE_BYTES]), len(run.tags) + 1
            del tail[:PIECE_BYTES]
            run.tags.append(await self.blobs.upload_piece(key, run.upload, number, piece))
        run.turn, progress.failure = run.turn + 1, None
        await self.blobs.put(keys.tail(run.turn), bytes(tail))
        return await progress.save(self.blobs, keys)

    async def _next_line(self, run: Run) -> bytes:
        position = run.position
        if position.end is None:
            position.cut_again(await self.parts.cut())
            return b""
        span = Span(after=position.after, through=position.end)
        page = await read_page(position.part, span, self.parts)
        if position.part in CHAINS:
            chain = Chain(position.after, run.last_hash) if position.after else Chain()
            run.last_hash = _checked(position.part, chain, page.rows)
        line = position.advance(page)
        return run.writer.line(line) if line else b""

    async def _prune(self, keys: Keys, kept: list[str], now: float) -> None:
        for id in kept:
            if self.backups.keep and seconds_of(id) <= now - self.backups.keep * DAY_SECONDS:
                await self.blobs.delete(keys.backup(id))
        # The tail of a network that is gone holds private text, and can never be restored.
        for key in await self.blobs.sizes(f"{PREFIX}work/"):
            folder, is_tail, _ = key.partition("tail-")
            run = (await Progress.load(self.blobs, Keys(folder))).run if is_tail else None
            if run and seconds_of(run.id) <= now - 2 * DAY_SECONDS:
                await self.blobs.delete(key)

    async def _give_up(self, keys: Keys, progress: Progress, run: Run) -> None:
        with suppress(Problem):  # It is gone already, or R2 drops it in a week.
            await self.blobs.abort_upload(keys.backup(run.id), run.upload)
        progress.answered = None  # so that another begins
        await self._forget_run(keys, progress)

    async def _forget_run(self, keys: Keys, progress: Progress) -> None:
        for turn in (0, 1):
            await self.blobs.delete(keys.tail(turn))
        progress.run = None
        await progress.save(self.blobs, keys)


def _checked(part: str, chain: Chain, rows: list[Row]) -> str:
    """A backup that no restore would take must not push out those that one would."""
    try:
        for row in rows:
            chain.follow(row)
    except Broken as broken:
        message = f"The chain of {part} is broken, so a backup could not be restored: {broken}."
        raise unavailable(message, "Restore a backup from before the damage.") from None
    return chain.hash

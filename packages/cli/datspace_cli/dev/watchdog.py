"""A process that tidies up after this one, should this one be killed.

It waits for the end of a pipe, which the kernel closes however its writer dies. It runs this file
as a script, so the file imports the standard library alone.
"""

import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

# A killed process runs no more code, but stays in its group until some parent reaps it.
MOST_WAIT_SECONDS = 1


class Watchdog:
    """Unless it is dismissed, it kills a process group, deletes `folder`, and frees `locks`."""

    def __init__(self, folder: Path, locks: Sequence[int] = ()) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-I", "-S", __file__, folder],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            pass_fds=locks,
            # Out of reach of Ctrl-C, and of a kill of the whole job.
            start_new_session=True,
        )

    def watch(self, group: int) -> None:
        if self._process.stdin:
            self._process.stdin.write(f"{group}\n".encode())

    def dismiss(self) -> None:
        self._process.kill()
        self._process.communicate()


def _tidy_up(folder: str) -> None:
    for group in sys.stdin.read().split():
        deadline = time.monotonic() + MOST_WAIT_SECONDS
        with suppress(ProcessLookupError, PermissionError):  # The group is empty.
            while time.monotonic() < deadline:
                os.killpg(int(group), signal.SIGKILL)
                time.sleep(0.01)
    shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    _tidy_up(sys.argv[1])

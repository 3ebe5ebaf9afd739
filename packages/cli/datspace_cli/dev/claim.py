"""One run at a time for a data folder: two workerd processes on one store lose writes."""

import fcntl
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

from datspace_cli.dev.watchdog import MOST_WAIT_SECONDS
from datspace_cli.failure import Failure
from datspace_cli.polling import attempts
from datspace_cli.project.project import Project, data_folder

# Long enough for the watchdog of a run that was just killed.
_WAIT_SECONDS = 2 * MOST_WAIT_SECONDS


@contextmanager
def claim(state: Path, seconds: float = _WAIT_SECONDS) -> Iterator[int]:
    """Gives a descriptor. The lock lasts until every process that inherits it has closed it."""
    with (data_folder(state) / "in-use.lock").open("a") as file:
        if not any(_try_lock(file.fileno()) for _ in attempts(seconds, pause=0.05)):
            raise Failure(
                f"Another run, or its wrangler, is using the data in {state}. Stop it, or "
                "choose another folder and port: make dev STATE=DIR PORT=8788, or "
                "datspace dev --state DIR --port 8788."
            )
        yield file.fileno()


@contextmanager
def run_folder(project: Project, state: Path) -> Iterator[Path]:
    """A new folder for the run that has claimed `state`. Those of its earlier runs are deleted."""
    prefix = f"run-{sha256(bytes(state)).hexdigest()[:8]}-"
    for left in project.private.glob(f"{prefix}*"):
        shutil.rmtree(left, ignore_errors=True)
    with tempfile.TemporaryDirectory(dir=project.private, prefix=prefix) as folder:
        yield Path(folder)


def _try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True

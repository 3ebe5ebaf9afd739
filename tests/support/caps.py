"""Runs a call or a command in a process of its own, under caps on CPU time and memory.

The caps catch runaway work, and measure nothing: speed belongs to `make bench`.
"""

import gc
import multiprocessing
import resource
import signal
import subprocess
import sys
from pathlib import Path

# The same work costs several times the CPU on a slow or shared core. The dearest case takes 1.4 s.
CPU_SECONDS = 30
MEMORY_BYTES = 300 * 2**20

_COMMAND = """
import importlib, sys
from support.caps import cap
from datspace_cli.commands import table
from datspace_cli.main import main
table.every()
for name in sys.argv.pop(1).split():
    importlib.import_module(name)
cap()
sys.exit(main())
"""


def cap():
    """Caps this process from here on. Past the time it dies; past the memory, MemoryError."""
    # Or a forked child's collector would walk, and so copy, all that earlier tests left in pytest.
    gc.freeze()
    if sys.platform == "linux":  # macOS does not enforce this limit.
        pages = int(Path("/proc/self/statm").read_text().split()[0])
        most = pages * resource.getpagesize() + MEMORY_BYTES
        resource.setrlimit(resource.RLIMIT_AS, (most, most))
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)


def capped_call(function, *arguments, **options):
    """What the call returns or raises, which must pickle. Fails the test if it passes a cap."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def run():
        cap()
        try:
            sender.send((function(*arguments, **options), None))
        except Exception as error:
            # Not by its constructor, whose arguments pickle may not know.
            sender.send((None, (type(error), error.args, vars(error))))

    process = context.Process(target=run)
    process.start()
    sender.close()
    try:
        result, failure = receiver.recv()
    except EOFError:
        process.join()
        raise AssertionError(_death(process.exitcode)) from None
    process.join()
    if failure is None:
        return result
    kind, args, fields = failure
    assert kind is not MemoryError, f"took over {MEMORY_BYTES:,} bytes"
    error = kind.__new__(kind)
    error.args, error.__dict__ = args, fields
    raise error


def capped_command(*arguments, preload=(), **options):
    """A finished `datspace` command. Importing it, and the modules in `preload`, is not counted.

    Fails the test if it passes a cap or ends in a traceback. `options` go to subprocess.run.
    """
    tests = str(Path(__file__).parents[1])
    code = f"import sys; sys.path.insert(0, {tests!r})\n{_COMMAND}"
    line = [sys.executable, "-c", code, " ".join(preload), *map(str, arguments)]
    done = subprocess.run(line, capture_output=True, text=True, check=False, **options)
    assert done.returncode >= 0, _death(done.returncode)
    assert "Traceback" not in done.stderr and "MemoryError" not in done.stderr, done.stderr
    return done


def _death(code):
    return f"took over {CPU_SECONDS} s of CPU" if code == -signal.SIGPROF else f"died with {code}"

"""Measures the network on loopback: `make bench`, or `make bench ONLY="throughput memory"`."""

import os
import platform
import shutil
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from air import audio_load, listeners, watchers
from archive import archive
from calls import memory, throughput, traced_throughput
from cold_start import cold_start
from cpu import import_cpu, route_cpu
from editing import cold_build, edit_loop
from ledger import appends, audit, growth
from relevance import relevance
from scale import heap
from screens import screens
from search_cost import search_cost

MEASURES = {
    measure.__name__: measure
    for measure in (
        *(throughput, traced_throughput, appends, growth, cold_start, audit, memory),
        *(import_cpu, route_cpu, heap, search_cost, relevance, edit_loop, cold_build, screens),
        *(listeners, watchers, audio_load, archive),
    )
}


def main(names):
    if unknown := set(names) - set(MEASURES):
        sys.exit(f"There is no measure {unknown.pop()}. Choose from {', '.join(MEASURES)}.")
    if any("throughput" in name for name in names) and not shutil.which("wrk"):
        sys.exit("The throughput measure needs wrk: apt-get install wrk")
    print(f"{platform.platform()}, {os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    for name in names:
        print(f"\n{name}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            for what, figure in MEASURES[name](Path(folder)):
                print(f"  {what:30}  {figure}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or list(MEASURES))

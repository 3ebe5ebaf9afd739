"""The first request after a start from a memory snapshot."""

import shutil
import time
from pathlib import Path
from statistics import median

from support.network import Network, eventually
from support.snapshots import alone, from_snapshot

HERE = Path(__file__).parent
STARTS = 9


def empty(folder):
    network = Network(folder)
    (folder / "empty").mkdir(parents=True, exist_ok=True)
    main = shutil.copy(HERE / "empty_main.py", folder / "empty" / "main.py")
    kept = ("name", "compatibility_date", "compatibility_flags")
    config = {name: network.configs["ai"][name] for name in kept}
    network.configs = {"ai": config | {"main": str(main)}}
    return network


def first_request(network):
    network.log.clear()
    network.server.start(network.configs, network.secrets, network.log.append)
    try:
        eventually(lambda: any("Ready on" in line for line in network.log))
        time.sleep(1)  # until wrangler's own start-up has left the cores
        start = time.perf_counter()
        network.http.get("/api/stations").raise_for_status()
        return 1000 * (time.perf_counter() - start)
    finally:
        network.stop()


def cold_start(folder):
    pair = [from_snapshot(n) for n in (alone(Network(folder / "ours"), "ai"), empty(folder))]
    starts = [[first_request(network) for network in pair] for _ in range(STARTS)]
    ours, floor = map(median, zip(*starts, strict=True))
    yield "first request", f"{ours:.0f} ms against {floor:.0f} ms: {ours / floor:.2f}x"

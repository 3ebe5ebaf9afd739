"""Rehearses what a deploy does: runs a Worker's imports once and starts from the saved memory."""

from pathlib import Path

from datspace_cli.project.packed_runtime import write_launcher


def alone(network, worker):
    """Two Python Workers in one run would share one snapshot file."""
    network.configs = {worker: network.configs[worker]}
    return network


def from_snapshot(network):
    """Saves a snapshot in a first run. Later starts load it."""
    folder, environment = network.folder / "snapshot", network.server.environment
    folder.mkdir(parents=True)
    workerd, launcher = Path(environment["MINIFLARE_WORKERD_PATH"]), folder / "workerd"
    environment["MINIFLARE_WORKERD_PATH"] = str(launcher)
    write_launcher(launcher, workerd, f"--python-snapshot-dir={folder}", "--python-save-snapshot")
    with network:
        assert (folder / "snapshot.bin").exists(), "\n".join(network.log)
    load = "--python-load-snapshot=snapshot.bin"
    write_launcher(launcher, workerd, f"--python-snapshot-dir={folder}", load)
    return network

import os
import subprocess
import sys
from pathlib import Path

import pytest

from support.network import SECRETS, Network
from support.snapshots import alone

SUPPORT = Path(__file__).parents[2] / "support"


class Owned(Network):
    def run(self, *words):
        """The datspace command, as the owner."""
        bearing = {"OWNER_TOKEN": SECRETS["OWNER_TOKEN"]}
        where = {"DATSPACE_API": self.url, "DATSPACE_TRUST_DIR": str(self.folder / "trust")}
        done = subprocess.run(
            [sys.executable, "-m", "datspace_cli", *map(str, words)],
            env=os.environ | bearing | where,
            cwd=self.folder,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        return done


@pytest.fixture(scope="session")
def new_network(tmp_path_factory):
    def new(vars=None):
        folder = tmp_path_factory.mktemp("owned")
        network = alone(Owned(folder, secrets={"INBOX_TO": "owner@example.com"}, vars=vars), "ai")
        network.stand_in("AI", SUPPORT / "reviewer_stand_in.js")
        return network.stand_in("MAIL", SUPPORT / "mail_stand_in.js")

    return new


@pytest.fixture(scope="session")
def owned(new_network):
    with new_network() as network:
        yield network

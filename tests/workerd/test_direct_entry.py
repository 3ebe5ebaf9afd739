from pathlib import Path

import pytest

from support.calls import in_parallel
from support.network import Network
from support.snapshots import alone, from_snapshot


@pytest.mark.slow
def test_the_entry_is_called_directly_and_every_request_is_settled(tmp_path):
    main = Path(__file__).with_name("direct_main.py")
    with from_snapshot(alone(Network(tmp_path), "ai").with_main(main)) as network:
        assert network.http.get("/interrupted").status_code == 500
        replies = in_parallel(30, lambda number: network.http.get(f"/{number}").text)
    assert list(replies) == [f"True {network.url}/{number}" for number in range(30)]

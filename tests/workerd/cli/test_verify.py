"""`datspace verify`, against the real Worker."""

import pytest

from support.command import playing, stub
from support.forgery import Forgery


@pytest.fixture
def ledger():
    forgery = Forgery(25, page_size=10)
    with stub(playing(forgery)) as server:
        forgery.url = server.url
        yield forgery


def test_the_real_ledger_is_verified_and_remembered_with_no_new_event(datspace, network):
    head = network.settled_head()
    first = datspace("verify", "--json", "--api", network.url).json
    assert (first["events"], first["signed"]) == (head, head) and "extends" not in first
    assert first["head"] == network.events(head - 1)[0]["hash"]
    assert network.settled_head() == head + 1
    assert f"extend the {head} events" in datspace("verify", "--api", network.url).out


def test_a_saved_proof_is_checked_offline(datspace, network, ledger, tmp_path):
    proof, key = tmp_path / "1.tlog-proof", network.http.get("/ledger/key").text.strip()
    proof.write_text(network.http.get("/ledger/proof/1").text)
    other_key = datspace("verify", "--json", "--api", ledger.url).json["key"]
    assert "--key" in datspace("verify", proof).err
    assert datspace("verify", proof, "--key", other_key).code == 1
    assert '"type":"deploy"' in datspace("verify", proof, "--key", key).out

    datspace("verify", "--api", network.url)
    assert datspace("verify", proof, "--json").json["seq"] == 1
    proof.write_text(proof.read_text().replace("index 0", "index 1"))
    ran = datspace("verify", proof)
    assert ran.code == 1 and "not in the signed tree" in ran.err

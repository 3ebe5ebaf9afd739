"""Two networks in memory, each the other's witness."""

import asyncio
import json
from base64 import b64encode
from hashlib import sha256
from pathlib import Path

import pytest

from datspace_contract.verifier.witness import WitnessKey
from support.backups import restore
from support.command import edit
from support.console import signed_in, texts
from support.logs import (
    bookmark,
    checkpoint,
    configure,
    enlist,
    grow,
    key,
    named,
    post,
    reachable,
    witness_key,
)
from support.network import SECRETS

ADD = "/ledger/witness/add-checkpoint"
OWNER = {"OWNER_TOKEN": SECRETS["OWNER_TOKEN"]}


@pytest.fixture
def ada():
    with named("ada") as network:
        network.deploy()
        grow(network, 20 - network.head())
        yield network


@pytest.fixture
def bo(ada):
    """Lists Ada's log, which does not yet ask it."""
    with named("bo") as network, reachable(ada, network):
        network.deploy()
        configure(network, witnessed=[key(ada)])
        yield network


@pytest.fixture
def verify(datspace, ada):
    return lambda *flags: datspace("verify", "--api", ada.url, *flags)


def request(log, old=0):
    note = checkpoint(log)
    sizes = {"from": old, "to": note.split("\n")[1]}
    proof = log.http.get("/ledger/consistency", params=sizes).json()["proof"] if old else []
    return "\n".join([f"old {old}", *proof, "", note])


def submit(witness, body):
    return witness.http.post(ADD, content=body)


def cosigners(log):
    return [line.split()[1] for line in checkpoint(log).split("\n\n")[1].splitlines()[1:]]


def problem(log):
    return log.http.get("/ledger/cosignatures").json()["witnesses"][0].get("problem")


def test_a_witness_answers_as_the_specification_says(ada, bo):
    last = f"/ledger/witness/{sha256(b'ada.test/ledger').hexdigest()}/checkpoint"
    assert bo.http.get(last).status_code == 404
    first, head = submit(bo, request(ada)), bo.head()
    assert first.status_code == 200 and first.text.startswith("— bo.test/witness ")
    assert bo.http.get(last).text == checkpoint(ada) + first.text
    grow(ada, 5)
    stale = submit(bo, request(ada))
    assert (stale.status_code, stale.text) == (409, "20\n")
    assert stale.headers["content-type"] == "text/x.tlog.size"

    good = request(ada, 20)
    wrong_hash = good.replace(good.split("\n")[1], b64encode(bytes(32)).decode())
    for status, body in [
        (422, wrong_hash),
        (422, f"old 20\n\n{checkpoint(ada)}"),
        (404, request(bo)),
        (403, good.replace("\n25\n", "\n26\n")),
        (400, good.replace("old 20", "old 26")),
        (400, good.replace("old 20", "old 020")),
        (400, ""),
        (400, b"\xff"),
        (413, good + "x" * 20_000),
        (200, good),
        (200, request(ada, 25)),
    ]:
        assert submit(bo, body).status_code == status, body
    bo.pass_time(5)
    assert bo.head() == head


def test_of_two_histories_sent_at_once_only_one_is_cosigned(ada, bo):
    submit(bo, request(ada))
    recover, bodies = bookmark(ada, "ledger"), []
    for tool in ("search", "get_work", "get_graph"):
        recover()
        grow(ada, 5, tool)
        bodies.append(request(ada, 20))
    for remote in (bo.objects.inbox, bo.objects.ledger):

        async def after_the_others(*call, transport=remote.transport):
            await asyncio.sleep(0)
            return await transport(*call)

        vars(remote)["transport"] = after_the_others

    async def race():
        return await asyncio.gather(*(post(bo, bo.url + ADD, body) for body in bodies))

    assert sorted(status for status, _ in bo.wait_for(race())) == [200, 409, 409]


def test_two_networks_cosign_each_other_and_readers_see_it(ada, bo, verify, datspace, tmp_path):
    enlist(bo, ada), enlist(ada, bo)
    for network in (ada, bo):
        network.pass_time(5)
    assert (cosigners(ada), cosigners(bo)) == (["bo.test/witness"], ["ada.test/witness"])
    [cosigner] = verify("--json", "--quorum", 1).json["cosigners"]
    assert cosigner == {"key": witness_key(bo), "at": "2026-11-01T12:00:00.000Z"}

    proof = tmp_path / "3.tlog-proof"
    proof.write_text(ada.http.get("/ledger/proof/3").text)
    cited = datspace("cite", "bellows", "--api", ada.url)
    [citation] = tmp_path.glob("bellows*")
    for said in (
        verify(),
        cited,
        *(datspace("verify", f, "--quorum", 1) for f in (proof, citation)),
    ):
        assert f"Cosigned at 2026-11-01T12:00:00Z by {witness_key(bo)}" in said.out + said.err
    assert "1 of 1 witnesses" in datspace("verify", proof, "--quorum", 2).err
    assert datspace("verify", proof, "--witness", witness_key(ada)).code == 1

    policy = tmp_path / "policy"
    lines = [f"log {key(ada)}", f"witness bo {witness_key(bo)}", "quorum bo", ""]
    policy.write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    assert verify("--policy", policy).code == 0
    assert (
        "not signed by the key given" in datspace("verify", "--api", bo.url, "--policy", policy).err
    )

    line = proof.read_text().splitlines()[-1]
    edit(proof, line, line[:-10] + line[-10:-4].swapcase() + line[-4:])
    assert "the cosignature of bo.test/witness is wrong" in datspace("verify", proof).err


@pytest.mark.parametrize(
    ("more", "why"),
    [
        (3, "It has cosigned 30 events, which is more than this ledger shows."),
        (10, "It has cosigned another history of 30 events: this one is a fork."),
        (40, "It has cosigned another history of 30 events: this one is a fork."),
    ],
)
def test_a_fork_is_refused_and_a_quorum_says_why(ada, bo, verify, datspace, more, why):
    enlist(bo, ada)
    ada.pass_time(5)
    recover = bookmark(ada, "ledger")
    grow(ada, 10)
    ada.pass_time(5)
    honest = checkpoint(ada)
    recover()
    grow(ada, more, "get_work")
    ada.pass_time(60)
    assert verify().code == 0 and cosigners(ada) == []
    ran = verify("--quorum", 1)
    assert ran.code == 1 and f"bo.test/witness has not. {why}" in ran.err
    assert "30 events" in problem(ada)

    seen = datspace("witness", "list", "--json", "--api", bo.url, **OWNER).json
    assert [log["note"] for log in seen["logs"]] == [honest]
    if more >= 10:
        [evidence] = seen["contradictions"]
        assert evidence["isProved"] and evidence["cosigned"] == honest
        assert evidence["request"].endswith(checkpoint(ada))
        assert "a fork" in datspace("witness", "list", "--api", bo.url, **OWNER).out
        assert "ada.test/ledger" in texts(signed_in(bo).get("/console/health"), "main")[0]


def test_a_reader_keeps_to_the_witnesses_that_it_first_saw(ada, bo, verify):
    enlist(bo, ada)
    ada.pass_time(5)
    verify()
    configure(ada, witnesses=[])
    enlist(ada, ada)
    grow(ada, 1)
    ada.pass_time(5)
    assert cosigners(ada) == ["ada.test/witness"]
    assert "bo.test/witness has not" in verify("--quorum", 1).err


def test_a_witness_that_is_down_is_asked_less_and_less_and_catches_up(ada, bo):
    enlist(ada, ada), enlist(bo, ada)
    away = ada.objects.http.servers.pop(f"{bo.url}/ledger/witness")
    for _ in range(40):
        grow(ada, 1)
        ada.pass_time(5)
    assert checkpoint(ada).split("\n")[1] == "60" and cosigners(ada) == ["ada.test/witness"]
    assert sum(url.startswith(bo.url) for url in ada.objects.http.asked) == 6
    ada.objects.http.servers[f"{bo.url}/ledger/witness"] = away
    ada.objects.hosts["ledger"].restart()
    ada.pass_time(600)
    assert cosigners(ada) == ["ada.test/witness", "bo.test/witness"]
    asked = len(ada.objects.http.asked)
    ada.pass_time(3600)
    assert len(ada.objects.http.asked) == asked


def test_appends_and_proofs_go_on_while_a_witness_hangs(ada, bo):
    enlist(bo, ada)
    ledger, meanwhile = ada.objects.hosts["ledger"], []

    async def hang(url, text):
        grow(ada, 1)
        meanwhile.append(ledger.rpc("inclusion", 21)["size"])
        raise TimeoutError

    ada.objects.http.servers[f"{bo.url}/ledger/witness"] = hang
    ada.pass_time(1)
    assert (meanwhile, problem(ada)) == ([21], "it did not answer")


@pytest.mark.parametrize(
    ("status", "body", "said"),
    [
        (200, "", "another key"),
        (200, "<b>hello</b>", "no sound cosignature"),
        (200, "forged", "no sound cosignature"),
        (409, "nonsense", "it answered 409"),
        (409, "5\n", "it answered 409"),
        (409, "9" * 5000, "more than there are now"),
        (404, "", "does not list"),
        (302, "", "it answered 302"),
    ],
)
def test_nothing_but_a_sound_cosignature_is_served(ada, bo, verify, status, body, said):
    async def answer(url, text):
        return status, body.replace("forged", forged)

    forged = WitnessKey.parse(witness_key(bo)).line(bytes(7) + b"\1" * 65)
    enlist(bo, ada)
    ada.objects.http.servers[f"{bo.url}/ledger/witness"] = answer
    ada.pass_time(1)
    assert said in problem(ada) and cosigners(ada) == [] and verify().code == 0


def test_a_log_that_lost_an_answer_asks_again_from_the_right_size(ada, bo):
    submit(bo, request(ada))
    grow(ada, 3)
    enlist(bo, ada)
    ada.pass_time(1)
    assert cosigners(ada) == ["bo.test/witness"] and len(ada.objects.http.asked) == 2


@pytest.mark.parametrize("store", ["inbox", "ledger"])
def test_a_recovery_of_one_object_makes_the_witness_forget_nothing(ada, bo, store):
    submit(bo, request(ada))
    recover_log, recover_witness = bookmark(ada, "ledger"), bookmark(bo, store)
    grow(ada, 10)
    assert submit(bo, request(ada, 20)).is_success
    recover_log(), recover_witness()
    grow(ada, 15, "get_work")
    assert submit(bo, request(ada, 20)).text == "30\n"
    assert submit(bo, request(ada, 30)).status_code == 422


@pytest.mark.parametrize("store", ["inbox", "ledger"])
def test_no_cosignature_leaves_before_both_objects_have_it(ada, bo, store):
    host = bo.objects.hosts[store]
    host.is_down = True
    assert submit(bo, request(ada)).status_code == 503
    host.is_down = False
    assert submit(bo, request(ada)).is_success


def test_a_restored_witness_knows_what_it_saw_and_has_a_new_key(ada, bo, datspace):
    submit(bo, request(ada))
    saved = Path(datspace("export", "--json", "--api", bo.url, **OWNER).json["file"])
    [(seed,)] = bo.query("Inbox", "SELECT value FROM meta WHERE name = 'witness_seed'")
    assert seed not in saved.read_text()
    with named("bo", RESTORE="1") as new, reachable(new):
        configure(new, witnessed=[key(ada)])
        assert submit(new, request(ada)).status_code == 503
        restore(new, saved)
        assert submit(new, request(ada)).text == "20\n"
        assert witness_key(new) != witness_key(bo)


def test_a_new_key_keeps_what_was_seen(ada, bo, datspace):
    enlist(bo, ada)
    ada.pass_time(5)
    former = witness_key(bo)
    assert bo.http.post("/admin/witness/key").status_code == 401
    renewed = datspace("witness", "rekey", "--api", bo.url, **OWNER).out.strip()
    assert former != renewed == witness_key(bo)
    grow(ada, 1)
    ada.pass_time(5)
    assert "another key" in problem(ada) and submit(bo, request(ada)).text == "21\n"


def test_add_writes_both_keys_once_and_keeps_the_rest(ada, bo, datspace, tmp_path):
    datspace("init", ".", "--name", "ada")
    site = tmp_path / "content/site.toml"
    before = site.read_text()
    for _ in range(2):
        assert datspace("witness", "add", bo.url, "--json").json["replaced"] == []
    written = site.read_text()
    assert (written.count(witness_key(bo)), written.count(key(bo))) == (1, 1)
    assert set(before.splitlines()) <= set(written.splitlines())
    former = witness_key(bo)
    bo.owner("POST", "/admin/witness/key")
    assert datspace("witness", "add", bo.url, "--json").json["replaced"] == [former]
    assert json.dumps(witness_key(bo)) in site.read_text() and former not in site.read_text()


def test_a_local_network_asks_nothing_of_a_deployed_witness(memory, bo):
    configure(memory, witnesses=[{"key": witness_key(bo), "url": "https://bo.test/ledger/witness"}])
    memory.deploy()
    memory.pass_time(60)
    assert memory.objects.http.asked == [] and cosigners(memory) == []

"""Reviews that a deploy queues, and the scores that a page may show."""

import pytest

from datspace_ai.features.reviews.queue import MAX_TRIES, QUEUED_CALLS
from datspace_site.loading.content import load
from support.memory_app import MemoryNetwork
from support.reviewing import GOOD, review, shown
from support.small_project import entry, project

BOTH = "[reviews]\non_deploy = true\nshow_scores = true"
HOUR = 3600


@pytest.fixture
def site(tmp_path):
    """Gives the network of some posts, by slug."""

    def site(settings=BOTH, **posts):
        files = {f"posts/{slug}.md": entry(slug, text) for slug, text in posts.items()}
        return load(project(tmp_path, files, settings)).network

    return site


@pytest.fixture
def network(site):
    with MemoryNetwork(site(one="First.", two="Second.")) as network:
        network.ports.models.answer = lambda name, input: {"response": GOOD}
        yield network


def reviewed(network):
    return [each["entry"] for each in network.owner("GET", "/admin/reviews")["reviews"][::-1]]


def waiting(network):
    return network.owner("GET", "/admin/reviews/queue")


def scores_of(network, id):
    return network.http.get("/api/scores", params={"id": id}).json()["scores"]


def test_a_deploy_has_each_changed_entry_reviewed_once(network, site):
    assert network.deploy()["reviews"] == network.deploy()["reviews"] == {"queued": 3}
    assert not network.ports.models.asked
    network.pass_time(1)
    assert reviewed(network) == ["post:one", "post:two", "cv"]
    assert network.deploy()["reviews"] == {"queued": 0}
    network.network = site(two="Second, and more.")
    network.restart()
    assert network.deploy("b" * 7)["reviews"] == {"queued": 1}
    assert scores_of(network, "post:two") == []
    network.pass_time(61)
    assert (reviewed(network)[3:], waiting(network)["total"]) == (["post:two"], 0)
    assert len(scores_of(network, "post:two")) == 1


def test_without_the_settings_nothing_is_queued_or_shown(site):
    with MemoryNetwork(site("", one="First.")) as network:
        network.ports.models.answer = review
        assert "reviews" not in network.deploy()
        network.pass_time(HOUR)
        assert not network.ports.models.asked
        assert network.http.get("/api/scores?id=post:one").status_code == 404


def test_the_queue_leaves_the_owner_some_calls_and_goes_on_after_midnight(site):
    with MemoryNetwork(site(**{f"p{n}": "Text." for n in range(QUEUED_CALLS + 4)})) as network:
        network.ports.models.answer = lambda name, input: {"response": GOOD}
        network.deploy()
        network.pass_time(11 * HOUR)
        assert (len(network.ports.models.asked), waiting(network)["total"]) == (QUEUED_CALLS, 5)
        assert network.owner("POST", "/admin/reviews", {"slug": "p0"})["reviews"]
        network.pass_time(HOUR)
        assert waiting(network)["total"] == 0


def test_a_failing_model_holds_nothing_up_and_is_tried_again_on_a_deploy(network, run):
    network.settings["REVIEW_MODEL"] = "sound,flaky"
    good = network.ports.models.answer

    def answer(name, input):
        return {} if (name, shown(input)["slug"]) == ("flaky", "one") else good(name, input)

    network.ports.models.answer = answer
    network.deploy()
    network.pass_time(48 * HOUR)
    assert len(network.ports.models.asked) == 5 + MAX_TRIES
    with network.taking_every_request():
        assert "post:one  gave up  flaky: The model's reply" in run("reviews", "--queued").out
    network.ports.models.answer = good
    network.deploy()
    network.pass_time(1)
    assert (len(reviewed(network)), waiting(network)["total"]) == (6, 0)


def test_the_queue_outlasts_an_outage_and_a_restart(network, run):
    with network.taking_every_request():
        assert run("review", "two", "--queue").out == "Queued post:two.\n"
    network.ports.database.is_down = True
    network.pass_time(1)
    network.ports.database.is_down = False
    network.objects.hosts["budget"].restart()
    network.restart()
    network.pass_time(HOUR)
    assert reviewed(network) == ["post:two"]


def test_an_entry_queued_again_during_its_review_stays_queued(network):
    def answer(name, input):
        if len(network.ports.models.asked) == 1:
            network.query("D1", "UPDATE review_queue SET at = '2026-11-01T12:00:00.001Z'")
        return {"response": GOOD}

    network.ports.models.answer = answer
    network.owner("POST", "/admin/reviews/queue", {"slug": "one"})
    network.pass_time(1)
    assert reviewed(network) == ["post:one"] * 2


@pytest.mark.parametrize("part", ["models", "database"])
def test_a_deploy_stands_when_reviews_cannot_run(network, part):
    if part == "models":
        network.ports.models.answer = None
    else:
        network.ports.database.is_down = True
    reply = network.deploy()
    assert (len(reply["published"]), list(reply["reviews"])) == (3, ["problem"])


def test_the_public_sees_each_model_s_latest_numbers_and_none_of_its_words(network):
    network.owner("POST", "/admin/reviews", {"slug": "one", "models": ["a"]})
    network.ports.models.answer = review
    network.owner("POST", "/admin/reviews", {"slug": "one", "models": ["a", "newer"]})
    public = {"by": "model", "at": "2026-11-01T12:00:00.000Z"}
    public |= {"json_score": 9, "english_score": 8, "clarity_score": 3}
    expected = [public | {"model": "newer"}, public | {"model": "a"}]
    assert scores_of(network, "post:one") == expected
    network.ports.database.is_down = True
    assert scores_of(network, "post:one") == expected
    assert network.http.get("/api/scores?id=post:none").status_code == 404

import random
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from datspace_contract.search.passages import clipped, passages_of
from datspace_contract.search.places import Places, packed
from support import example
from support.searchable import catalog_of, entry

EXAMPLE = example.CATALOG
CATALOG = catalog_of(
    entry("cafe", "Opened two years ago in Zürich.", title="Café"),
    entry("services", "Written in Go and C++ for a synthesizer, on Kubernetes.", title="Services"),
    entry("games", "Written in C# on .NET, with a note on the café.", title="Games"),
    entry("kernel", "Written in C.", title="Kernel"),
    entry("charts", "Drawn in R, served by Node.js on AWS.", title="Charts"),
    entry("post:idle", "Go on, go: nothing to go on but a net, a net and R&D.", title="Go Net"),
    entry("shift", "PostgreSQL migrations in Python, by pgshift. Scalable, and one to trust."),
    entry("post:locks", "Postgres takes a lock. We moved to Rust."),
    entry("patter", "It plays SuperCollider and reports to Mixpanel in JavaScript."),
    entry("post:travel", "From Łódź to a Straße in Tromsø, by İstanbul and Αθήνα."),
    entry("post:japan", "全文検索エンジンをPythonで作りました。猫もいます。"),
    entry("post:china", "我们设计了分布式数据库系统。"),
    entry("post:korea", "나는 서울에서 책을 읽었다."),
    entry("post:thai", "ฉันชอบภาษาไทยมาก"),
    entry("post:hindi", "मुझे हिन्दी पसंद है"),
    entry("tagged", "Nothing to see.", tags=["gardening"]),
    entry("owned", "Built on the Tidal engine, at the office of weights and measures."),
    aliases={"TidalCycles": ["Tidal"], "OWM": ["Office of Weights and Measures"], "k8s": ["kube"]},
)


def slugs(query, catalog=CATALOG):
    return [result.id.partition(":")[2] for result in catalog.search(query, 20, "").results]


def unknown(query):
    return CATALOG.search(query, 10, "").unknownWords


@pytest.mark.parametrize(
    ("query", "found"),
    [
        # Forms of a word, and folding.
        ("synthesizers", ["services"]),
        ("cafe", ["cafe", "games"]),
        *((query, ["cafe"]) for query in ("zurich", "Zu\u0308rich", "ＺＵＲＩＣＨ")),  # noqa: RUF001
        *((query, ["travel"]) for query in ("Lodz", "ŁÓDŹ", "strasse", "tromso", "istanbul")),
        ("ΑΘΗΝΑ", ["travel"]),
        ("gardens", ["tagged"]),
        # Starts and parts of words.
        *((query, ["patter"]) for query in ("Collider", "mix", "panel", "super")),
        ("shift", ["shift"]),
        ("sql", ["locks", "shift"]),
        ("synth", ["services"]),
        ("sy", []),
        # Typos.
        *((typo, ["kernel"]) for typo in ("kernal", "kernl", "kernnel", "kenrel", "jernel")),
        ("kirnal", []),
        # Aliases, both ways, and an owner's.
        *((query, ["services"]) for query in ("k8s", "golang", "cpp", "kube")),
        *((query, ["charts"]) for query in ("nodejs", "Node.js", "aws")),
        ("Amazon Web Services", ["charts", "services"]),
        *((query, ["games"]) for query in ("dotnet", "csharp")),
        *((query, ["owned"]) for query in ("tidalcycles", "owm")),
        # Names before everyday words.
        *((query, ["services", "idle"]) for query in ("Go", "go")),
        ("R", ["charts", "idle"]),
        (".NET", ["games"]),
        ("C++", ["services"]),
        ("c#", ["games"]),
        ("C", ["kernel"]),
        ("Rust", ["locks"]),
        ("Java", []),
        ("Scala", []),
        # Scripts with no spaces, or with suffixes.
        *((query, ["japan"]) for query in ("検索", "エンジン", "ｴﾝｼﾞﾝ", "猫", "検索について")),
        ("数据库", ["china"]),
        *((query, ["korea"]) for query in ("서울", "서울은", "책", "책이")),
        ("ภาษาไทย", ["thai"]),
        ("हिन्दी", ["hindi"]),
        ("हिम", []),
        # Questions.
        ("Has he ever built a kernel?", ["kernel", "owned"]),
        ("?!", []),
    ],
)
def test_finds_best_first(query, found):
    assert slugs(query) == found


@pytest.mark.parametrize("query", ["Postgres", "PostgreSQL", "psql"])
def test_each_spelling_finds_them_all(query):
    assert set(slugs(query)) == {"shift", "locks"}
    assert unknown(query) is None


def test_a_word_that_is_there_also_finds_longer_ones_after_it():
    catalog = catalog_of(
        entry("longer", "Mixpanel, Mixpanel and SuperCollider.", title="Mixpanel"),
        entry("exact", f"Mixing, where things collide. {'And so on. ' * 200}"),
    )
    assert slugs("mix", catalog) == slugs("Collider", catalog) == ["exact", "longer"]


def test_partial_matches_come_with_the_absent_word_named():
    assert set(slugs("Python Rust Scala")) == {"shift", "locks", "japan"}
    assert unknown("Python Rust Scala") == {"scala": []}
    assert slugs("Postgres Rust Scala")[0] == "locks"


def test_a_guess_is_not_passed_off_as_the_word():
    assert unknown("Kernal F#") == {"kernal": ["kernel"], "f#": []}
    assert unknown("mix") == {"mix": ["mixpanel"]}
    assert unknown("서울은") == {"서울은": ["서울"]}
    assert unknown("synthesizers k8s 数据库") is None


def test_a_recruiter_finds_the_cv_and_the_works():
    kotlin = EXAMPLE.search("Kotlin", 10, "https://example.com")
    assert kotlin.pages[0].url == kotlin.results[0].url == "https://example.com/cv"
    assert (kotlin.results[0].id, kotlin.results[0].text) == ("cv", kotlin.pages[0].snippet)
    assert "Kotlin" in kotlin.pages[0].snippet
    assert EXAMPLE.search("Kotlin developer", 10, "https://example.com") == kotlin
    assert EXAMPLE.search("What did she do with apple trees?", 10, "").hits[0].slug == "orchard"


def test_the_limit_holds_for_each_list_and_the_newest_wins_a_tie():
    posts = [entry(f"post:p{n}", "Otters, otters.", date=f"202{n}") for n in range(5)]
    found = catalog_of(entry("work", "An otter, and much else."), *posts).search("otter", 2, "")
    assert [result.id for result in found.results] == ["post:p4", "post:p3"]
    assert ([hit.slug for hit in found.hits], len(found.pages)) == (["work"], 2)


def test_among_equal_matches_those_on_the_topic_of_the_best_come_first():
    best = [entry(f"best{n}", "Otter heron river. Holt spraint.") for n in range(5)]
    others = [entry(f"other{n}", f"Otter a{n} b{n}.") for n in range(20)]
    rest = [entry(f"rest{n}", "River, and a long way after that, the sea.") for n in range(40)]
    catalog = catalog_of(*best, *others, entry("alike", "Otter holt spraint."), *rest)
    assert slugs("otter heron river", catalog)[5] == "alike"


def test_a_snippet_is_the_best_passage_or_else_the_summary():
    filler = "This sentence is here to be passed over, and is long enough to stand all by itself."
    wanted = "The otter met the heron by the river, where both had come to look for breakfast."
    text = f"{filler} An otter. {filler} {wanted} {'word ' * 100}badger {'word ' * 100}"
    catalog = catalog_of(entry("beasts", text, title="Beasts", summary="A summary"))

    def snippet(query):
        return catalog.search(query, 1, "").hits[0].snippet

    assert snippet("otters heron") == wanted
    assert snippet("beasts") == "A summary"
    assert re.fullmatch("…[a-z ]*badger[a-z ]*…", snippet("badger"))


def test_snippets_hold_no_markup():
    for word in ("russet", "tools", "code", "paper", "ledger"):
        found = EXAMPLE.search(word, 20, "")
        assert found.results
        for result in found.results:
            assert not any(mark in result.text for mark in ("](", "**", "`", "##", "\n"))


@pytest.mark.parametrize(
    ("padding", "title", "is_whole"),
    [
        ("word ", "A title of the usual length", True),
        ("漢字", "題", True),
        ('" ', "T " * 400, False),
    ],
)
def test_a_reply_at_the_default_limit_is_under_six_kilobytes(padding, title, is_whole):
    text = f"{padding * 30} otter {padding * 30}"
    kinds = random.Random(0).choices(["work", "post"], k=60)
    entries = [entry(f"{kind}:entry-number-{n}", text, title=title) for n, kind in enumerate(kinds)]
    found = catalog_of(*entries).search("otter", 10, "https://portfolio.example.org")
    assert len(found.model_dump_json(exclude_none=True, indent=2).encode()) <= 5950
    assert found.results and all("otter" in result.text for result in found.results)
    assert (len(found.hits) == len(found.pages) == len(found.results) == 10) == is_whole


def test_a_network_with_no_words_can_be_searched():
    assert catalog_of().search("otter", 10, "").unknownWords == {"otter": []}
    assert slugs("otter", catalog_of(entry("blank", title=""))) == []


@given(st.text("ab .…。é漢", max_size=700), st.integers(10, 100))
def test_passages_lose_nothing_and_clipping_keeps_to_its_size(text, size):
    passages = passages_of(text)
    assert re.sub("[ …]", "", "".join(passages)) == re.sub("[ …]", "", text)
    assert all(len(passage) <= 242 for passage in passages)
    assert len(clipped(text, size, ["漢"]).encode()) <= size


@given(
    st.text(max_size=200)
    | st.lists(st.sampled_from([*'"*():^-+=#. ', "OR", "NEAR", "c", "go", "検"])).map("".join)
)
def test_no_query_is_read_as_syntax(query):
    assert len(CATALOG.search(query, 2, "").results) <= 2


@given(st.sets(st.integers(0, 300_000) | st.sampled_from([65_535, 65_536, 131_072])), st.data())
def test_places_are_read_as_they_were_written(numbers, data):
    places = Places(*packed(sorted(numbers)))
    assert [places[at] for at in range(len(places))] == sorted(numbers)
    other = data.draw(st.integers(0, 400_000) | st.sampled_from([0, *numbers]))
    assert places.before(other) == sum(number < other for number in numbers)
    assert (other in places) == (other in numbers)
    near = [number for number in sorted(numbers) if other <= number < other + 30_000]
    assert list(places.between(other, other + 30_000, 3)) == near[:3]


def test_nothing_of_a_caller_s_is_kept():
    catalog = catalog_of(entry("work", "A synthesizer."))
    assert slugs("synthesizer synthesizers synthesiser secret", catalog) == ["work"]
    assert slugs("synthesizer synthesizers synth", catalog) == ["work"]
    assert list(catalog.index._kept) == ["synthesizer"]
    assert [word for word, _ in catalog.index._kept_longer] == ["synthesizer"]


def test_an_absent_word_is_named_however_late_it_comes():
    present = (
        "opened two years ago written services games note kernel charts drawn served net lock "
        "moved plays reports trust scalable migrations engine tidal"
    )
    assert unknown(f"{present} Erlang kernal 鉄道") == {"erlang": [], "kernal": [], "鉄道": []}

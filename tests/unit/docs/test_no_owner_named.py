"""No test or benchmark depends on whose network is in `content/`."""

from support import example
from support.network import ROOT
from support.owner import mentions


def test_no_test_or_benchmark_names_the_owner():
    sources = [
        path
        for folder in ("tests", "bench")
        for path in (ROOT / folder).rglob("*")
        if path.suffix in (".py", ".js", ".go", ".lua")
    ]
    found = {str(path.relative_to(ROOT)): mentions(path.read_text()) for path in sources}
    assert {name: words for name, words in found.items() if words} == {}


def test_a_mention_is_found_and_a_common_word_is_not():
    named = ["Wren Placeholder", "fm.lantern.example", "rain-radio", "/s/orchard", 'slug="harbour']
    text = " ".join([*named, "an orchard by the harbour", "/s/orchards"])
    assert mentions(text, example.CONTENT) == named

"""The network in `content/`, whatever it holds. Every other test runs on a made-up one."""

from datspace_site.loading.content import load
from support import example
from support.calls import over_json, over_mcp
from support.network import PROJECT, ROOT, Network, new_client
from support.owner import mentions


def test_it_builds_and_answers_its_own_cases_over_mcp_and_json(tmp_path):
    content = load(ROOT)
    with Network(tmp_path, project=PROJECT) as network:
        network.deploy()
        for work in content.works:
            assert network.http.get(f"/s/{work.slug}").status_code == 200
        for case in content.cases:
            for over in (over_mcp, over_json):
                answer = over(network, case.tool, case.input, new_client())
                assert case.fault_in(answer) is None, case.question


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

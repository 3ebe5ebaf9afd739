"""The network in `content/`, whatever it holds. Every other test runs on a made-up one."""

import pytest

from datspace_site.loading.content import load
from support.calls import over_json, over_mcp
from support.network import PROJECT, ROOT, Network, new_client

pytestmark = pytest.mark.slow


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

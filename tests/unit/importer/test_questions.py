"""A recruiter's questions, put to the outside portfolio after `init` and `import`."""

import json
import re
from pathlib import Path

from datspace_contract.content.answerability import Case
from datspace_site.loading.content import load
from support.calls import json_call, mcp_call
from support.memory_app import MemoryNetwork

MOST_CALLS, MOST_BYTES = 2, 6000


def profile(section, *wanted):
    return "get_profile", {"sections": [section]}, wanted


def skills(names, *wanted):
    return "check_skills", {"skills": names.split()}, wanted


# For each row of questions.md, in order: its calls, each with what the answer must hold.
ANSWERS = [
    [skills("Python", '"years":9.', "2017-06")],
    [profile("education", "MSc", "Computer Science", "BSc", "Mathematics")],
    [profile("availability", "contract", "2027-02-01", '"daysPerWeek":3', '"remote":true')],
    [profile("availability", "EUR 850")],
    [profile("availability", '"notStated":["availability.rightToWork"]')],
    [profile("work", "Staff Engineer", "Northwind Freight", "2022-03")],
    [profile("basics", "Lisbon")],
    [profile("languages", "Portuguese", "English", "German")],
    [
        ("search", {"query": "led a team"}, ("work:quayside", "a team of five")),
        ("search", {"query": "leadership"}, ("post:staff-engineer-year-one",)),
    ],
    [skills("Kubernetes", "work:costlens", "certificate", '"listed":true')],
    [skills("Python Rust Scala", '"Rust","found":true', '"Scala","found":false')],
    [("search", {"query": "Postgres"}, ("work:pgshift", "post:postgres-lock-queues"))],
    [("list_entries", {"kind": "post", "since": "2025", "until": "2025"}, ('"total":2',))],
    [
        ("get_profile", {"sections": ["publications", "awards"]}, ('"publisher"', '"awarder"')),
        ("search", {"query": "talks"}, ('"unknownWords":{"talks":[]}',)),
    ],
    [
        ("search", {"query": "cut migration incidents to zero", "limit": 3}, ("work:pgshift",)),
        ("fetch", {"id": "work:pgshift"}, ("from 11 a year to 0", "git.example.org/ines/pgshift")),
    ],
]


def cases(question, calls):
    return [Case(question=question, tool=t, input=given, mustContain=m) for t, given, m in calls]


def test_each_question_is_answered_within_two_calls_and_6_kb(shared, datspace, monkeypatch):
    old = shared / "fixtures" / "portfolio"
    assert datspace("init", "mine").code == 0
    monkeypatch.chdir("mine")
    assert datspace("import", old).code == 0
    # The old site's own invention, which its owner moves by hand.
    cv = json.loads(Path("content/profile.json").read_bytes())
    cv["availability"] = json.loads((old / "data/availability.json").read_bytes())
    Path("content/profile.json").write_text(json.dumps(cv))
    private = [cv["basics"]["phone"], *map(cv["basics"]["location"].get, ["address", "postalCode"])]
    questions = re.findall(r"^\| (.+\?) \|", (old / "questions.md").read_text(), re.MULTILINE)

    faults = []
    with MemoryNetwork(load(Path.cwd()).network) as network:
        network.deploy()
        for question, calls in zip(questions, ANSWERS, strict=True):
            assert len(calls) <= MOST_CALLS
            texts = []
            for case in cases(question, calls):
                reply = json_call(network, case.tool, case.input)
                result = mcp_call(network, case.tool, case.input)
                answers = reply.json(), result["structuredContent"]
                faults += [(question, fault) for a in answers if (fault := case.fault_in(a))]
                texts.append(reply.text)
            assert len("".join(texts).encode()) <= MOST_BYTES, question
            assert not any(field in text for field in private for text in texts)
    assert faults == []

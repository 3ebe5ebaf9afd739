"""`datspace skills --from` finds an ad's requirements, and shows what a screener will see."""

import pytest

from datspace_cli.failure import Misuse
from datspace_cli.job_ad import MOST_BYTES, read_ad, requirements_in

AD = """\
Senior Backend Engineer
Location: Berlin

About Acme
Acme is a fintech that uses machine learning to change payments.

What you'll do
- Write services in Python or Go, and go the extra mile for customers

Requirements:
• 5+ years of Python
• Experience with Kafka, Pulsar or
  RabbitMQ
• You have spent at least 3 years looking after Kubernetes, and you react quickly to alarms.
• Basket weaving
• Fluent German

Nice to have
Rust experience
Legal drafting
Kotlin

Benefits
- Free Docker training
Skills training in Java

Acme is an equal opportunity employer. Your privacy matters.
"""
ASKED = [
    "Python or Go",
    "5+ years of Python",
    "Experience with Kafka, Pulsar or RabbitMQ",
    "3 years of Kubernetes",
    "Basket weaving",
    "Fluent German",
    "Rust experience",
    "Legal drafting",
    "Kotlin",
]


@pytest.mark.parametrize(
    "saved", [AD, f"\ufeff{AD}", AD.replace("\n", "\r\n"), AD.replace(" ", "\xa0")]
)
def test_the_requirements_are_found_and_the_rest_is_skipped(tmp_path, saved):
    (file := tmp_path / "ad.txt").write_bytes(saved.encode())
    assert requirements_in(read_ad(str(file))) == ASKED


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.7", "a PDF"),
        (b"PK\x03\x04", "word processor"),
        (AD.encode("utf-16"), "not UTF-8"),
        (AD.encode("cp1252"), "not UTF-8"),
        (b"x" * (MOST_BYTES + 1), "over 100 KB"),
        (b"", "No requirements"),
    ],
    ids=range(6),
)
def test_another_kind_of_file_is_refused_by_name(tmp_path, data, cause):
    (file := tmp_path / "ad.txt").write_bytes(data)
    with pytest.raises(Misuse, match=cause):
        requirements_in(read_ad(str(file)))

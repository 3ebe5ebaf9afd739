"""`datspace cv`."""

import json
import subprocess

import pytest

from datspace_cli.commands.cv import cv
from datspace_cli.failure import Failure, Misuse
from support.pdf import read_pdf, text_of
from support.small_site import build_site, write_files

PHONE = "+44 20 7946 0000"
RESUME = {
    "basics": {
        "name": "Ada",
        "label": "Weaver",
        "phone": PHONE,
        "location": {"postalCode": "2079-460"},
    },
    "work": [
        {"name": "Mill", "position": "Lead", "highlights": ['Wove "silk"', "Dyed", "Led six"]},
        {"name": "Mill", "position": "Hand", "startDate": "2001", "endDate": "2001"},
        {"name": "Mill", "position": "Hand", "startDate": "1999", "endDate": "1999"},
        {"name": "Café Loom", "position": "Cook", "highlights": ["Baked"]},
    ],
    "skills": [{"name": "Indigo"}],
    "interests": [{"name": "Moths"}],
}


@pytest.fixture
def tailor(tmp_path, monkeypatch):
    site = 'name = "Weft"\ndescription = "Woven things."\nbands = ["io"]'
    write_files(tmp_path, {"site.toml": site, "profile.json": json.dumps(RESUME)})
    monkeypatch.chdir(tmp_path)

    def tailor(text):
        (tmp_path / "tailored").mkdir(exist_ok=True)
        (tmp_path / "tailored" / "acme.toml").write_text(text, "utf-8")
        cv("acme")
        return text_of("tailored/acme.pdf")

    return tailor


def test_it_chooses_and_orders(tailor):
    lines = tailor("""
        headline = "Dyer"
        phone = true
        paper = "Letter"
        sections = ["Skills", "work"]
        jobs = [{name = "café", highlights = []}, {name = "lead", highlights = ["led", "silk"]}]
    """)
    assert lines == [
        *("Ada", "Dyer", PHONE, "Skills", "Indigo", "Work", "Cook, Café Loom"),
        *("Lead, Mill", "• Led six", '• Wove "silk"'),
    ]
    assert "(letter)" in read_pdf("pdfinfo", "tailored/acme.pdf")
    assert tailor('phone = "555 0100"')[2] == "555 0100"


def test_false_takes_out_a_phone_number_that_the_site_shows(tailor, tmp_path):
    with (tmp_path / "content" / "site.toml").open("a") as settings:
        settings.write('\npublish = ["phone"]')
    assert PHONE in tailor('headline = "Dyer"') and PHONE not in tailor("phone = false")


def test_a_starting_file_is_offered_and_gives_the_whole_cv(tailor, tmp_path):
    with pytest.raises(Failure, match="datspace cv acme --new"):
        cv("acme")
    cv("acme", new=True)
    with pytest.raises(Failure, match="is there already"):
        cv("acme", new=True)
    cv("tailored/acme.toml")
    whole = text_of("tailored/acme.pdf")
    assert PHONE not in whole
    assert whole == text_of(
        build_site(tmp_path, {"profile.json": json.dumps(RESUME)}).out / "cv.pdf"
    )


def test_it_is_neither_published_nor_committed(tailor, tmp_path):
    assert PHONE in tailor("phone = true")
    site = build_site(tmp_path, {"profile.json": json.dumps(RESUME)})
    assert [file.name for file in site.out.rglob("*.pdf")] == ["cv.pdf"]
    assert PHONE not in text_of(site.out / "cv.pdf") and not list(site.out.rglob("*acme*"))
    subprocess.run(["git", "init", "-q"], check=True)
    offered = subprocess.check_output(["git", "status", "--porcelain"], text=True)
    assert "content/" in offered and "tailored" not in offered


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[[jobs]]\nname = "Forge"', 'Forge.* is not in the CV, which has "Lead, Mill"'),
        ('[[jobs]]\nname = "Hand"', r'could be "Hand, Mill \(2001\)" or "Hand, Mill \(1999\)"'),
        ('[[jobs]]\nname = "Cook"\nhighlights = ["Dyed"]', 'Dyed.* which has "Baked"'),
        ('sections = ["awards"]', 'awards.* which has "work", "skills"'),
        ('sections = ["work", "Work"]', "chosen twice"),
        ('phone = "maybe"', "phone: must be true or false"),
        ('[[jobs]]\nname = "Cook"\nphone = true', r"jobs\.0\.phone"),
    ],
)
def test_a_choice_that_the_cv_lacks_is_an_error(tailor, tmp_path, text, message):
    with pytest.raises(Failure, match=message):
        tailor(text)
    assert not (tmp_path / "tailored" / "acme.pdf").exists()


def test_a_name_stays_in_the_folder(tailor):
    with pytest.raises(Misuse):
        cv("../content/static/cv", new=True)

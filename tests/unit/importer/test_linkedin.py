"""LinkedIn's data export, and a CV in a file of its own."""

import json
import zipfile

import pytest

from datspace_importer.linkedin import archive
from datspace_importer.linkedin.prose import is_contact, summary_and_highlights
from datspace_importer.linkedin.tables import Row
from support.linkedin import EXPORT, zipped


def cv(move):
    return json.loads((move.project / "content/profile.json").read_bytes())


def test_the_export_alone_makes_the_owners_site(move):
    move(EXPORT)
    assert cv(move) == {
        "basics": {
            "name": "Inês Marão",
            "label": "Engineer",
            "summary": "I build queues.\nI teach.",
            "location": "Porto, Portugal",
            "url": "https://ines.example",
            "profiles": [
                {"network": "X", "username": "ines", "url": "https://x.com/ines"},
                {"network": "GitHub", "url": "https://github.com/ines"},
            ],
        },
        "work": [
            {
                "name": "Quay, Ltd",
                "position": "Staff Engineer",
                "startDate": "2021-03",
                "summary": "Freight.",
                "highlights": ["Cut waits by 40%", "Led five; hired two"],
            },
            {"name": "Quay, Ltd", "position": "Intern", "startDate": "2015", "endDate": "2016-01"},
        ],
        "education": [
            {"institution": "Douro", "studyType": "MSc", "startDate": "2012", "courses": ["Chess"]}
        ],
        "skills": [{"keywords": ["Python", "C++", "C"]}],
        "languages": [{"language": "German", "fluency": "Limited working"}],
        "certificates": [{"name": "CKA", "issuer": "CNCF", "date": "2022-05"}],
        "projects": [{"name": "Kite", "url": "https://kite.example", "description": "It flies."}],
        "publications": [{"name": "On locks", "publisher": "Press", "releaseDate": "2019-11-21"}],
        "awards": [{"title": "Prize", "date": "2018-06"}],
    }
    everything = b"".join([*move.snapshot().values(), *move.snapshot(move.built).values()])
    assert b"hush" not in everything.lower() + json.dumps(move.report).lower().encode()
    assert b"Robin" not in everything
    assert "Inês Marão" in (move.built / "index.html").read_text().partition("</title>")[0]


SAVED = {
    "zip": None,
    "BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "notes above": lambda text: f'Notes:\n"Some, are; missing"\n\n{text}'.encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_however_it_was_saved(move, way):
    move.write(EXPORT)
    move.run()
    expected = cv(move)
    (move.project / "content/profile.json").unlink()
    if save := SAVED[way]:
        move.write({name: save(text) for name, text in EXPORT.items()})
    else:
        move.old = zipped(move.old / "a.zip", {f"Export/{n}": t for n, t in EXPORT.items()})
    assert move.run().code == 0 and cv(move) == expected


def test_semicolons(move):
    jobs = "Company Name;Title;Started On;Finished On;;\nQuay, Ltd;Cook;Mar-21;01.04.2022;;\n;;;;;"
    move({"Profile.csv": "First Name;Last Name\nKim;Lee", "Positions.csv": jobs})
    job = {"name": "Quay, Ltd", "position": "Cook", "startDate": "2021-03", "endDate": "2022-04"}
    assert cv(move)["work"] == [job]


@pytest.mark.parametrize(
    "said", ["Mar 2021", "Mar-21", "21-Mar", "01/03/2021", "3/1/21", "2021-03-01", "44256"]
)
def test_a_month_after_a_spreadsheet(said):
    assert Row("a.csv", 2, {"on": said}).date("On") == "2021-03"


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"Publications.csv": "Name,Published On\nA,03/04/2021"}, "Publications.csv:2: “Publi"),
        ({"Positions.csv": EXPORT["Positions.csv"] + "A,B,,,2020,mars-21"}, "not one clear date"),
        ({"Profile.csv": "First Name,Last Name,Address,Headline\nA,B,1,Hush Road,"}, "too many"),
        (
            {"Profile.csv": EXPORT["Profile.csv"].split("\n")[0] + '\nA,B,,,,"Cook,,,Hush'},
            "too few",
        ),
        ({"Profile.csv": "Hush,Hush"}, "no line names the columns"),
        ({"Skills.csv": "Name\nDvořák".encode("cp1250")}, "encoding"),
        ({"Skills.csv": "Name\nЛюди и жизнь людей".encode("cp1251")}, "encoding"),
    ],
)
def test_what_is_unclear_is_refused(move, files, words):
    move.write(EXPORT | files)
    before = move.snapshot()
    refused = move.run()
    assert refused.code == 1 and words in refused.err and "Hush" not in refused.err
    assert move.snapshot() == before


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"../a.csv": ""}, "outside itself"),
        ({"a\\..\\..\\a.csv": ""}, "outside itself"),
        ({"/a.csv": ""}, "outside itself"),
        ({"Skills.csv": "a" * 1_000_001}, "over 1,000,000 bytes"),
        ({"film.mp4": "a" * 2_000_001}, "unpacks to over"),
    ],
)
def test_a_zip_past_its_limits(move, monkeypatch, files, words):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 2_000_000)
    refused = move.datspace("import", zipped(move.old / "a.zip", EXPORT | files))
    assert refused.code == 1 and words in refused.err


def test_a_zip_that_cannot_be_read_within_a_limit(move):
    path = zipped(move.old / "a.zip", EXPORT, zipfile.ZIP_BZIP2)
    assert "compression" in move.datspace("import", path).err
    path.write_bytes(path.read_bytes()[:200])
    assert "damaged" in move.datspace("import", path).err


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Intro\n- One\n  more\n* Two\n\nAfter", ("Intro\nAfter", ["One more", "Two"])),
        ("•\tOne • Two", ("", ["One", "Two"])),
        ("From 5 - 9, at -3 °C.  Next.", ("From 5 - 9, at -3 °C.\nNext.", [])),
    ],
)
def test_bullets(text, expected):
    assert summary_and_highlights(text) == expected


def test_a_figure_is_no_phone_number():
    assert all(map(is_contact, ["+351 912 345 678", "(555) 010-4477", "020 7946 0000"]))
    figures = [
        "1 000 000 000 rows",
        "2015-2019",
        "+40% in 2020",
        "p99 @ 3.5ms",
        "01.03.2021 - 2022",
    ]
    assert list(filter(is_contact, figures)) == []


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("cv.pdf", "JSON Resume"),
        ("cv.docx", "JSON Resume"),
        ("a.json", "basics.name"),
        ("a.txt", "a folder of Markdown"),
    ],
)
def test_other_files_are_told_what_is_taken(move, name, words):
    move.write({name: "{}"})
    refused = move.datspace("import", move.old / name)
    assert refused.code == 1 and words in refused.err

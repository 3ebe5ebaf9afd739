"""The CV as a file, read back as an applicant-tracking system reads it."""

import json
import subprocess
import sys
import unicodedata

import pytest

from datspace_cli.project.project import Project
from datspace_cli.project.toolchain import Toolchain
from datspace_contract.hosting.redirects import TABLE_PATH, Redirects
from datspace_site.cv import pdf
from datspace_site.loading.content import load
from datspace_site.render import render_pages
from support.network import ROOT
from support.pdf import pages_of, read_pdf, text_of
from support.sample_cv import PRIVATE, WHOLE
from support.small_site import build_site, entry, write_files


def built(root, resume, files=None, settings=""):
    return build_site(root, {"profile.json": json.dumps(resume)} | (files or {}), settings)


def published(root, install=None):
    builder, warnings = render_pages(load(root), root, install=install)
    assert not warnings
    return builder.files


def install_once(folder, packages):
    """Into this repository's folder, so that no run fetches a font again."""
    project = Project(ROOT)
    return Toolchain(project).npm_install(project.private / "fonts" / folder.name, packages)


@pytest.mark.parametrize(
    ("name", "role", "deed", "font"),
    [
        ("Inês Łukasz-Nguyễn", "Staff officer", "Fixed the first workflow", "geist"),
        ("Анна Ковальчук", "Инженер", "Перевела платежи", "geist"),
        ("山田 太郎", "エンジニア", "決済基盤を設計した", "noto-sans-jp"),
    ],
)
def test_the_text_extracts_in_reading_order(tmp_path, name, role, deed, font):
    jobs = [
        {"name": "Mill", "position": role, "startDate": "2021-03", "highlights": [deed, "Wove"]},
        {"name": "Loom", "position": "Hand", "startDate": "2017", "endDate": "2021-02"},
    ]
    basics = {"name": unicodedata.normalize("NFD", name), "label": role, "email": "a@example.org"}
    built(tmp_path, {"basics": basics, "work": jobs, "skills": [{"name": "Dyeing"}]})
    files = published(tmp_path, install_once)
    (file := tmp_path / "cv.pdf").write_bytes(files["/cv.pdf"])
    assert text_of(file) == [
        *(name, role, "a@example.org", "Work"),
        *(f"{role}, Mill", "Mar 2021 – present", f"• {deed}", "• Wove"),
        *("Hand, Loom", "2017 – Feb 2021", "Skills", "Dyeing"),
    ]
    embedded = [row.split()[-5] for row in read_pdf("pdffonts", file).splitlines()[2:]]
    assert set(embedded) == {"yes"}
    assert b"SIL Open Font License" in files[f"/licences/{font}.txt"]
    assert f"CV of {name}" in read_pdf("pdfinfo", file)


def test_it_has_links_and_a_language_and_nothing_withheld(tmp_path):
    site = built(tmp_path, WHOLE, settings='language = "en-GB"')
    file = site.out / "cv.pdf"
    links, metadata = read_pdf("pdfinfo", "-url", file), read_pdf("pdfinfo", "-meta", file)
    assert f"mailto:{WHOLE['basics']['email']}" in links and WHOLE["basics"]["url"] in links
    assert "en-GB" in metadata
    everything = "\n".join([*text_of(file), links, metadata, file.read_text("latin-1")])
    assert not [value for value in PRIVATE if value in everything]
    assert "/cv.pdf" in site.values("/cv", "main a") and "(/cv.pdf)" in site.text("/cv.md")


def test_typst_markup_stays_text(tmp_path):
    typed = '#read("/x") *b* _i_ $x$ @ref <l> `r` // c /* -- ~ \\u{41} ] "q" #{1+1}'
    work = [{"name": typed, "summary": "= Head\n- item", "highlights": [typed]}]
    site = built(tmp_path, {"basics": {"name": "#Ada *E*", "summary": typed}, "work": work})
    lines = ["#Ada *E*", typed, "Work", typed, "= Head", "- item", f"• {typed}"]
    assert text_of(site.out / "cv.pdf") == lines


def test_a_character_that_no_font_has_is_named(tmp_path):
    site = built(tmp_path, {"basics": {"name": "A\ufeffda\u2011B \U00013000"}})
    assert text_of(site.out / "cv.pdf") == ["Ada-B ?"]
    assert ["U+13000" in warning for warning in site.warnings] == [True]


@pytest.mark.parametrize(
    ("location", "settings", "paper"),
    [
        (None, "", "A4"),
        (None, 'language = "en-US"', "letter"),
        (None, 'language = "ca"', "A4"),
        ({"countryCode": "CA"}, "", "letter"),
        ({"countryCode": "PT"}, 'language = "en-US"', "A4"),
        ("Austin, U.S.A.", "", "letter"),
        ({"countryCode": "US"}, 'cv_paper = "a4"', "A4"),
    ],
)
def test_the_paper(tmp_path, location, settings, paper):
    site = built(tmp_path, {"basics": {"name": "Ada", "location": location}}, settings=settings)
    assert f"({paper})" in read_pdf("pdfinfo", site.out / "cv.pdf")


def test_no_page_ends_with_a_heading(tmp_path):
    jobs = [
        {"name": f"Mill {n}", "startDate": "2001", "highlights": ["Wove"] * (1 + n * 3 % 8)}
        for n in range(70)
    ]
    pages = pages_of(built(tmp_path, {"basics": {"name": "Ada"}, "work": jobs}).out / "cv.pdf")
    assert len(pages) > 5
    for number, lines in enumerate(pages, 1):
        assert lines[-2:] == ["• Wove", f"Ada · {number}/{len(pages)}"]


def test_it_is_set_once_and_the_same_in_another_process(tmp_path, monkeypatch):
    first = (built(tmp_path, WHOLE).out / "cv.pdf").read_bytes()
    write_files(tmp_path, {"posts/new.md": entry("New", "Words.", date="2020-01-01")})
    monkeypatch.setattr(pdf, "typeset", lambda *_: pytest.fail("it was set again"))
    assert published(tmp_path)["/cv.pdf"] == first
    (tmp_path / ".datspace" / "cache" / "cv" / "public").unlink()
    program = (
        "import sys, pathlib, datspace_site.render as r, datspace_site.loading.content as c\n"
        "root = pathlib.Path(sys.argv[1])\n"
        "sys.stdout.buffer.write(r.render_pages(c.load(root), root)[0].files['/cv.pdf'])\n"
        "assert sys.platform != 'linux' or 'typst' not in sys.modules, 'not on another core'"
    )
    assert subprocess.check_output([sys.executable, "-c", program, tmp_path]) == first


def test_the_owners_file_wins(tmp_path):
    site = built(tmp_path, WHOLE, {"static/cv.pdf": "%PDF mine"})
    assert site.text("/cv.pdf") == "%PDF mine" and not site.warnings


@pytest.mark.parametrize(
    ("rule", "old", "new"),
    [
        ("/cv.pdf /files/cv.pdf 301", "/cv.pdf", "/files/cv.pdf"),
        ("/cv.pdf https://example.org/mine", "/cv.pdf", "https://example.org/mine"),
        ("/:name.pdf /files/:name.pdf", "/cv.pdf", "/files/cv.pdf"),
        ("/resume.pdf /cv.pdf", "/resume.pdf", "/cv.pdf"),
        ("/:any /cv", "/other", "/cv"),
    ],
)
def test_an_old_address_keeps_working(tmp_path, rule, old, new):
    site = built(tmp_path, WHOLE, {"_redirects": rule, "static/files/cv.pdf": "%PDF"})
    assert Redirects.loads(site.text(TABLE_PATH)).find(old).target == new
    assert (site.out / "cv.pdf").exists() == (old != "/cv.pdf")
    assert not site.warnings


@pytest.mark.parametrize("target", ["/cv", "/cv/#work", "https://weft.example/cv"])
def test_the_download_does_not_lead_back_to_its_page(tmp_path, target):
    domain = '[domains]\nio = "weft.example"'
    site = built(tmp_path, WHOLE, {"_redirects": f"/cv.pdf {target}"}, domain)
    assert (site.out / "cv.pdf").read_bytes().startswith(b"%PDF")
    assert Redirects.loads(site.text(TABLE_PATH)).find("/cv.pdf") is None

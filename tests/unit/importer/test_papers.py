"""Papers and talks become entries of sections."""

import tomllib

import pytest

HUGO = {"hugo.toml": 'baseURL = "https://old.example.org/"\ntitle = "Weirs"\n'}
SCHOLAR = {
    "_config.yml": "title: Weirs\nauthor: Sam Example\nscholar:\n  bibliography: papers.bib\n",
    "publications.md": "---\ntitle: Publications\npermalink: /publications/\n---\n"
    "{% bibliography %}",
}
BIB = r"""---
---
@string{wl = {Weir Letters}}
@Article{silt2024,
  Title = {Silt in {W}eirs: 50% of the flow \& more},
  author = {M{\"u}ller, J\'{e}r\^ome and van der Berg, Ada and {Weirs and Locks Ltd} and others},
  journal = wl, volume = 3, number = {2}, pages = {10--19}, year = 2024, month = mar, % ZZSECRET
  doi = {https://doi.org/10.1000/a\_b}, pdf = {silt.pdf}, arxiv = {2403.00001},
  abstract = {We measure \emph{silt} at $\beta$.},
  file = {:/home/sam/ZZSECRET.pdf:PDF}, annote = {ZZSECRET weak},
}
% @article{rejected, title = {ZZSECRET one}, year = 2023}
@comment{
@article{withdrawn, title = {ZZSECRET two}, year = 2023}
}
@misc{broken, title = {Never closed, year = 2020
@inproceedings{locks, title = "Locks", author = "Sam Example", booktitle = "Canals", year = "2021"}
"""


def page(move, path):
    return (move.built / f"{path}.html").read_text()


def test_a_publication_shows_its_facts(move, shared):
    move.old = shared / "fixtures/imports/publication-facts/site"
    html = page(move({}), "papers/silt")
    for fact in ("ZZCOAUTHOR Lee", "ZZVENUE Letters", "ZZABSTRACT", "A poster is coming"):
        assert fact in html
    assert 'href="https://doi.org/10.0000/zzdoi"' in html
    assert 'href="https://example.net/zzpaper.pdf"' in html
    assert move.leads("/publication/silt/") == "/papers/silt"
    assert move.leads("/publication/") == "/papers/"


def test_hugo_blox_names_its_authors_and_files_by_convention(move):
    paper = """---
title: Silt
date: 2024-03-05
authors: [admin, Ada Lee]
author_notes: ["", Equal contribution]
publication: In *Weir Letters*
publication_types: ["2"]
doi: soon
url_code: ""
url_slides: gone.pdf
links: [{name: Press, url: "https://example.net/press"}]
---
"""
    talk = "---\ntitle: Soon\nevent: WeirConf\ndate: 2999-01-02\npublishDate: 2024-01-01\n---\n"
    files = {"index.md": paper, "silt.pdf": "%PDF", "cite.bib": "@misc{a, title={Silt}}"}
    move(
        HUGO
        | {f"content/publication/silt/{name}": text for name, text in files.items()}
        | {"content/authors/admin/_index.md": "---\ntitle: Sam Example\n---\n"}
        | {"content/event/soon.md": talk}
    )
    front, body = move.entry("papers/silt")
    assert front["authors"] == ["Sam Example", "Ada Lee"]
    assert front["author_notes"] == "Ada Lee: Equal contribution"
    assert (front["venue"], front["format"]) == ("In Weir Letters", "Journal article")
    assert (front["pdf"], front["cite"]) == ("silt.pdf", "cite.bib")
    assert body == "- [Press](https://example.net/press)"
    assert any("soon was left out: it is not a DOI" in note for note in move.notes)
    assert any("gone.pdf leads nowhere" in note for note in move.notes)
    assert "2999-01-02" in page(move, "talks/soon")


def test_academicpages_collections_keep_their_addresses(move):
    move(
        {
            "_config.yml": "collections:\n  publications: {output: true}\n  talks: {output: true}",
            "_publications/2020-01-02-silt.md": "---\ntitle: Silt\npermalink: /publication/silt\n"
            "venue: Weir Letters\npaperurl: /files/silt.pdf\n"
            "citation: 'Sam. &quot;Silt.&quot; <i>Weir Letters</i>.'\n---\n",
            "_talks/2021-01-02-locks.md": "---\ntitle: Locks\ntype: Tutorial\nvenue: Canals\n---\n",
            "talks.html": "---\npermalink: /talks/\n---\n{% for t in site.talks %}x{% endfor %}",
            "files/silt.pdf": "%PDF",
        }
    )
    front, _ = move.entry("papers/silt")
    assert (front["pdf"], front["citation"]) == ("/files/silt.pdf", 'Sam. "Silt." Weir Letters.')
    assert move.leads("/publication/silt") == "/papers/silt"
    assert move.leads("/talks/2021-01-02-locks.html") == "/talks/locks"
    assert "Tutorial" in page(move, "talks/locks")


def test_notes_on_papers_stay_posts(move):
    move(HUGO | {"content/papers/read.md": "---\ntitle: Read\ndate: 2024-03-05\n---\nGood."})
    assert move.entry("posts/read")[1] == "Good."


@pytest.mark.parametrize("saved", [BIB, "\ufeff" + BIB.replace("\n", "\r\n")], ids=["lf", "crlf"])
def test_a_bibliography_becomes_papers_and_keeps_its_secrets(move, saved):
    move(SCHOLAR | {"_bibliography/papers.bib": saved, "assets/pdf/silt.pdf": "%PDF"})
    assert move.entry("papers/silt2024")[0] == {
        "title": "Silt in Weirs: 50% of the flow & more",
        "date": "2024-03",
        "authors": ["Jérôme Müller", "Ada van der Berg", "Weirs and Locks Ltd", "et al."],
        "venue": "Weir Letters, 3(2), 10–19",
        "abstract": "We measure silt at β.",
        "doi": "10.1000/a_b",
        "pdf": move.leads("/assets/pdf/silt.pdf"),
        "preprint": "https://arxiv.org/abs/2403.00001",
    }
    assert move.report["counts"]["papers"] == 2
    assert move.leads("/publications/") == "/papers/"
    assert not any(b"ZZSECRET" in data for data in move.snapshot().values())
    assert move.noted("_bibliography/papers.bib:16", "@misc{broken was not imported")
    assert move.noted("_bibliography/papers.bib:0", "annote, file")


def test_papers_that_are_only_cited_are_not_the_owners(move):
    move(
        {
            "_config.yml": "author: Sam Example\n",
            "_posts/2024-03-05-a.md": "---\ntitle: A\n---\nSee.\n{% bibliography --cited %}",
            "reading.md": "---\ntitle: Reading\n---\nGood ones.\n{% bibliography %}",
            "_bibliography/references.bib": "@misc{a, title={Theirs}, author={Ada Lee}}",
        }
    )
    assert not (move.project / "content/papers").exists()
    assert move.noted("_bibliography/references.bib:0", "do not name you")


def test_a_paper_that_no_page_listed_is_a_draft(move):
    listing = SCHOLAR["publications.md"].replace("%}", "-q @*[status!=review] %}")
    bib = "@misc{out, title={Out}}\n@misc{held, title={Held}, status={review}}"
    move(SCHOLAR | {"publications.md": listing, "_bibliography/papers.bib": bib})
    assert "draft" not in move.entry("papers/out")[0]
    assert move.entry("papers/held")[0]["draft"]


def test_an_owners_section_gains_keys_and_loses_none(move):
    settings = move.project / "content/site.toml"
    own = '\n[sections.papers]\ntitle = "Mine"\n[sections.papers.keys]\nprize = "text"\n'
    settings.write_text(settings.read_text() + own)
    move(SCHOLAR | {"_bibliography/papers.bib": "@misc{a, title={A}, journal={J}}"})
    assert tomllib.loads(settings.read_text())["sections"]["papers"] == {
        "title": "Mine",
        "keys": {"prize": "text", "authors": "list", "venue": "text"},
    }

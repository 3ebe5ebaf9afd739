"""The CV, from its file to each place where it is published."""

import json

import pytest
from jsonschema import Draft7Validator, Draft202012Validator, FormatChecker
from selectolax.lexbor import LexborHTMLParser

from datspace_cli.project.build import build
from datspace_cli.project.project import Project
from datspace_cli.project.toolchain import Toolchain
from datspace_contract.tools import TOOLS
from datspace_site.cv.dates import is_current, iso_date
from datspace_site.cv.page import as_resume
from datspace_site.cv.profile import cv_entry, read_profile
from datspace_site.loading.content import load
from datspace_site.loading.reading import Reader
from datspace_site.markdown import prose
from support import example
from support.browser import ROOT
from support.memory_app import MemoryNetwork
from support.restyled_site import rendered, write_site
from support.sample_cv import PRIVATE, WHOLE, changed

SPARSE = {
    "basics": {"name": "Zoë Example", "profiles": [{"network": "Chat", "username": "zoe"}]},
    "work": [{"name": "Mill"}, {"position": "Hand", "startDate": "2001", "endDate": "Spring 2009"}],
    "projects": [{"name": "Jacquard"}],
    "skills": [{"keywords": ["indigo"]}],
}


@pytest.fixture(scope="module")
def schema():
    project = Project(ROOT)
    folder = project.private / "resume-schema"
    modules = Toolchain(project).npm_install(folder, ["@jsonresume/schema@1.3.1"])
    text = (modules / "@jsonresume" / "schema" / "schema.json").read_text("utf-8")
    return Draft7Validator(json.loads(text), format_checker=FormatChecker())


@pytest.fixture
def read(tmp_path):
    """Gives the profile, or None, and every warning and problem as one text."""
    (tmp_path / "content").mkdir()

    def read(resume):
        (tmp_path / "content" / "resume.json").write_text(json.dumps(resume))
        reader = Reader(tmp_path)
        profile = read_profile(reader, example.BUNDLE.site)
        return profile, "\n".join([*reader.problems, *reader.warnings])

    return read


def texts_in(value):
    if isinstance(value, dict | list):
        parts = value.values() if isinstance(value, dict) else value
        return [text for part in parts for text in texts_in(part)]
    return [value] if isinstance(value, str) else []


def get_profile(root, query=""):
    with MemoryNetwork(load(root).network) as network:
        reply = network.http.get(f"/api/profile{query}").json()
    del reply["apiVersion"]
    Draft202012Validator(TOOLS["get_profile"].listing()["outputSchema"]).validate(reply)
    return reply


@pytest.mark.parametrize(
    "saved",
    [
        changed("work", endDate="Present"),
        changed("work", endDate="", summary=None),
        changed("work", "name", "url", company="Mill", website="mill.example.com"),
        changed("work", "startDate", start_date="March 2020", highlights="Led six"),
        changed("work", highlights=["", " Led six "]),
        changed("basics", "url", website="//zoe.example.com", picture="", pronouns=""),
        changed("basics", email="mailto:zoe@example.com"),
        changed("education", "score", gpa=3.9),
        changed("awards", date=2021),
        changed("languages", "language", "fluency", name="Norn", level="Halting"),
        changed("availability", "openTo", "rate", open_to="contract", day_rate_eur=850),
        changed("availability", daysPerWeek=3.0, remote="No", **{"from": "1 Feb 2027"}),
        WHOLE | {"$schema": "x", "meta": {"editor": {}}, "work": [*WHOLE["work"], {"name": ""}]},
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, saved):
    profile, said = read(saved)
    assert (as_resume(profile), said) == (as_resume(read(WHOLE)[0]), "")


@pytest.mark.parametrize(
    ("saved", "is_read", "message"),
    [
        (changed("work", hilights=["a"]), True, "did you mean highlights?"),
        (changed("work", company="Other"), True, 'work.0: "company" is not a key'),
        (changed("work", url="javascript:alert(1)"), True, "is not a web address"),
        (changed("work", startDate="03/09/2020"), True, "is not one clear date"),
        (changed("work", name="Mill\0"), True, "work.0.name: U+0000 cannot be shown"),
        (changed("basics", summary="wa.me/442079460321"), False, "the phone is withheld, but"),
        (changed("basics", summary="Ring 020 7946 0321"), False, "the phone is withheld, but"),
        (changed("work", location="7 Quince Yard, Unst"), False, "the address is withheld, but"),
        (changed("basics", summary="Post to ze94qx"), False, "the postalCode is withheld, but"),
        (changed("references", private=True), False, "references.0.private: would not keep"),
        (changed("availability", until="2020-06"), False, "availability.until: is not read, so"),
        (changed("availability", available=False), False, "would be shown as available"),
        (changed("availability", status="Not looking"), False, "would be shown as available"),
        (changed("availability", available="now"), True, "is not a key of the CV"),
        (changed("work", visible=False), False, "work.0.visible: would not keep"),
        (changed("work", endDat="2021"), False, "work.0.endDat: is not a key of the CV; write"),
        (changed("basics", image="data:image/png;base64,AA"), True, "basics.image: is left out"),
        (WHOLE | {"contact": {"email": "z@example.com"}}, True, "basics.email is left out"),
        (changed("basics", name=" "), False, "basics.name: is missing"),
        (changed("basics", email="zoe at example"), False, "basics.email: must be an email"),
        (changed("work", summary={"en": "a"}), False, "work.0.summary: must be text"),
        (changed("work", start_date="2001"), False, "startDate is given twice"),
        (changed("availability", daysPerWeek="n/a"), False, "must be a number up to 7"),
        (changed("availability", **{"from": "1/2/2027"}), False, "is not one clear date"),
        ([WHOLE], False, "resume.json: must be an object"),
    ],
)
def test_nothing_is_passed_over_in_silence(read, saved, is_read, message):
    profile, said = read(saved)
    assert message in said
    assert (profile is not None) == is_read


def test_dates():
    dates = {
        **dict.fromkeys(["2024-9", "09/2024", "Sept. 2024", "september 2024"], "2024-09"),
        **dict.fromkeys(["2024/09/13", "13.9.2024", "Sep 13th, 2024"], "2024-09-13"),
        "2024-09-13T23:00:00.000Z": "2024-09-13",
        **dict.fromkeys(["3/9/2024", "2024-13", "2019-21", "2023-02-29", "24", "Spring 2024", ""]),
    }
    assert {written: iso_date(written) for written in dates} == dates


@pytest.mark.parametrize("resume", [WHOLE, SPARSE, changed("basics", location="Lerwick"), None])
def test_resume_json_meets_the_schema_and_reads_back_as_itself(read, schema, resume):
    published = as_resume(read(resume)[0] if resume else example.BUNDLE.profile)
    schema.validate(published)
    assert as_resume(read(published)[0]) == published


def test_a_job_with_an_unclear_end_has_still_ended(read):
    assert as_resume(read(SPARSE)[0])["work"][1]["endDate"] == "2009"


@pytest.mark.parametrize("key", ["end", "until", "end_year"])
def test_an_end_by_another_name_ends_a_job(read, key):
    [job] = read(changed("work", **{key: "2022"}))[0].work
    assert (job.endDate, is_current(job)) == ("2022", False)


def test_an_end_with_no_year_is_not_given_as_a_job_that_goes_on(read):
    [job] = as_resume(read(changed("work", endDate="last spring"))[0])["work"]
    assert not {"startDate", "endDate"} & set(job)


@pytest.mark.parametrize(
    "location",
    [
        "12 Example Street, Leeds LS1 4AB",
        "Leeds LS1 4AB",
        "Example Cottage, Mill Lane, Leeds",
        "Examplestraße, Berlin",
        "The Examples\nHeadingley\nLeeds\nUK",
        "東京都千代田区１丁目",
        {"city": "12 Example Street, Leeds"},
        {"region": "WY LS1 4AB"},
        "The Laurels, Otley",
        "Example Manor, Otley, UK",
        {"city": "Example Cottage, Mill Lane, Leeds"},
    ],
)
def test_a_location_that_may_be_an_address_is_left_out(read, location):
    profile, said = read(changed("basics", location=location))
    assert (profile.basics.location, profile.basics.place) == (None, None)
    assert "may hold a street or a postal code" in said


@pytest.mark.parametrize(
    "location", ["St Albans, UK", "Portland, Oregon, USA", "Remote (UTC+1)", "The Hague, NL"]
)
def test_a_location_that_is_only_a_place_is_published(read, location):
    profile, said = read(changed("basics", location=location))
    assert (profile.basics.location, said) == (location, "")


def test_a_short_postal_code_is_known_by_its_city(read):
    place = {"postalCode": "10115", "city": "Berlin", "address": "Berlin, Germany"}
    assert read(changed("basics", location=place, summary="10115 users in Berlin, Germany"))[0]
    assert read(changed("basics", location=place, summary="At 10115 Berlin"))[0] is None


@pytest.mark.parametrize("publish", [[], ["address"], ["address", "postalCode"]])
def test_an_address_in_one_string_is_in_no_built_byte_unless_it_is_published(tmp_path, publish):
    resume = changed("basics", location="12 Example Street, Leeds LS1 4AB")
    root = write_site(tmp_path, resume, publish=publish)
    content = load(root)
    made = [file.read_bytes() for file in rendered(root).rglob("*") if file.is_file()]
    made += [content.bundle.model_dump_json().encode(), content.database.serialize()]
    for words in (b"Example Street", b"LS1 4AB"):
        assert any(words in data for data in made) == (len(publish) == 2)


@pytest.mark.parametrize("name", ["json-resume/sample.resume.json", "portfolio/resume.json"])
def test_outside_samples_come_out_whole_but_for_what_is_private(read, schema, shared, name):
    sample = json.loads((shared / "fixtures" / name).read_text("utf-8"))
    profile, said = read(sample)
    published = as_resume(profile)
    schema.validate(published)
    basics = sample["basics"]
    private = {basics["phone"], basics["location"]["address"], basics["location"]["postalCode"]}
    assert set(texts_in(sample)) - set(texts_in(published)) - {""} == private
    assert said == ""


@pytest.mark.parametrize("publish", [[], ["phone"], list(PRIVATE)])
def test_a_private_field_is_in_no_built_byte_unless_it_is_published(tmp_path, publish):
    resume = changed("references", mobile=PRIVATE["phone"])
    write_site(tmp_path, resume, publish=publish)
    # As a site that was moved here may have it.
    (tmp_path / "content" / "static").mkdir()
    (tmp_path / "content" / "static" / "resume.json").write_text(json.dumps(resume))
    build(Project(tmp_path), tmp_path / "out")
    for part, expected in {"ai": publish, "site": publish, "web": []}.items():
        files = [path for path in (tmp_path / "out" / part).rglob("*") if path.is_file()]
        built = b"".join(path.read_bytes() for path in files)
        found = [key for key, value in PRIVATE.items() if value.encode() in built]
        assert found == expected


def test_every_fact_is_on_the_page_and_in_its_twin(tmp_path):
    out = rendered(write_site(tmp_path, WHOLE))
    facts = set(texts_in(WHOLE)) - {*PRIVATE.values(), "2020-03"} | {"Mar 2020 – present"}
    for name in ("cv.html", "cv.md"):
        text = (out / name).read_text("utf-8")
        assert [fact for fact in facts if fact not in text] == []


@pytest.mark.parametrize(
    "text", ["<b>a</b> &amp; [b](c)", "# *a* _b_ `c` ~~d~~ \\", "1. a", "12) a", "- a", "==="]
)
def test_text_stays_text_in_the_twin(read, text):
    profile, _ = read(changed("basics", summary=text))
    markdown = cv_entry(profile, example.BUNDLE.site, has_page=True).markdown
    assert LexborHTMLParser(str(prose(markdown))).css("p")[1].text() == text


@pytest.mark.parametrize(
    ("image", "shown"),
    [
        ("https://zoe.example.com/me.svg", ["/me.svg"]),
        ("/gone.svg", []),
        ("https://elsewhere.example/me.svg", []),
    ],
)
def test_the_portrait_is_shown_where_a_page_can_load_it(tmp_path, image, shown):
    write_site(tmp_path, changed("basics", image=image))
    (tmp_path / "content" / "static").mkdir()
    (tmp_path / "content" / "static" / "me.svg").write_text("<svg/>")
    page = LexborHTMLParser((rendered(tmp_path) / "cv.html").read_bytes())
    assert [picture.attrs["src"] for picture in page.css("main img")] == shown


def test_an_owners_page_keeps_its_address(tmp_path):
    write_site(tmp_path)
    page = "---\nslug: cv\ntitle: Mine\ndescription: My own.\n---\nBy hand."
    (tmp_path / "content" / "pages" / "cv.md").write_text(page)
    out = rendered(tmp_path)
    assert all("By hand." in (out / name).read_text("utf-8") for name in ("cv.html", "cv.md"))
    assert json.loads((out / "resume.json").read_bytes())["work"]


def test_get_profile_gives_a_file_in_the_replys_own_form_as_it_is(tmp_path):
    given = {
        "basics": {"name": "A", "label": "B", "summary": "C", "location": "D", "profiles": []},
        "work": [{"name": "E", "position": "F", "startDate": "Jan 2019", "highlights": []}],
        "projects": [],
        "skills": [{"name": "G", "keywords": []}],
        "contact": {"email": "a@example.com"},
    }
    reply = get_profile(write_site(tmp_path, given))
    assert {"projects", "education", "availability.rightToWork"} < set(reply.pop("notStated"))
    assert reply.pop("pdf") == "http://localhost:8787/cv.pdf"
    assert reply == given


def test_sections_limit_the_reply_and_what_it_calls_unstated(tmp_path):
    root = write_site(tmp_path, WHOLE | {"awards": []})
    reply = get_profile(root, "?sections=availability,awards")
    assert list(reply) == ["basics", "contact", "availability", "notStated", "pdf"]
    assert reply["notStated"] == ["awards", "availability.rightToWork"]
    assert reply["basics"]["location"] == "Lerwick, GB"


def test_a_cv_with_little_in_it_keeps_the_tools_schema_and_shows_no_stand_in(tmp_path):
    root = write_site(tmp_path, SPARSE)
    reply = get_profile(root)
    assert "startDate" not in reply["work"][0]
    assert "label" not in reply["basics"]
    assert set(texts_in(reply)) - {*reply["notStated"], reply["pdf"]} <= set(texts_in(SPARSE))
    assert "contact.email" in reply["notStated"]
    assert reply["contact"] == {}
    assert {"network": "Chat", "username": "zoe"} in reply["basics"]["profiles"]
    pages = "".join(page.read_text("utf-8") for page in rendered(root).rglob("*.html"))
    assert [text for text in ("Not stated", ".invalid", ">None<") if text in pages] == []
    assert "mailto:" not in pages


def test_the_tools_listing_is_small():
    assert len(json.dumps(TOOLS["get_profile"].listing(), separators=(",", ":"))) < 3600


@pytest.mark.parametrize("start", ["2999-01", "Spring 2999"])
def test_a_job_that_is_yet_to_begin_is_not_told_as_the_present_one(read, start):
    profile, _ = read(SPARSE | {"work": [{"name": "Mill", "startDate": start}]})
    entry = cv_entry(profile, example.BUNDLE.site, has_page=True)
    assert f"Mill, from {start}" in entry.text and "present" not in entry.markdown
    assert not is_current(profile.work[0])

"""Each file, key and setting of an old site is used, or is named in the report."""

import json
from xml.etree import ElementTree

import pytest

from datspace_contract.hosting.feed import FEED_PATH, unfilled_path

ROUTE = '---\nconst posts = await getCollection("blog");\n---\n'
ASTRO = {
    "astro.config.mjs": 'export default defineConfig({ site: "https://old.test" });',
    "src/pages/blog/[slug].astro": ROUTE,
    "src/pages/rss.xml.js": "",
}
HUGO = 'baseURL = "https://old.test/"\n'
JEKYLL = "url: https://old.test\n"
PELICAN = 'SITEURL = "https://old.test"\n'


def post(*lines):
    return "\n".join(["---", "title: Weir", *lines, "---", "", "Water goes over it."])


def cv(move):
    return json.loads((move.project / "content/profile.json").read_text())


def feed(move):
    (file,) = filter(None, (next(move.built.glob(p[1:]), None) for p in FEEDS))
    return ElementTree.parse(file).findall("{*}entry")


FEEDS = (FEED_PATH, unfilled_path(FEED_PATH))
PLANTED = {
    "Hugo": (
        {"hugo.toml": HUGO + '[params]\ndescription = "Notes"\nzz_token = "hunter2"'},
        "content/posts/weir.md",
    ),
    "Jekyll": ({"_config.yml": JEKYLL + "zz_token: hunter2"}, "_posts/2024-03-05-weir.md"),
    "Pelican": ({"pelicanconf.py": PELICAN + 'zz_token = "hunter2"'}, "content/weir.md"),
    "Astro": (
        ASTRO | {"src/config.ts": 'export const SITE: Site = { title: "W", zz_token: "hunter2" }'},
        "src/content/blog/weir.md",
    ),
    "Next.js": (
        {
            "next.config.js": 'module.exports = { zz_token: "hunter2" };',
            "pages/posts/[slug].js": 'const folder = "_posts";',
        },
        "_posts/weir.md",
    ),
    "Markdown": (
        {"eleventy.config.js": 'export const config = { zz_token: "hunter2" };'},
        "posts/weir.md",
    ),
}


@pytest.mark.parametrize("generator", PLANTED)
def test_an_unknown_key_setting_and_file_are_named_and_no_secret_is(move, generator):
    files, name = PLANTED[generator]
    text = post("date: 2024-03-05", "tags: rivers", "zz_mood: calm", "api_key: hunter2 #hunter2")
    move.write(files | {name: text, "extra/zz_data.yml": "---\na: 1", ".env": "KEY=hunter2"})
    printed = move.run("--dry-run").out
    move({})
    assert move.report["generator"] == generator
    for report in (printed, json.dumps(move.report)):
        assert "hunter2" not in report
        for planted in ("zz_token", "`zz_mood`", "`api_key`", "extra/zz_data.yml", ".env"):
            assert planted in report
    unused = {note["key"].rpartition(".")[2] for note in move.report["notes"]}
    assert unused == {"", "zz_token", "zz_mood", "api_key"}


def test_a_key_that_is_only_looked_at_is_named(move):
    lines = ("description: One", "summary: Two", "link: https://else.test/", "layout: wide")
    text = post("date: 2024-03-05", "draft: false", "cover: {image: a.png, caption: Dusk}", *lines)
    move({"hugo.toml": HUGO, "content/posts/weir/index.md": text, "content/posts/weir/a.png": None})
    assert {note["key"]: note["kind"] for note in move.report["notes"]} == {
        **dict.fromkeys(("summary", "link", "cover.caption"), "key"),
        "layout": "switch",
    }


def test_the_report_leads_with_decisions_and_groups_what_repeats(move):
    posts = {
        f"content/posts/{n}.md": post("date: 2024-03-05", "toc: true", "mood: calm")
        + f" [a](/gone-{n}/)"
        for n in range(31)
    }
    others = {"content/posts/a.md": post("private: true"), "content/posts/b.md": post()}
    move.write({"hugo.toml": HUGO, **posts, **others})
    printed = move.run("--dry-run").out
    order = ["posts/a.md: became", "posts/b.md: has no date", "`mood`: 31 files", "30 more like"]
    places = [printed.index(words) for words in (*order, "`toc`: 31 files")]
    assert places == sorted(places)
    assert len(printed.splitlines()) < 45
    assert sum("leads nowhere" in note for note in move({}).notes) == 31


@pytest.mark.parametrize(
    ("files", "basics"),
    [
        (
            {
                "hugo.toml": HUGO
                + '[params.author]\nname = "Sam"\nheadline = "Hydrologist"\nimage = "img/me.png"\n'
                + 'bio = "I study *rivers*."\nlinks = [{github = "https://github.com/sam"}]',
                "assets/img/me.png": None,
            },
            {"label": "Hydrologist", "image": "/media/portrait.png"},
        ),
        (
            {
                "hugo.toml": HUGO,
                "content/authors/admin/_index.md": "---\ntitle: Sam\nsuperuser: true\n"
                "role: Hydrologist\nbio: I study rivers.\n"
                "social: [{icon: github, link: 'https://github.com/sam'}]\n---\nMore.",
                "content/authors/admin/avatar.png": None,
            },
            {"label": "Hydrologist", "image": "/authors/admin/avatar.png"},
        ),
        (
            {
                "_config.yml": "author:\n  name: Sam\n  avatar: /me.png\n  bio: I study rivers.\n"
                "  location: Leeds\n  email: sam@old.test\n  links:\n"
                "    - {label: GitHub, url: 'https://github.com/sam'}\n"
                "    - {label: Twitter, url: 'https://twitter.com/'}",
                "me.png": None,
            },
            {"location": "Leeds", "image": "/me.png"},
        ),
        (
            {
                "_config.yml": "bio: I study rivers.\ntwitter: {username: twitter_username}\n"
                "social: {name: Sam, email: sam@old.test, links: ['https://github.com/sam']}"
            },
            {},
        ),
        (
            {
                "_config.yml": "first_name: Sam\nbio: I study rivers.",
                "_data/socials.yml": "github_username: sam\nrss_icon: true",
                "about.md": "---\npermalink: /\nsubtitle: <a href='#'>Hydrologist</a>\n"
                "profile: {image: me.png}\n---\nMore.",
                "assets/img/me.png": None,
            },
            {"label": "Hydrologist", "image": "/assets/img/me.png"},
        ),
        (
            {
                "pelicanconf.py": 'AUTHOR = "Sam"\nBIO = "I study rivers."\n'
                'SOCIAL = (("github", "https://github.com/sam"), ("Another link", "#"))'
            },
            {},
        ),
        (
            ASTRO
            | {
                "src/config.ts": 'export const SITE = { author: "Sam", bio: "I study rivers." };\n'
                'export const SOCIALS: SocialObjects = [{ name: "Github", linkTitle: `${SITE.a}`,'
                ' href: "https://github.com/sam" }, // { href: "https://no.test/" },\n'
                '{ name: "Mail", href: "mailto:sam@old.test", active: false }];',
                "src/content/blog/weir.md": post(),
            },
            {},
        ),
    ],
    ids=[
        "Blowfish",
        "Hugo Blox",
        "minimal-mistakes",
        "Chirpy",
        "al-folio",
        "Pelican",
        "AstroPaper",
    ],
)
def test_what_a_theme_keeps_about_its_owner_reaches_the_cv(move, files, basics):
    move(files | {"content/weir.md": post("date: 2024-03-05")})
    found = cv(move)["basics"]
    accounts = [(account["network"], account["url"]) for account in found.pop("profiles")]
    assert accounts == [("GitHub", "https://github.com/sam")]
    assert found == {"name": "Sam", "summary": "I study rivers.", **basics}
    assert "I study rivers." in (move.built / "index.html").read_text()
    assert "image" not in found or (move.built / found["image"][1:]).is_file()


@pytest.mark.parametrize("template", ["{{ site.Data.availability }}", "{{ .Title }}", ""])
def test_availability_is_carried_over_if_a_template_showed_it(move, template):
    data = '{"open_to": ["contract"], "day_rate_eur": 850, "floor": 500}'
    files = {"data/availability.json": data, "layouts/index.html": template}
    files = {name: text for name, text in files.items() if text}
    move({"hugo.toml": HUGO, "content/weir.md": post(), **files})
    terms = move.content.bundle.profile.availability
    if "availability" in template:
        assert (terms.openTo, terms.rate) == (["contract"], "EUR 850 per day")
        assert move.noted("data/availability.json:0", "`floor`")
    else:
        assert terms is None
        assert move.report["held"][0]["file"] == "data/availability.json"


@pytest.mark.parametrize(
    ("lines", "date", "words"),
    [
        (["postedOn: 1 May 2024", "lastEdit: 2025-01-01"], "2024-05-01", "from `postedOn`"),
        (["added: 2024-05-01", "written: 2024-04-01"], None, "`added` and `written` could"),
        (["end_date: 2024-05-01", "reading_time: 5"], None, "missing from the feed"),
    ],
)
def test_a_date_under_another_name(move, lines, date, words):
    move({"hugo.toml": HUGO, "content/posts/weir.md": post(*lines)})
    assert move.entry("posts/weir")[0].get("date") == date
    assert move.noted("content/posts/weir.md:0", words)
    assert len(feed(move)) == bool(date)


NEW_YORK = {
    "Hugo": (
        {"hugo.toml": HUGO + 'timeZone = "America/New_York"\n[permalinks]\nposts = "/:day/:slug/"'},
        "content/posts/weir.md",
    ),
    "Jekyll": ({"_config.yml": JEKYLL + "timezone: America/New_York"}, "_posts/2024-01-01-weir.md"),
    "Pelican": ({"pelicanconf.py": PELICAN + 'TIMEZONE = "America/New_York"'}, "content/weir.md"),
    "Astro": (
        ASTRO | {"src/config.ts": 'export const SITE = { timezone: "America/New_York" };'},
        "src/content/blog/weir.md",
    ),
}


@pytest.mark.parametrize(
    ("generator", "written", "date", "feed_id"),
    [
        ("Hugo", "2024-01-05T23:30:00", "2024-01-05T23:30:00-05:00", "/05/weir/"),
        ("Hugo", "2024-07-05T23:30:00", "2024-07-05T23:30:00-04:00", "/05/weir/"),
        ("Hugo", "2024-07-05T00:30:00Z", "2024-07-05T00:30:00+00:00", "/05/weir/"),
        ("Hugo", "2024-07-05", "2024-07-05", "/05/weir/"),
        # As Jekyll 4.3 with jekyll-feed 0.17 builds them.
        ("Jekyll", "2024-03-05 00:30:00", "2024-03-04T19:30:00-05:00", "/2024/03/04/weir"),
        ("Jekyll", '"2024-03-05 00:30:00"', "2024-03-05T00:30:00-05:00", "/2024/03/05/weir"),
        ("Jekyll", "2024-03-05T00:00:00Z", "2024-03-04T19:00:00-05:00", "/2024/03/04/weir"),
        ("Jekyll", "2024-07-05 00:30 +0200", "2024-07-04T18:30:00-04:00", "/2024/07/04/weir"),
        ("Pelican", "2024-07-05 23:30", "2024-07-05T23:30:00-04:00", "2024-07-05:/weir.html"),
        ("Astro", "2024-07-05T00:30:00Z", "2024-07-04T20:30:00-04:00", "/blog/weir/"),
    ],
)
def test_a_post_keeps_its_moment_and_its_feed_id(move, generator, written, date, feed_id):
    files, name = NEW_YORK[generator]
    move(files | {name: post(f"date: {written}")})
    assert move.entry("posts/weir")[0]["date"] == date
    start = "tag:old.test," if generator == "Pelican" else "https://old.test"
    assert [entry.findtext("{*}id") for entry in feed(move)] == [start + feed_id]
    if generator == "Jekyll":
        assert move.leads(f"{feed_id}.html") == "/posts/weir"


def test_a_jekyll_feed_written_by_hand_has_the_addresses_as_ids(move):
    template = "---\n---\n<guid>{{ post.url | absolute_url }}</guid>"
    move({"_config.yml": JEKYLL, "feed.xml": template, "_posts/2024-03-05-weir.md": post()})
    assert feed(move)[0].findtext("{*}id") == "https://old.test/2024/03/05/weir.html"


def test_eleventys_data_gives_the_name_and_the_feed_ids(move):
    data = 'export default { title: "Weirs", url: "https://old.test/", author: { name: "Sam" } }'
    files = {"eleventy.config.js": "//", "_data/metadata.js": data, "feed.njk": ""}
    move(files | {"posts/weir.md": post("date: 2024-03-05", "author: Sam")})
    assert (move.content.bundle.site.name, cv(move)["basics"]["name"]) == ("Weirs", "Sam")
    assert feed(move)[0].findtext("{*}id") == "https://old.test/posts/weir/"
    assert not any(note["key"] for note in move.report["notes"])


@pytest.mark.parametrize(
    ("built", "kept"),
    [
        ("tag:old.test,2024:7", "tag:old.test,2024:7"),
        ("http://localhost:1313/posts/weir/", "https://old.test/posts/weir/"),
    ],
)
def test_the_built_feed_gives_the_ids_unless_it_is_a_previews(move, built, kept):
    item = f"<item><link>https://old.test/posts/weir/</link><guid>{built}</guid></item>"
    files = {"hugo.toml": HUGO, "public/index.xml": f"<rss><channel>{item}</channel></rss>"}
    move(files | {"content/posts/weir.md": post("date: 2024-03-05")})
    assert feed(move)[0].findtext("{*}id") == kept


def test_projects_in_groups_become_works(move):
    groups = [
        {"title": "Web", "portfolioitem": [{"name": "Kite", "stars": 3}]},
        {"title": "Paid", "private": True, "portfolioitem": [{"name": "Pump"}]},
    ]
    move({"hugo.toml": HUGO, "data/portfolio.json": json.dumps({"portfolioitems": groups})})
    assert not move.entry("stations/kite")[0].get("draft")
    assert move.entry("stations/pump")[0]["draft"]
    assert move.noted("data/portfolio.json:0", "portfolioitems.portfolioitem.stars")


def test_with_no_address_for_the_site_the_owner_is_told_of_new_ids(move):
    move({"hugo.toml": 'timeZone = "Mars/Base"', "content/posts/a.md": post("date: 2024-03-05")})
    assert move.noted("the settings:0", "subscribers may get old posts again")
    assert move.noted("the settings:0", "unknown time zone Mars/Base")


class TestCasesFromRealSites:
    @pytest.fixture
    def case(self, move, shared):
        def imported(name):
            move.old = shared / "fixtures/imports" / name / "site"
            return move({})

        return imported

    def test_bio_in_settings(self, case):
        move = case("bio-in-settings")
        assert "ZZBIO I study rivers." in (move.built / "index.html").read_text()
        page = (move.built / "cv.html").read_text()
        assert "zzmail@example.net" in page
        assert "https://example.net/zzsam" in page

    def test_date_key_lost(self, case):
        (entry,) = feed(case("date-key-lost"))
        assert entry.findtext("{*}published").startswith("2024-05-01")

    def test_site_time_zone(self, case):
        (entry,) = feed(case("site-time-zone"))
        assert entry.findtext("{*}published") == "2024-03-05T00:30:00+09:00"

    def test_markdown_in_summary(self, case):
        move = case("markdown-in-summary")
        pages = {path.name: path.read_text() for path in move.built.rglob("*.html")}
        assert not [name for name, text in pages.items() if "](" in text]
        assert 'href="https://example.net/club"' in pages["talk.html"]
        assert "Given at the weir club." in [entry.findtext("{*}summary") for entry in feed(move)]

    def test_feed_ids(self, case):
        (entry,) = feed(case("feed-ids"))
        assert entry.findtext("{*}id") == "https://old.example.org/posts/open/"

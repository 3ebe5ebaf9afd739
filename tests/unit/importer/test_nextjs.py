"""Next.js blogs, in the shapes of the common starters."""

import tomllib

import pytest

POST = "---\ntitle: Glaze\ndate: 2021-03-01\ntags: [Raku Ware]\n---\n\n![Pot](/images/pot.png)\n"
PACKAGE = {"package.json": '{"dependencies": {"next": "^15.0.0"}}', "public/images/pot.png": None}


@pytest.mark.parametrize(
    ("route", "file", "address"),
    [
        ("pages/posts/[slug].tsx", "_posts/glaze.md", "/posts/glaze"),
        ("src/app/(site)/writing/[slug]/page.tsx", "_posts/glaze.md", "/writing/glaze"),
        ("app/blog/[...slug]/page.tsx", "data/blog/kiln/glaze.mdx", "/blog/kiln/glaze"),
        ("app/blog/[slug]/page.tsx", "app/blog/posts/glaze.mdx", "/blog/glaze"),
        ("app/blog/[slug]/page.tsx", "content/glaze.mdx", "/blog/glaze"),
        ("app/[year]/[slug]/page.tsx", "content/posts/glaze/index.mdx", "/2021/glaze"),
        ("pages/[slug].js", "posts/2021-03-01-glaze.md", "/2021-03-01-glaze"),
        ("pages/_app.js", "pages/notes/glaze.mdx", "/notes/glaze"),
        ("app/layout.jsx", "app/blog/(talk)/glaze/page.mdx", "/blog/glaze"),
        ("app/[[...mdxPath]]/page.jsx", "content/blog/glaze.mdx", "/blog/glaze"),
    ],
)
def test_a_post_keeps_its_address(move, route, file, address):
    move({**PACKAGE, route: "export default function Page() {}", file: POST})
    assert move.report["generator"] == "Next.js"
    assert move.leads(address) == "/posts/glaze"
    assert move.entry("posts/glaze")[1] == "![Pot](/images/pot.png)"


def test_settings_redirects_pages_and_projects(move):
    config = """module.exports = { async redirects() { return [
      { source: '/old', destination: '/blog/glaze', permanent: true }, // A comment.
      { source: '/b/:path*', destination: `/blog/:path*`, permanent: false, },
      { source: '/cv.doc', destination: process.env.CV, permanent: true },
      { source: '/in', has: [{ type: 'cookie', key: 'a' }], destination: '/', permanent: false },
    ]}, rewrites: () => [{ source: '/proxy', destination: '/blog/glaze' }] }"""
    uses = "export default function Uses() {\n  return (\n    <p className='a'>A wheel.</p>\n  )\n}"
    move(
        {
            **PACKAGE,
            "next.config.js": config,
            "data/siteMetadata.js": "const a = {title: 'Kiln', author: 'Ada', language: 'en-GB'}",
            "data/headerNavLinks.ts": "const navLinks = [{ href: '/blog', title: 'Notes' }]",
            "data/projectsData.ts": "const a: P[] = [{title: 'Wheel', description: `It\nspins`}]",
            "data/authors/default.mdx": "---\nname: Ada\n---\nI throw pots.",
            "data/blog/glaze.mdx": POST,
            "app/blog/ash/page.mdx": "export const metadata = {\n  title: 'Wood ash',\n}\n\nGrey.",
            "app/uses/page.tsx": uses,
            **{f"app/{r}/page.tsx": "" for r in ("about", "blog", "blog/[...slug]", "tags/[tag]")},
            "app/rss/route.ts": "",
        }
    )
    assert [move.leads(old) for old in ("/old", "/b/glaze")] == ["/posts/glaze"] * 2
    assert [move.leads(old) for old in ("/in", "/proxy", "/cv.doc")] == [None] * 3
    assert all(move.noted("next.config.js:0", word) for word in ("/cv.doc", "/in", "rewrites"))
    assert move.leads("/rss") == "/feed.xml"
    site = tomllib.loads((move.project / "content/site.toml").read_text())
    assert (site["name"], site["language"]) == ("Kiln", "en-GB")
    assert site["menu"] == [{"label": "Notes", "url": "/posts/"}]
    assert move.entry("pages/about")[1] == "I throw pots."
    assert move.entry("pages/uses")[1] == "A wheel."
    assert move.entry("posts/ash")[0]["title"] == "Wood ash"
    assert move.entry("stations/wheel")[0]["summary"] == "It spins"


def test_what_had_no_page_or_needed_a_login_is_a_draft(move):
    move(
        {
            **PACKAGE,
            "app/blog/[slug]/page.tsx": "",
            "app/notes/[slug]/page.tsx": "allNotes.filter((note) => note.published)",
            "middleware.ts": "withAuth(); export const config = {matcher: ['/club/:path*']}",
            "content/blog/open.md": POST,
            "content/blog/later/nested.md": POST,
            "content/notes/unmarked.md": POST,
            "content/ideas/loose.md": POST,
            "app/club/inner/page.mdx": POST,
        }
    )
    names = ("open", "nested", "unmarked", "loose", "inner")
    assert [name for name in names if not move.entry(f"posts/{name}")[0].get("draft")] == ["open"]

"""Each generator's rules for addresses, settings and markup."""

import json

import pytest

HUGO = {
    "config/_default/hugo.toml": """
baseURL = "https://old.example/"
title = "Inês’ site"
languageCode = "pt-PT"
[permalinks]
blog = "/:year/:month/:slug/"
[pagination]
pagerSize = 1
[languages.en]
[languages.fr]
""",
    "config/_default/params.yaml": "author: {name: Inês}\naccent: '#0a7c72'\nbackground: '#fff'",
    "config/_default/menus.en.toml": '[[main]]\nname = "Work"\npageRef = "/projects"',
    "content/blog/first.md": """+++
title = "Locks & C++"
date = 2024-03-05T10:00:00+01:00
tags = ["Data Bases", "Q & A"]
aliases = ["/old.html"]
+++
See [it]({{< relref "tool#how-it-works" >}}), [gone](/gone/) and [next](https://old.example/2024/04/b/).

{{< highlight go >}}
x := "{{</* kept */>}}"
{{< /highlight >}}

{{< mystery 1 >}}

`{{</* figure src="a" */>}}` {{< youtube abc_1 >}}

{{< notice tip >}}
Be **quick**.
{{< /notice >}}
""",
    "content/blog/first.fr.md": "---\ntitle: Verrous\ndate: 2024-03-05\n---\nBonjour",
    "content/blog/second.md": '{"title": "B", "slug": "b", "date": "2024-04-01"}\n[x](../draft)',
    "content/blog/draft.md": "---\ntitle: Secret\ndraft: true\ntags: [hidden]\n---\nNot yet",
    "content/projects/tool/index.md": """---
title: Tool
repo: https://git.example/tool
weight: 3
---
{{< figure src="a shot.png" caption="A shot" >}}

## How it works?
""",
    "content/projects/tool/a shot.png": None,
    "content/projects/tool/featured.png": None,
    "content/api.md": "---\ntitle: My API\n---\nWords.",
    "data/talks.yaml": "- a talk",
    "static/_redirects": "/b/* /posts/:splat 301\n/rss /index.xml\n/* /index.html 200\n",
    "static/cv.pdf": "%PDF",
    "static/.well-known/security.txt": "Contact: me",
    "static/posts/first.html": "In the way",
}


def test_hugo(move):
    move(HUGO)
    front, text = move.entry("posts/first")
    assert (front["title"], front["date"]) == ("Locks & C++", "2024-03-05T10:00:00+01:00")
    assert "[it](/s/tool#how-it-works), gone and [next](/posts/b)." in text
    assert '```go\nx := "{{< kept >}}"\n```' in text
    assert (
        '`{{< figure src="a" >}}` [Watch on YouTube](https://www.youtube.com/watch?v=abc_1)' in text
    )
    assert "> [!TIP]\n> Be **quick**." in text
    assert move.noted("content/blog/first.md:7", "/gone/ leads nowhere")
    assert move.noted("content/blog/first.md:13", "{{< mystery 1 >}}")
    assert move.noted("content/blog/first.fr.md:0", "translation")
    assert move.noted("data/talks.yaml:0", "data")
    assert move.noted("static/_redirects:3", "left out")
    assert move.entry("posts/draft")[0]["draft"] and move.entry("posts/b")[1] == "x"
    front, text = move.entry("stations/tool")
    assert front["cover"] == "featured.png" and front["params"] == {"weight": "3"}
    assert front["links"] == [{"label": "Code", "url": "https://git.example/tool"}]
    assert text.startswith("![A shot](a%20shot.png)\nA shot")
    assert move.entry("pages/api-page")[1] == "Words."
    expected = {
        "/2024/03/locks-c/": "/posts/first",
        "/old.html": "/posts/first",
        "/fr/2024/03/verrous/": "/posts/first",
        "/b/first": "/posts/first",
        "/projects/": "/index/",
        "/projects/tool/a%20shot.png": "/s/tool/a%20shot.png",
        "/blog/page/2/": "/posts/",
        "/tags/data-bases/page/1/": "/tags/data-bases",
        "/blog/index.xml": "/feed.xml",
        "/rss": "/feed.xml",
        "/cv.pdf": "/cv.pdf",
        "/.well-known/security.txt": "/.well-known/security.txt",
        "/media/posts/first.html": "/media/posts/first.html",
        "/tags/q--a/": "/tags/q-a",
        "/tags/hidden/": None,
    }
    assert {address: move.leads(address) for address in expected} == expected
    site = move.content.bundle.site
    assert (site.name, site.language, site.colours.accent) == ("Inês’ site", "pt-PT", "#0a7c72")
    assert [(item.label, item.url) for item in site.menu] == [("Work", "/index/")]


def test_an_old_search_page_gives_way_to_ours(move):
    menu = '[[menu.main]]\nname = "Find"\nurl = "/search/"'
    move(
        {
            "hugo.toml": f'baseURL = "https://old.example/"\n{menu}',
            "content/search.md": "---\ntitle: Search\nlayout: search\n---\nType below.",
            "content/posts/a.md": "---\ntitle: A\n---\n[Look](/search/)",
        }
    )
    assert move.content.bundle.search_path == "/search"
    assert move.noted("content/search.md:0", "/search stands for it")
    assert move.entry("posts/a")[1] == "[Look](/search)"
    assert (move.built / "404.html").read_text().count('href="/search') == 1


def test_hugos_ugly_addresses_and_cascade(move):
    move(
        {
            "config.yaml": "baseURL: https://old.example/me/\nuglyURLs: true\nignoreFiles: [wip]",
            "content/wip.md": "---\ntitle: Not yet\n---\nSecret",
            "content/notes/My Note.md": "---\ntitle: One\ndate: 2020-01-02\n---\n![a](/me/a.png)",
            "content/2020-01-02-2020-03-04-log.md": "## Day {#one}\n[up](#one)",
            "content/private/_index.md": "---\ncascade: {draft: true}\n---",
            "content/private/plan.md": "---\ntitle: Plan\n---\nSecret",
            "static/a.png": None,
        }
    )
    assert move.leads("/me/notes/my-note.html") == "/posts/my-note"
    assert move.leads("/me/a.png") == "/me/a.png"
    assert move.noted("content/wip.md:0", "ignoreFiles") and move.leads("/me/wip.html") is None
    assert move.entry("pages/2020-03-04-log")[1] == '## Day<a id="one"></a>\n[up](#one)'
    assert move.leads("/me/2020-01-02-2020-03-04-log.html") == "/2020-03-04-log"
    assert move.entry("pages/plan")[0]["draft"]


JEKYLL = {
    "_config.yml": """
title: Sam’s blog
url: https://sam.example
baseurl: /blog
author: Sam
email: sam@example.com
timezone: Asia/Tokyo
paginate: 1
collections: {projects: {output: true, permalink: "/made/:name/"}}
defaults: [{scope: {path: "", type: posts}, values: {tags: [all]}}]
jekyll-archives: {enabled: [tags]}
exclude: [private]
""",
    "_posts/2020-01-02-Hello-World.markdown": """---
title: Hello
date: 2020-01-02 20:00:00 +0000
categories: life Code
redirect_from: /hi/
---
# {{ page.title }}
{% comment %}secret
{% endcomment %}
##Tight
![a]({{ "/assets/a.png" | relative_url }}){: .wide}
[b]({{ site.baseurl }}{% post_url 2021-05-06-b %}) [c][gone]
{% if site.author %}yes{% else %}no{% endif %} {% include chart.html %}

```
{% raw %}{{ kept }}{% endraw %}
```

[gone]: /blog/nowhere.html
""",
    "_posts/2021-05-06-b.html": (
        "---\ntitle: B\n---\n<p>Some <b>bold</b> &lt;p&gt;</p><script>x()</script>"
    ),
    "_drafts/idea.md": "---\ntitle: Idea\n---\nLater",
    "_projects/Kite.md": "---\ntitle: Kite\nimage: /assets/a.png\n---\nIt flies.",
    "_data/projects.yml": "- {name: Boat, description: It floats., tools: [oak]}",
    "_data/navigation.yml": "- {title: About, url: about.html}",
    "about.md": "---\ntitle: About\n---\nMe.",
    "atom.xml": "---\n---\n{% for post in site.posts %}{% endfor %}",
    "index.html": "---\n---\n{% for post in site.posts %}{{ post.title }}{% endfor %}",
    "assets/a.png": None,
    "key.txt": "-----BEGIN",
    "private/notes.txt": "mine",
}


def test_jekyll(move):
    move(JEKYLL)
    front, text = move.entry("posts/hello-world")
    assert front["tags"] == ["all", "life", "Code"]
    assert text.split() == (
        [
            "##",
            "Tight",
            "![a](/blog/assets/a.png)",
            "[b](/posts/b)",
            "c",
            "yes",
            "```",
            "{{",
            "kept",
            "}}",
            "```",
        ]
    )
    assert move.noted("_posts/2020-01-02-Hello-World.markdown:13", "{% include chart.html %}")
    assert move.noted("_posts/2020-01-02-Hello-World.markdown:19", "leads nowhere")
    assert move.entry("posts/b")[1] == "Some **bold** &lt;p>"
    assert move.entry("posts/idea")[0]["draft"]
    assert move.entry("stations/kite")[0]["cover"] == "/blog/assets/a.png"
    assert move.entry("stations/boat")[0]["tags"] == ["oak"]
    expected = {
        "/blog/life/code/2020/01/03/Hello-World.html": "/posts/hello-world",
        "/blog/hi/": "/posts/hello-world",
        "/blog/made/kite/": "/s/kite",
        "/blog/about.html": "/about",
        "/blog/page2/": "/posts/",
        "/blog/tag/all/": "/tags/all",
        "/blog/atom.xml": "/feed.xml",
        "/blog/": "/",
        "/blog/key.txt": "/blog/key.txt",
        "/blog/private/notes.txt": None,
    }
    assert {address: move.leads(address) for address in expected} == expected
    profile = json.loads((move.project / "content/profile.json").read_text())
    assert profile == {"basics": {"name": "Sam"}}
    assert move.content.bundle.site.menu[0].url == "/about"


ASTRO = {
    "astro.config.mjs": """export default defineConfig({
  // site: 'https://commented.example',
  site: 'https://astro.example',
  redirects: { '/me': '/about' },
});""",
    "src/consts.ts": "export const SITE_TITLE = 'Ada\\'s';\nexport const SITE_DESCRIPTION = 'Hi';",
    "src/content.config.ts": """
const writing = defineCollection({ loader: glob({ base: './texts', pattern: '**/*.mdx' }) });
export const collections = { blog: writing };""",
    "texts/2024/My Post.mdx": """---
title: Post
pubDate: 03/04/2024
heroImage: ../../src/assets/hero.png
tags: [Web Dev]
---
import shot from '../../src/assets/shot.png';
import Chart from '../Chart.astro';

<Image src={shot} alt="Shot" /> {/* hidden */}

<Chart data={[{ a: 1 }]} />

<Callout type="warning">
    Mind the **gap**.
</Callout>

```jsx
import x from 'y';
<Chart {...x} />
```
""",
    "src/assets/hero.png": None,
    "src/assets/shot.png": None,
    "src/content/work/acme.md": (
        "---\ncompany: Acme\nrole: Engineer\ndateStart: 01/02/2020\n---\nBuilt."
    ),
    "src/pages/articles/[...slug].astro": "---\nawait getCollection('blog');\n---",
    "src/pages/topics/[tag].astro": "---\nawait getCollection('blog');\n---",
    "src/pages/about.astro": '<Layout title="About | Ada"><p>I am <em>Ada</em>.</p></Layout>',
    "src/pages/rss.xml.js": "",
    "public/favicon.svg": "<svg/>",
}


def test_astro(move):
    move(ASTRO)
    front, text = move.entry("posts/my-post")
    assert (front["date"], front["cover"]) == ("2024-03-04", "hero.png")
    assert text.startswith("![Shot](shot.png)") and "hidden" not in text
    assert "> [!WARNING]\n> Mind the **gap**." in text
    assert text.endswith("```jsx\nimport x from 'y';\n<Chart {...x} />\n```")
    assert move.noted("texts/2024/My Post.mdx:12", "<Chart")
    assert move.entry("pages/about") == ({"title": "About"}, "I am *Ada*.")
    expected = {
        "/articles/2024/my-post/": "/posts/my-post",
        "/topics/Web%20Dev/": "/tags/web-dev",
        "/rss.xml": "/feed.xml",
        "/me": "/about",
    }
    assert {address: move.leads(address) for address in expected} == expected
    bundle = move.content.bundle
    assert (bundle.site.name, bundle.site.description) == ("Ada's", "Hi")
    assert [(job.name, job.startDate) for job in bundle.profile.work] == [("Acme", "2020-01-02")]


PELICAN = {
    "pelicanconf.py": """
open("ran", "w")
AUTHOR = "Zoë"
SITENAME = f"{AUTHOR}’s notes"
PATH = "content"
ARTICLE_URL = "blog/{date:%Y}/{slug}/"
ARTICLE_SAVE_AS = ARTICLE_URL + "index.html"
DEFAULT_PAGINATION = 1
STATIC_PATHS = ["extra"]
EXTRA_PATH_METADATA = {"extra/key.txt": {"path": "key.txt"}}
TAG_URL = compute()
""",
    "publishconf.py": 'from pelicanconf import *\nFEED_ALL_RSS = "rss.xml"',
    "content/food/one.md": """Title: Crème brûlée: how?
Date: 2019-12-03 10:20
Tags: sweet things,
    eggs

![x]({static}/images/x.png) [two]({filename}../two.rst) [eggs]({tag}eggs) `{static}/kept`
""",
    "content/two.rst": """Second
######

:date: 2020-01-01
:slug: two

A `link <{filename}/pages/about.md>`_ and ``<code>``.

.. include:: ../pelicanconf.py

.. code-block:: python

   print(1)
""",
    "content/untitled.md": "No metadata here.",
    "content/pages/about.md": "Title: About\n\nMe.",
    "content/images/x.png": None,
    "content/extra/key.txt": "key",
}


def test_pelican(move):
    move(PELICAN)
    assert not list(move.project.parent.rglob("ran"))
    assert move.noted("pelicanconf.py:11", "TAG_URL was not read")
    front, text = move.entry("posts/creme-brulee-how")
    assert front["tags"] == ["sweet things", "eggs", "food"]
    assert text == "![x](/images/x.png) [two](/posts/two) [eggs](/tags/eggs) `{static}/kept`"
    assert (
        move.entry("posts/two")[1] == "A [link](/about) and `<code>`.\n\n```python\nprint(1)\n```"
    )
    assert move.noted("content/two.rst:9", "include")
    assert move.entry("posts/untitled")[0]["draft"]
    expected = {
        "/blog/2019/creme-brulee-how/": "/posts/creme-brulee-how",
        "/pages/about.html": "/about",
        "/tag/sweet-things.html": "/tags/sweet-things",
        "/category/food.html": "/tags/food",
        "/author/zoe2.html": "/posts/",
        "/index2.html": "/posts/",
        "/feeds/all.atom.xml": "/feed.xml",
        "/rss.xml": "/feed.xml",
        "/key.txt": "/key.txt",
    }
    assert {address: move.leads(address) for address in expected} == expected
    site = move.content.bundle.site
    assert (site.name, site.markdown, site.home) == ("Zoë’s notes", "python", "profile")


def test_a_folder_of_markdown(move):
    move(
        {
            "README.md": "# Hello\n\nSee [the kite](projects/kite.md#Its-Tail) and [a](#nothing).",
            "2021-02-03-walk.md": "\ufeff# A walk\r\n\r\n![](img/a.png) ![far](https://far.example/a.png)",
            "projects/kite.md": "# Kite\n\n## Its tail\n\n![broken](../img/b.png)",
            "projects/old/kite.md": "# An older kite",
            "projects/broken.md": "---\ndraft: true\ntitle: a: b\n---\nSecret",
            "img/a.png": None,
            "img/b.png": "version https://git-lfs",
        }
    )
    assert move.entry("pages/about") == (
        {"title": "Hello"},
        "See [the kite](/s/kite#its-tail) and a.",
    )
    front, text = move.entry("posts/walk")
    assert (front["title"], front["date"]) == ("A walk", "2021-02-03")
    assert text == "![](a.png) ![far](https://far.example/a.png)"
    assert move.noted("2021-02-03-walk.md:3", 'add "far.example" to picture_hosts')
    assert move.noted("projects/kite.md:5", "not a picture")
    assert move.noted("projects/broken.md:0", "on line 3")
    assert move.leads("/projects/old/kite/") == "/s/projects-kite"


def test_a_hash_in_a_title_gives_what_the_old_generator_showed(move):
    post = "---\ntitle: Issue #5\nsummary: 'A #1' #sic\ndate: 2024-03-05 # late\n---\nWords."
    move({"hugo.toml": "", "content/posts/a.md": post})
    front, _ = move.entry("posts/a")
    assert (front["title"], front["summary"]) == ("Issue", "A #1")
    [note] = [note for note in move.notes if "YAML drops" in note]
    assert note.startswith("content/posts/a.md:2: title: ") and "“Issue #5”" in note


@pytest.mark.parametrize("mark", ["", "---\n"])
def test_pelican_has_no_comments_in_its_metadata(move, mark):
    post = f"{mark}Title: Issue #5\nDate: 2024-03-05\n{mark}\nWords."
    move({"pelicanconf.py": "", "content/a.md": post})
    assert move.entry("posts/issue-5")[0]["title"] == "Issue #5"
    assert move.leads("/issue-5.html") == "/posts/issue-5"


def test_a_canonical_address_is_kept_if_it_is_on_another_site(move):
    move(
        {
            "hugo.toml": 'baseURL = "https://old.example/"',
            "content/posts/a.md": "---\ntitle: A\ncanonicalURL: https://journal.example/a\n---\nA.",
            "content/posts/b.md": "---\ntitle: B\ncanonicalURL: https://old.example/b\n---\nB.",
        }
    )
    assert move.entry("posts/a")[0]["canonical"] == "https://journal.example/a"
    assert "canonical" not in move.entry("posts/b")[0]
    assert move.content.bundle.site.home == "profile"

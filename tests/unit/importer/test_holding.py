"""What the old site kept from readers is not published, and what it showed still is."""

import json
import shutil

import pytest

SECRET = "ZZSECRET"
HUGO = {"hugo.toml": 'baseURL = "https://old.example/"\ntitle = "T"\n'}
JEKYLL = {"_config.yml": "title: T\n"}
PELICAN = {"pelicanconf.py": "SITENAME = 'T'\n"}
ASTRO = {"astro.config.mjs": "", "src/pages/blog/[slug].astro": "---\ngetCollection('blog')\n---"}


def page(front="", text=SECRET):
    return f"---\ntitle: A page\ndate: 2024-03-05\n{front}\n---\n{text}\n"


def each(pattern, texts):
    return {pattern.format(number): text for number, text in enumerate(texts)}


def published(move):
    """Every name and byte that readers or agents can get."""
    files = [path for path in move.built.rglob("*") if path.is_file()]
    text = "".join(f"{path.name} {path.read_text(errors='replace')}" for path in files)
    return text + move.content.bundle.model_dump_json()


def check(move, secret, shown):
    """Nothing of the files in `secret` gets out, and every SHOWN word of the others does."""
    move(shown | secret)
    everything = published(move)
    assert SECRET.lower() not in everything.lower()
    words = {word for text in shown.values() for word in text.split() if word.startswith("SHOWN")}
    assert words and [word for word in words if word not in everything] == []


MARKS = [
    *("password: '!!'", "encrypted: true", "private: yes", "isPrivate: 1", "draft: on"),
    *("publish: false", "published: no", "public: false", "visible: false", "is_draft: true"),
    *("status: Private", "visibility: members", "params: {secret: true}", "permalink: false"),
    *("<<: {draft: true}", "expiryDate: 2020-01-01", "publishDate: 2999-01-01", "expires: soon"),
    *("expiryDate: 2999-01-01", "pubDatetime: 2999-01-01T10:00:00Z"),
    *("externalUrl: https://example.com/", "status: in progress", "status: idea"),
]
HARMLESS = [
    *("draft: false", "password: ''", "share: false", "cover: {hidden: true}", "index: 0"),
    *("status: published", "hideMeta: true", "expires: never", "private: false"),
]


@pytest.mark.parametrize(
    ("site", "name"),
    [
        (HUGO, "content/posts/{}.md"),
        (JEKYLL, "_posts/2024-03-05-{}.md"),
        (ASTRO, "src/content/blog/{}.md"),
        (PELICAN, "content/{}.md"),
        ({}, "posts/{}.md"),
    ],
)
def test_a_mark_in_the_front_matter(move, site, name):
    marked = each(name.format("s{}"), [page(f"{mark}\ntags: [{SECRET}]") for mark in MARKS])
    plain = [page(f"{mark}\nslug: p{n}", f"SHOWN{n}") for n, mark in enumerate(HARMLESS)]
    check(move, marked, site | each(name.format("p{}"), plain))
    assert move.report["counts"]["drafts"] == len(MARKS)
    assert move.noted(name.format("s0") + ":0", "became a draft: its `password`")
    assert not any(b"'!!'" in data for data in move.snapshot(move.project / "content").values())


def test_the_report_starts_with_what_was_held_back(move):
    move.write({"posts/a.md": page("publish: false"), "posts/b.md": page("", "[a](/gone)")})
    lines = move.run("--dry-run").out.splitlines()
    assert lines[0].startswith("Held back") and "posts/a.md: became a draft" in lines[1]


def test_a_hidden_post_keeps_its_address_and_is_in_no_list(move):
    marks = [
        *("hidden: true", "unlisted: true", "searchHidden: true", "hiddenFromHomePage: true"),
        *("build: {list: never}", "sitemap: {disable: true}", "robots: noindex, nofollow"),
        *("xml: false", "excludeFromSearch: true", "robotsNoIndex: true", "robots: none"),
        *("pagefind: false", "sidebar: {hidden: true}", "hide: true"),
        "head: [{tag: meta, attrs: {name: robots, content: noindex}}]",
    ]
    posts = each("content/posts/h{}.md", [page(f"{mark}\ntags: [rare]") for mark in marks])
    work = {"content/projects/w.md": page("hidden: true")}
    move(HUGO | posts | work | {"content/posts/open.md": page("", "[tag](/tags/rare/)")})
    for number in range(len(marks)):
        assert move.entry(f"posts/h{number}")[0]["unlisted"] is True
        assert move.leads(f"/posts/h{number}/") == f"/posts/h{number}/"
        assert move.noted(f"content/posts/h{number}.md:0", "is unlisted")
    assert "/posts/h" not in (move.built / "posts/index.html").read_text()


def test_hiding_a_part_of_the_layout_leaves_a_post_listed(move):
    marks = ["hide: [navigation, toc]", "sidebar: {order: 1}", "sidebar: false", "hideEditPost: 1"]
    assert move(each("posts/{}.md", map(page, marks))).report["held"] == []


@pytest.mark.parametrize(
    ("files", "is_shown"),
    [
        ({"a.md": page("draft: true", "$"), "b.md": page("", "<!-- $ --> not-$")}, False),
        ({"a.md": page("", "Write to {{ site.email }}.")}, True),
        ({"a.md": page(), "_site/index.html": "mailto:$", "_site/a.html": ""}, True),
    ],
)
def test_the_address_in_the_settings_is_in_the_cv_only_if_a_page_showed_it(move, files, is_shown):
    files = files | {"_config.yml": "email: $"}
    move({name: text.replace("$", "sam@example.com") for name, text in files.items()})
    assert ("sam@example.com" in (move.project / "content/profile.json").read_text()) == is_shown
    assert move.noted("content/profile.json:0", "does not have sam@example.com") != is_shown


def test_quartzs_patterns_that_git_does_not_have(move):
    names = ("content/diary/a.md", "content/tax/a.md", "content/x/b-mine.md", "content/y/c.md")
    shown = {
        "quartz.config.ts": 'ignorePatterns: ["{diary,tax}/**", "**/*-@(mine|my).md", "y/!(a).md"]',
        "content/a.md": page("", "SHOWN1"),
    }
    check(move, dict.fromkeys(names, page()), shown)


def test_what_hugo_would_not_publish(move):
    config = """
disableLanguages = ["de"]
ignoreFiles = ["^content/ignored"]
[languages.en]
[languages.fr]
[languages.de]
[[module.mounts]]
source = "content"
target = "content"
excludeFiles = ["unmounted/**"]
[[cascade]]
draft = false
[cascade.target]
environment = "development"
[[cascade]]
draft = true
[cascade.target]
path = "/later/**"
"""
    secret = {
        f"content/{SECRET}/_index.md": "---\ndraft: true\n---",
        f"content/{SECRET}/deep/monday.md": page(),
        f"content/{SECRET}/scan.txt": SECRET,
        "content/broken/_index.md": "---\ndraft: true\na: b: c\n---",
        "content/broken/one.md": page(),
        "content/locked/_index.md": "---\ncascade: {params: {private: true}}\n---",
        "content/locked/two.md": page("params: {a: b}"),
        "content/posts/french/index.fr.md": page("draft: true"),
        "content/posts/french/plan.txt": SECRET,
        "content/posts/open/index.fr.md": page(f"draft: true\nslug: {SECRET}"),
        "content/posts/open/plan.fr.txt": SECRET,
        "content/posts/unread/index.md": "---\na: b: c\n---",
        "content/posts/unread/plan.txt": SECRET,
        "content/posts/org/index.org": "#+draft: true",
        "content/posts/org/plan.txt": SECRET,
        "content/posts/sparing/plan.txt": SECRET,
        "content/posts/german.de.md": page(),
        "content/posts/link.md": page("build: {render: link}"),
        "content/projects/headless.md": page("headless: true"),
        "content/posts/open.md~": SECRET,
        **{f"content/{name}/three.md": page() for name in ("ignored", "unmounted", "later")},
    }
    shown = {
        "hugo.toml": HUGO["hugo.toml"] + config,
        "content/posts/open/index.md": page("", "SHOWN1"),
        "content/posts/open/slides.txt": "SHOWN2",
        "content/posts/sparing/index.md": page("build: {publishResources: false}", "SHOWN3"),
        "content/posts/only.md": page("draft: true"),
        "content/posts/only.fr.md": page("", "SHOWN4"),
        "content/posts/loose.txt": "SHOWN5",
    }
    check(move, secret, shown)
    assert move.leads("/posts/open/slides.txt") == "/posts/open/slides.txt"


def test_files_that_were_served_with_no_link_stay_but_for_a_secret(move):
    names = ("content/posts/a/[1] notes.txt", "content/projects/b/b.txt", "static/media/c.txt")
    shown = {name: f"SHOWN{number}" for number, name in enumerate(names)}
    shown |= dict.fromkeys(
        ("content/posts/a/index.md", "content/projects/b/index.md"), page("", "")
    )
    check(move, {"content/posts/a/prod.env": SECRET}, HUGO | shown)
    assert move.leads("/projects/b/b.txt") == "/s/b/b.txt"
    assert move.noted("content/posts/a/prod.env:0", "looks like an env file")


def test_what_jekyll_would_not_publish(move):
    secret = {
        **dict.fromkeys(("CLAUDE.md", "docs/runbook.md", "~lock.txt"), SECRET),
        **dict.fromkeys(("_old/_posts/2024-03-05-a.md", "_diary/a.md", "mine-too/a.md"), page()),
        **dict.fromkeys(("_diary/scan.txt", "a/keys/b.txt", "local.txt"), SECRET),
        "moved.md": page(f"published: false\nredirect_to: https://example.com/{SECRET}"),
        "_data/projects.yml": f"[{{name: {SECRET}, private: 1}}, {{name: {SECRET}2, hidden: 1}}]",
        "private/resume.json": json.dumps({"basics": {"name": SECRET}}),
    }
    shown = {
        "_config.yml": "collections: [diary]\nexclude: [./mine, '*/keys']",
        ".gitignore": "local.*",
        "blog/_posts/2024-03-05-b.md": page("", "SHOWN1"),
    }
    check(move, secret, shown)
    assert move.noted("CLAUDE.md:0", "became a draft")


def test_what_astro_would_not_publish(move):
    secret = {
        "src/content/blog/by-default.md": page("phase: done"),
        "src/content/blog/old/a.md": page("draft: false\nphase: done"),
        "src/content/blog/shelved.md": page("draft: false\nphase: done\nshelved: true"),
        "src/content/blog/phase.md": page("draft: false\nphase: seed"),
        "src/content/notes/no-route.md": page(),
        "src/content/work/job.md": page("company: A\nrole: B\ndraft: true"),
        "src/pages/gate.astro": f"---\nif (!user) return Astro.redirect('/')\n---\n<p>{SECRET}</p>",
    }
    shown = {
        "astro.config.mjs": "",
        "src/content.config.ts": """const blog = defineCollection({
  loader: glob({ pattern: ["**/[^_]*.{md,mdx}", "!old/**"], base: "./src/content/blog" }),
  schema: z.object({ draft: z.boolean().default(true) }) });""",
        "src/pages/blog/[slug].astro": """---
export const getStaticPaths = async () => (await getCollection('blog', (p) =>
  !p.data.shelved && p.data.phase === 'done')).map((p) => ({ params: p }));
---""",
        "src/content/blog/open.md": page("draft: false\nphase: done", "SHOWN1"),
    }
    check(move, secret, shown)


def test_what_pelican_would_not_publish(move):
    def article(more="Date: 2024-03-05"):
        return f"Title: A page\n{more}\n\n{SECRET} [a]({{static}}/files/a.txt)"

    secret = {
        **dict.fromkeys(("content/wip-a.md", "content/later/a.md"), article()),
        **dict.fromkeys(("content/files/a.txt", "content/images/raw/a.txt"), SECRET),
        "content/undated.md": article("Tags: a"),
        "content/future.md": article("Date: 2999-01-01"),
        "content/typo.md": article("Date: 2024-03-05\nStatus: drfat"),
        "content/unsaved.md": article("Date: 2024-03-05\nSave_as:"),
    }
    shown = {
        "pelicanconf.py": "IGNORE_FILES = ['wip-*']\nSTATIC_EXCLUDES = ['images/raw']\n"
        "EXTRA_PATH_METADATA = {'later': {'status': 'draft'}}",
        "content/b.md": "Title: B\nDate: 2024-03-05\n\nSHOWN1 <!-- ![]({static}/files/a.txt) -->",
    }
    check(move, secret, shown)


def test_a_setting_that_may_hold_pages_back_and_cannot_be_read(move):
    move({"pelicanconf.py": "DEFAULT_METADATA = dict(status='draft')", "content/a.md": page()})
    assert SECRET not in published(move) and move.noted("content/a.md:0", "DEFAULT_METADATA")


def test_what_eleventy_would_not_publish(move):
    names = ("README.md", "src/later/a.md", "src/js/a.md", "src/_includes/a.md", "src/skip.md")
    secret = dict.fromkeys((*names, "src/out.md"), page()) | {
        "src/later/later.json": '{"draft": true}',
        "src/js/js.11tydata.js": "export default { permalink: false }",
    }
    shown = {
        ".eleventy.js": "c.ignores.add('./src/out.md'); return { dir: { input: 'src' } }",
        ".eleventyignore": "src/skip.md",
        "src/blog/a/a.md": page("", "SHOWN1"),
    }
    check(move, secret, shown)
    assert move.leads("/blog/a/") == "/posts/a"


def test_notes_that_were_published_one_by_one(move):
    secret = {
        "content/plain.md": page(),
        **dict.fromkeys(("content/work/a.md", "docs/a.md"), page("publish: true")),
    }
    shown = {
        "quartz.config.ts": 'ignorePatterns: ["work"], filters: [Plugin.ExplicitPublish()]',
        "content/a.md": page("publish: true", "SHOWN1"),
    }
    check(move, secret, shown)


def test_notes_marked_by_name_tag_or_front_matter_that_cannot_be_read(move):
    heads = [
        *("---js\nconst draft = true;\n---", '---json\n{"draft": true}\n---', "---\ndraft: true"),
        *(";;;\na: b\n;;;", "<!-- a -->\n---\nx: y\n---", "Title: A\nDraft: true\n", "#private\n"),
        *("public:: false\n", "---\ntags: [Private]\n---", "---\ntags: [private/diary]\n---"),
    ]
    secret = each("posts/{}.md", [f"{head}\n{SECRET}" for head in heads])
    secret |= dict.fromkeys(("Private/a.md", "AGENTS.md", "todo.md"), SECRET)
    secret |= dict.fromkeys(("Private Notes/a.md", "01 Drafts/a.md", "posts/b.draft.md"), page())
    secret["b.mdx"] = f"export const meta = {{ draft: true }}\n\n{SECRET}"
    shown = {"posts/open.md": page("", "SHOWN1\n\n---\n\nA rule: above.")}
    check(move, secret, shown | {"posts/private-keys.md": page("tags: [draft-beer]", "SHOWN2")})
    assert move.noted("posts/0.md:1", "front matter could not be read")


def test_the_built_site_says_what_was_published(move):
    secret = {"content/posts/b.md": page(f"tags: [{SECRET}]"), "static/b.txt": SECRET}
    built = dict.fromkeys(("index.html", "posts/my-a/index.html", "a.txt"), "built")
    shown = {"content/posts/My A.md": page("", "SHOWN1"), "static/a.txt": "SHOWN2"}
    check(move, secret, HUGO | shown | {f"public/{name}": text for name, text in built.items()})
    assert move.noted("content/posts/b.md:0", "became a draft: the built site in public/")


def test_what_the_old_host_kept_behind_a_login(move):
    names = ("content/club/a.md", "content/family/_index.md", "content/staff/a.md")
    secret = dict.fromkeys(names, page()) | {"static/scans/a.txt": SECRET}
    shown = {
        "static/_redirects": "/club/* 200! Role=member\n/* /404.html 404",
        "static/_headers": "/*\n  X-A: b\n/family/*\n  X-A: b\n  Basic-Auth: a:b\n",
        "netlify.toml": '[[redirects]]\nfrom = "/staff/*"\nconditions = {Role = ["staff"]}',
        "static/scans/.htaccess": "AuthType Basic",
        "static/.htaccess": "<Files a>\nRequire all denied\n</Files>",
        "static/a.txt": "SHOWN1",
        "content/posts/a.md": page("", "SHOWN2"),
    }
    check(move, secret, HUGO | shown)


def test_a_link_does_not_bring_out_a_file_that_was_behind_a_login(move):
    names = ("static/club/a.pdf", "static/scans/a.pdf", "assets/mine.pdf")
    names += ("content/posts/b/raw/a.pdf", "content/posts/b/mine.pdf")
    shown = {
        "static/_headers": "/club/*\n  Basic-Auth: a:b\n/posts/b/raw/*\n  Basic-Auth: a:b\n",
        "content/posts/b/index.md": page("", "SHOWN2 [a](raw/a.pdf)"),
        "static/scans/.htaccess": "AuthType Basic",
        ".gitignore": "mine.pdf",
        "content/posts/a.md": page("", "SHOWN1 [a](/club/a.pdf) [b](/scans/a.pdf) [c](/mine.pdf)"),
    }
    check(move, {name: SECRET + name for name in names}, HUGO | shown)


COMMENTS = ["{::comment}\n$\n\n{:/comment}", "{::comment}${:/}", "[//]: # ($)", "[a $]: #"]
ANYWHERE = [
    *("<div hidden>$</div>", '<p style="display: none">$</p>', "$\n{: .d-none}", "{::comment}$"),
    *(":::private\n$\n:::", "> [!secret]\n> $", "<template>$</template>", "%% $", "{>> $ <<}"),
    *('<p class="a hidden">$</p>', "<Private>$</Private>"),
]


@pytest.mark.parametrize(
    ("site", "name", "comments", "doubtful", "showing"),
    [
        (
            HUGO | {"layouts/shortcodes/note.html": "{{ if .Inner }}{{ end }}"},
            "content/posts/{}.md",
            ["{{< comment >}}{{< comment >}}a{{< /comment >}}${{< /comment >}}"],
            [
                *("{{% odd %}}${{% /odd %}}", '{{< todo text="$" >}}', "{{< comment >}}$"),
                *("{{< note >}}${{< /note >}}", "{{< odd $", "%%$%%"),
                '{{< card hidden="true" >}}${{< /card >}}',
                '{{< details password="a" >}}${{< /details >}}',
            ],
            "{{< tabs >}}{{< tab a >}} $ {{< /tab >}}{{< /tabs >}} {{< chart >}}",
        ),
        (
            JEKYLL,
            "_posts/2024-03-05-{}.md",
            [
                "{% if false %}${% endif %}",
                "{% if jekyll.environment != 'production' %}${% endif %}",
            ],
            [
                *("{% if a %}${% endif %}", "{% unless a %}${% endunless %}", "{% comment %}$"),
                *("{% case a %}{% when 1 %}${% endcase %}", "{% odd %}${% endodd %}"),
            ],
            "{% quote %} $ {% endquote %}{% if a %}<ul>{% for a in b %}a{% endfor %}{% endif %}",
        ),
        (
            ASTRO,
            "src/content/blog/{}.mdx",
            ["{/* a } $ */}", "{false && <p>$</p>}"],
            [
                "<Odd>$</Odd>",
                "<DevOnlyCard>$</DevOnlyCard>",
                "export const a = `\n\n$`",
                "<Card private>$</Card>",
            ],
            "<Tabs><TabItem> $ </TabItem></Tabs>",
        ),
        (
            {},
            "posts/{}.md",
            ["%%$%%", "%%\n\n$\n\n%%", "{# $ #}", "{% comment %}${% endcomment %}"],
            ["{% if a %}${% endif %}", "{{< odd >}}${{< /odd >}}"],
            '`%%` <i aria-hidden="true" title="a hidden door"> $ </i> `%%`',
        ),
    ],
)
def test_a_passage_that_was_hidden(move, site, name, comments, doubtful, showing):
    def pages(start, texts):
        filled = [f"SHOWN{start}{n} \n\n{t.replace('$', SECRET)}" for n, t in enumerate(texts)]
        return each(name.format(start + "{}"), [page("", text) for text in filled])

    # In MDX, braces are code, and are left out whole.
    fits = [t for t in ANYWHERE if not (name.endswith("x") and "{" in t)]
    comments = comments + ([] if name.endswith("x") else COMMENTS)
    secret = pages("d", doubtful + fits)
    shown = pages("c", comments) | {name.format("open"): page("", showing.replace("$", "SHOWN"))}
    check(move, secret, site | shown)
    assert {note["file"] for note in move.report["held"]} == set(secret)


@pytest.mark.parametrize(
    ("case", "words"),
    [
        ("locked-post", "became a draft"),
        ("hugo-unpublished", "became a draft"),
        ("markdown-private", "became a draft"),
        ("unread-front-matter", "front matter could not be read"),
        ("hidden-text", "a comment was left out"),
        ("unlisted-post", "is unlisted"),
        ("repo-notes-published", "became a draft"),
    ],
)
def test_the_outside_cases(move, shared, case, words):
    shutil.copytree(shared / "fixtures/imports" / case / "site", move.old, dirs_exist_ok=True)
    move({})
    assert SECRET not in published(move) and words in "\n".join(move.notes)
    assert move.report["counts"]["posts"] >= 1
    assert "Preview" not in (move.built / "posts/index.html").read_text()

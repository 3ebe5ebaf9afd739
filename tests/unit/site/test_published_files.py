"""Which of the owner's files the build publishes."""

import gzip
import io
import json

import pytest
from PIL import Image

from datspace_contract.backup.export_file import ExportWriter
from datspace_site.loading.reading import ContentError
from support.small_site import build_site, entry

EXPORT = ExportWriter().header({"at": "2025-01-01"})
# In two parts, so that no scanner takes this file for a key.
BEGIN = "-----BEGIN OPENSSH PRIVATE" + " KEY-----"
KEY = f"{BEGIN}\n{'b3Bl' * 16}\n"
ENV = "# Production\nPORT=80\n\nexport OWNER_TOKEN=0123456789abcdef\n"


def picture():
    Image.new("RGB", (8, 8)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def left_out(site):
    said = [warning.partition(": ") for warning in site.warnings]
    return {name.removeprefix("content/") for name, _, why in said if "is not published" in why}


def owners(site):
    files = (
        path.relative_to(site.out).as_posix() for path in site.out.rglob("*") if path.is_file()
    )
    return {name for name in files if name.startswith(("media/", "posts/kiln/"))}


def test_what_no_public_page_refers_to_is_named_and_left_out(tmp_path):
    names = ("notes.txt", "contract.docx", "index.md.bak", "raw/a.csv", "said.txt", "hidden.txt")
    private = {f"posts/kiln/{name}": "Private" for name in names}
    private |= {"posts/kiln/prod.env": ENV, "posts/kiln/id_rsa": KEY, "posts/kiln/a.jsonl": EXPORT}
    private |= dict.fromkeys(["media/draft.png", "media/future.png", "media/far.png"], picture())
    body = "[a](a.csv) `/posts/kiln/said.txt` <!-- [b](hidden.txt) -->"
    entries = {
        "posts/kiln/index.md": entry("Kiln", f"{body} [c](https://example.org/media/far.png)"),
        "posts/kiln/a.csv": "Public",
        "posts/kiln/.sources/a.psd": "Private, and passed over",
        "posts/draft.md": entry("Draft", "![a](/media/draft.png)", draft=True),
        "posts/future.md": entry("Future", cover="/media/future.png", date="2999-01-01"),
    }
    site = build_site(tmp_path, private | entries)
    assert (owners(site), left_out(site)) == ({"posts/kiln/a.csv"}, set(private))


def test_every_way_of_referring_to_a_file_publishes_it(tmp_path):
    pictures = ["shown", "cover", "portrait", "css", "in html", "wide", "moved", "old/a", "og"]
    files = {f"media/{name}.png": picture() for name in pictures}
    texts = ["media/menu.pdf", "media/work.pdf", "media/it's, é.pdf", "media/whole.pdf"]
    texts += ["media/film.mp4", "media/press/a/b.zip", "posts/kiln/x.csv", "posts/kiln/far.txt"]
    files |= dict.fromkeys([*texts, "posts/kiln/demo/data.bin"], "Public")
    files |= {
        "posts/kiln/demo/index.html": "<p id='a'><script src=app.js?v=2></script><p id='b'>",
        "posts/kiln/demo/app.js": 'fetch("./data.bin")',
    }
    body = """![a](../../media/shown.png) [b](</media/it's, é.pdf>) [c](/posts/kiln/demo/)
[d](https://weft.example/media/whole.pdf) [e](/images/a.png)
<video src="/media/film.mp4"></video>"""
    head = '{% block extra_head %}<meta property="og:image" content="/media/og.png">{% endblock %}'
    referrers = {
        "posts/kiln/index.md": entry("Kiln", body, cover="/media/cover.png"),
        "stations/w.md": entry("W", "[far](/posts/kiln/far.txt)", finding="[a](/media/work.pdf)"),
        "profile.json": json.dumps({"basics": {"name": "Ada", "image": "/media/portrait.png"}}),
        "static/old.html": '<img src="media/in html.png" srcset="/x.png 1x,/media/wide.png 2x">',
        "../theme/static/base.css": 'a { content: "a"; mask: url(/media/css.png); quotes: "b" }',
        "../theme/templates/base.html": '{% extends "default:base.html" %}' + head,
        "_redirects": "/logo.png /media/moved.png\n/images/* /media/old/:splat",
        "_publish": "\ufeff# For the press\r\ncontent/media/press/\r\n\r\nposts/kiln/*.csv \r\n",
    }
    settings = 'menu = [{label = "M", url = "/media/menu.pdf"}]\n[domains]\nio = "weft.example"'
    site = build_site(tmp_path, files | referrers, settings)
    assert (owners(site), site.warnings) == (set(files), [])


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("static/.assetsignore", "# Not for the web\nclients/"),
        ("static/_headers", "/clients/*\n  Basic-Auth: ada:secret"),
        ("static/clients/.htaccess", "Require valid-user"),
        ("_redirects", "/clients/* 200! Role=admin"),
        ("_redirects", "/gone/* /404.html 404!\n/clients/* /404.html 404!"),
    ],
)
def test_a_file_that_another_host_would_hide_stops_the_build(tmp_path, name, text):
    with pytest.raises(ContentError) as stopped:
        build_site(tmp_path, {name: text, "static/clients/a.pdf": "Private"})
    [problem] = stopped.value.problems
    assert problem.startswith(f"content/{name}: ") and "hides" in problem


SECRETS = {
    ".env": ("A=1", "an env file"),
    "prod.env": ("A=1", "an env file"),
    "prod.env.bak": ("A=1", "an env file"),
    ".dev.vars": ("A=1", "an env file"),
    "settings.txt": (ENV, "an env file"),
    "powershell.txt": (ENV.encode("utf-16"), "an env file"),
    "keys/id_rsa": ("", "a private key"),
    "deploy": (KEY, "a private key"),
    "account.json": (json.dumps({"private_key": KEY}), "a private key"),
    ".netrc": ("", "a file of passwords"),
    "backup.jsonl": (EXPORT, "an export"),
    "backup.gz": (gzip.compress(EXPORT), "an export"),
}


def test_a_secret_that_would_be_published_stops_the_build(tmp_path):
    files = {f"static/{name}": data for name, (data, _) in SECRETS.items()}
    files |= {"media/id_rsa": KEY, "_publish": "media\nstatic/*"}
    files |= {"posts/a/index.md": entry("A", "[a](a.txt)"), "posts/a/a.txt": EXPORT}
    with pytest.raises(ContentError) as stopped:
        build_site(tmp_path, files)
    said = dict(problem.split(": ", 1) for problem in stopped.value.problems)
    for name, (_, what) in SECRETS.items():
        assert f"looks like {what}" in said.pop(f"content/static/{name}")
    assert set(said) == {"content/media/id_rsa", "content/posts/a/index.md"}


def test_what_only_resembles_a_secret_or_is_listed_by_name_is_published(tmp_path):
    files = {
        "id_rsa.pub": "ssh-rsa AAAA",
        "talk.key": "Slides",
        "crypto.js": f'const begin = "{BEGIN}\\n" + body',
        "how.txt": f'Set this:\n{ENV}An export begins {{"format":"datspace-export"',
        "example.env": ENV,
    }
    given = {f"static/{name}": data for name, data in files.items()}
    site = build_site(tmp_path, given | {"_publish": "static/example.env"})
    assert {name: site.text(f"/{name}") for name in files} == files

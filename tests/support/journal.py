"""A site with many posts and works, some unpublished."""

from io import BytesIO

import pytest
from PIL import Image

from support.small_site import build_site, entry

DOMAIN = 'domains = { io = "weft.example" }'
LONG = "Unbroken" * 12
BODY = f"""Threads[^1] & <b>knots</b> ]]> \x0b\uffff, [me](../../pages/about.md), [n](notes.txt).

![Cloth](cloth.png)

[^1]: {LONG}
"""
UNPUBLISHED = {
    "posts/zq-draft.md": entry("Zqdraft", "Zqbody", date="2024", tags=["zqtag"], draft=True),
    "posts/zq-soon/index.md": entry(
        "Zqsoon", "[Zqbody](zq.txt)", date="2999-01-01", aliases=["/zqalias"]
    ),
    "posts/zq-soon/zq.txt": "Zqfile",
    "stations/zq-work.md": entry("Zqwork", "Zqbody", frequency=90.0, draft=True),
}


def picture():
    file = BytesIO()
    Image.effect_noise((1000, 500), 40).save(file, "PNG")
    return file.getvalue()


def journal():
    files = {
        "pages/about.md": entry("About", "Ada weaves.", date="2025-06-01"),
        "posts/warp/index.md": entry(
            f"<Warp> & {LONG}\x08",
            BODY,
            date="2025-03-02T09:30+01:00",
            updated="2025-04-01",
            tags=["C++", "Wool", LONG],
            cover="cloth.png",
        ),
        "posts/warp/cloth.png": picture(),
        "posts/warp/notes.txt": "Notes",
        "stations/old/index.md": entry("Old", "First.\n\nSecond.", date="2001", cover="c.png"),
        "stations/old/c.png": picture(),
        "stations/star.md": entry("Star", date="2002", featured=True, finding="It *holds*."),
    }
    for n in range(1, 26):
        files[f"posts/p{n}.md"] = entry(
            f"Post {n}", "Words.", date=f"2024-01-{n:02}", tags=["wool"]
        )
    for n in range(1, 21):
        files[f"stations/w{n}.md"] = entry(f"Work {n}", "Words.", date=f"2020-01-{n:02}")
    return files


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return build_site(tmp_path_factory.mktemp("journal"), journal(), DOMAIN)

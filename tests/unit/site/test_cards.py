"""The picture that a shared link shows."""

from io import BytesIO

import pytest
from PIL import Image

from datspace_contract.content.site import Colours
from datspace_site.assets import pictures
from datspace_site.assets.lettering import lettering
from datspace_site.assets.palette import palette_of
from datspace_site.output import Deferred, write_files
from support.network import ROOT
from support.small_site import build_site, entry

FONTS, PALETTE = ROOT / "node_modules", palette_of(Colours())
TEXT, GLYPH = (0, 0, 830, 534), (830, 0, 1200, 534)


def card(title, byline="Ada Example"):
    return Image.open(BytesIO(pictures.card("warp", PALETTE, title, byline, FONTS)))


def test_a_pages_card_has_its_title_and_the_owners_name(tmp_path):
    site = build_site(tmp_path, {"posts/warp.md": entry("Warp")})
    (url,) = site.values("/posts/warp", "[property='og:image']", "content")
    drawn = (site.out / url[1:]).read_bytes()
    assert drawn == pictures.card("posts/warp", PALETTE, "Warp", "Ada Example", FONTS)
    assert drawn[24] == 1, "one bit a pixel"
    cards = card("Warp"), card("Weft"), card("Warp", "Bo Example")
    assert len({each.crop(TEXT).tobytes() for each in cards}) == 3


def test_a_new_title_gives_a_new_address(tmp_path):
    urls = []
    for title in ("Warp", "Weft"):
        (root := tmp_path / title).mkdir()
        site = build_site(root, {"posts/warp.md": entry(title)})
        urls += site.values("/posts/warp", "[property='og:image']", "content")
    assert len(set(urls)) == 2


@pytest.mark.parametrize("letters", ["Łőễß", "Жщїє", "日本語のカ", "한글", "λΩ"])
def test_each_letter_has_a_shape_of_its_own(letters):
    shapes = {lettering(FONTS, 64, 600).picture(letter) for letter in letters}
    assert len(shapes - {0}) == len(letters)


@pytest.mark.parametrize("text", ["Wide words ", "W", "Щучьи шиши ", "分散、", "、", "a\n\t"])
@pytest.mark.parametrize("times", [3, 9, 500])
def test_long_words_stay_in_their_column(text, times):
    picture = card(text * times, text * times)
    left, top, right, bottom = picture.crop(TEXT).getbbox()
    assert left >= 64 and top >= 24 and right <= 816 and bottom <= 524
    assert picture.crop(GLYPH).tobytes() == card("A").crop(GLYPH).tobytes()


def test_what_cannot_be_set_is_left_out():
    assert card("Shipped 🎉 ✔️\u200d").tobytes() == card("Shipped ✔").tobytes()
    assert card("Cafe\u0301").tobytes() == card("Café").tobytes()
    assert card("مرحبا").tobytes() == card("नमस्ते").tobytes() == card("").tobytes()


def test_a_large_sites_files_are_all_written(tmp_path):
    files = {f"/{n}": Deferred(bytes, (n,)) if n % 3 else bytes(n) for n in range(1001)}
    write_files(files, tmp_path)
    assert all((tmp_path / str(n)).stat().st_size == n for n in range(1001))

"""A page asks for a model's scores only if the owner shows them."""

from support.small_site import build_site, entry

FILES = {"posts/orchard.md": entry("Orchard", "Trees."), "posts/other.md": entry("Other", "Text.")}


def test_without_the_setting_a_page_asks_for_none(tmp_path):
    built = build_site(tmp_path, FILES)
    assert "scores" not in built.text("/posts/orchard.html")
    assert "connect-src" not in built.text("/_headers")

"""The music band."""

from datspace_site.frame import Frame


def build(frame: Frame) -> None:
    frame.page(
        "/music",
        "base.html",
        band="music",
        title=frame.site.label("music"),
        description="A catalogue of records.",
    )

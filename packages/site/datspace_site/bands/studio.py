"""The studio band."""

from datspace_site.frame import Frame


def build(frame: Frame) -> None:
    frame.page(
        "/studio",
        "studio.html",
        band="studio",
        title=frame.site.label("studio"),
        description="A patch to play with.",
    )

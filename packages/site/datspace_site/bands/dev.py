"""The dev band."""

from datspace_site.frame import Frame


def build(frame: Frame) -> None:
    frame.page(
        "/dev",
        "base.html",
        band="dev",
        title=frame.site.label("dev"),
        description="How the network is built.",
    )

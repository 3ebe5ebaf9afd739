"""The ai band."""

from datspace_site.frame import Frame


def build(frame: Frame) -> None:
    frame.page(
        "/ai",
        "base.html",
        band="ai",
        title=frame.site.label("ai"),
        description="Tools for agents.",
    )

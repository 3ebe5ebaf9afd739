"""The fm band."""

from datspace_site.frame import Frame


def build(frame: Frame) -> None:
    frame.page(
        "/fm",
        "fm.html",
        band="fm",
        title=frame.site.label("fm"),
        description="A station tuned by three questions.",
    )

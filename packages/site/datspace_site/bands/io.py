"""The io band."""

from datspace_site.frame import Frame


def build(frame: Frame) -> None:
    site = frame.site
    for path in ("/", "/io"):
        frame.page(path, "base.html", title=site.name, description=site.description)
    frame.page("/404", "base.html", title="No signal", description="Nothing is here.", listed=False)

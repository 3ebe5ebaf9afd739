"""Where the feeds are. The build and the web Worker share this, so it needs no pydantic."""

# The site's. A section's is this in its folder.
FEED_PATH = "/feed.xml"
FEED_TYPE = "application/atom+xml; charset=utf-8"
BLANK_ORIGIN = "https://origin-of-this-feed.invalid"


def unfilled_path(feed: str) -> str:
    """A feed needs whole addresses. With no domain the build writes it here, with a blank for the
    origin, and the web Worker fills in the one that it was asked at."""
    return f"{feed.removesuffix(FEED_PATH)}/_feed.xml"

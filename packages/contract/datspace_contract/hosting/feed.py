"""Where the feed is. The build and the web Worker share this, so it needs no pydantic."""

FEED_PATH = "/feed.xml"
FEED_TYPE = "application/atom+xml; charset=utf-8"
# A feed needs whole addresses. With no domain the build writes it here, with a blank for the
# origin, and the web Worker fills in the one that it was asked at.
UNFILLED_FEED_PATH = "/_feed.xml"
BLANK_ORIGIN = "https://origin-of-this-feed.invalid"

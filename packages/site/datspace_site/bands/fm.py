"""The fm band: three questions, and the station that the answers tune."""

from datspace_fm.models import LETTERS, RATINGS, SYSTEMS
from datspace_fm.moods import SCALE_MOODS, SYSTEM_MOODS
from datspace_site.pages.builder import SiteBuilder
from datspace_site.synths.engine import publish_engine


def build(builder: SiteBuilder) -> None:
    bank = builder.content.bank
    assert bank, "the loader requires the questions of a network with an fm band"
    moods = {name: str(mood) for name, mood in [*SYSTEM_MOODS.items(), *SCALE_MOODS.items()]}
    builder.page(
        "/fm",
        "fm.html",
        band="fm",
        title=builder.site.label("fm"),
        description="Answer three odd questions, and get a radio station of your own.",
        script="fm/page.js",
        style="fm/page.css",
        wasm=True,
        needs_api=True,
        data={
            "engine": publish_engine(builder),
            "questions": [question.plain() for question in bank.questions],
            "house": [answer.plain() for answer in bank.house],
            "moods": moods,
        },
        letters=LETTERS,
        systems=SYSTEMS,
        ratings=RATINGS,
    )

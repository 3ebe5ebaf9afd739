"""The studio band: an instrument on the fm band's engine. Its patches are the contract's."""

from datspace_contract.core.schema import schema_of
from datspace_contract.studio.edits import MAX_LINE
from datspace_contract.studio.patch import MAX_HELD, Patch
from datspace_contract.studio.presets import PRESETS
from datspace_contract.studio.voices import VOICES
from datspace_site.pages.builder import SiteBuilder
from datspace_site.synths.engine import publish_engine


def build(builder: SiteBuilder) -> None:
    builder.page(
        "/studio",
        "studio.html",
        band="studio",
        title=builder.site.label("studio"),
        description="Listen in when it is on air, or build a patch and share it as a link.",
        script="studio/page.js",
        style="studio/page.css",
        wasm=True,
        data={
            "engine": publish_engine(builder),
            "tap": builder.assets.url("studio/tap.js"),
            "schema": schema_of(Patch),
            "mostHeld": MAX_HELD,
            # Pairs, as the page's JSON has its keys sorted.
            "voices": [(name, voice.plain()) for name, voice in VOICES.items()],
            "presets": PRESETS,
        },
        longest_line=MAX_LINE,
    )

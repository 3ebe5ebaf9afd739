"""Edits to a patch. An agent's and those of the owner's own tab are the same few."""

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field
from pydantic_core import to_json

from datspace_contract.core.errors import Problem, echo, nearest
from datspace_contract.core.model import Model, OneLine, Trimmed
from datspace_contract.core.schema import Json
from datspace_contract.core.validation import validated
from datspace_contract.studio.patch import Patch, Track, TrackId
from datspace_contract.studio.presets import PRESETS
from datspace_contract.studio.voices import VOICES

MAX_EDITS = 32
MAX_LINE = 140
# Each change carries the whole patch to every listener.
MAX_AIRED_BYTES = 16_384

if TYPE_CHECKING:
    PresetName = str
else:
    PresetName = Literal[tuple(PRESETS)]
Line = Annotated[str, Field(max_length=MAX_LINE), Trimmed, OneLine]

_OTHER_PATTERN = {"steps": "euclid", "euclid": "steps"}


class Edit(Model):
    op: Literal["set", "add", "remove", "load"] = Field(
        description="set: changes fields of a track or, with no track, of the patch. add: a new "
        "track. remove: a track. load: starts again from a preset, or from an empty patch."
    )
    track: TrackId | None = Field(None, description="A track's id.")
    preset: PresetName | None = Field(None, description="For load.")
    values: Json = Field(
        {},
        description="The fields to set. null restores a default. knobs merge by name; a list or "
        "a euclid is replaced whole.",
    )
    say: Line = Field("", description="A line that listeners see when it lands.")


def edited(patch: Json, edits: Sequence[Edit]) -> Json:
    """The patch after all of the edits, less its defaults. Raises a Problem that names the edit."""
    for number, edit in enumerate(edits):
        try:
            patch = _applied(patch, edit)
        except Problem as problem:
            message = f"Nothing was changed. edits.{number}: {problem.message}"
            raise Problem(problem.code, message, problem.fix) from None
    if (size := len(to_json(patch))) > MAX_AIRED_BYTES:
        message = f"The patch would be {size:,} bytes, and at most {MAX_AIRED_BYTES:,} go on air."
        raise Problem("invalid_input", message, "Use fewer steps, or a euclid in their place.")
    return patch


def _applied(patch: Json, edit: Edit) -> Json:
    if edit.preset and edit.op != "load":
        raise _wrong(f"{edit.op} takes no preset.", "Set op to load, or remove preset.")
    if edit.op == "load":
        if edit.track:
            raise _wrong("load replaces the whole patch.", "Remove track, or set op to set.")
        return _checked((PRESETS[edit.preset] if edit.preset else {}) | edit.values)
    if edit.track:
        return _checked(patch | {"tracks": _tracks_after(patch.get("tracks", []), edit)})
    if edit.op != "set":
        raise _wrong(f"{edit.op} names no track.", "Set track to an id, such as bass.")
    _check_names(edit.values, Patch.model_fields, "the patch")
    return _checked(patch | edit.values)


def _tracks_after(tracks: list[Json], edit: Edit) -> list[Json]:
    ids, name = [track["id"] for track in tracks], echo(edit.track or "")
    if edit.op == "add":
        if edit.track in ids:
            raise _wrong(f"There is a track {name} already.", "Use another id, or set op to set.")
        return [*tracks, _merged({"id": edit.track}, edit.values)]
    if edit.track not in ids:
        fix = f"The tracks are {', '.join(ids) or 'none'}. To make it, set op to add."
        raise _wrong(f"There is no track {name}.", fix)
    if edit.op == "remove":
        return [track for track in tracks if track["id"] != edit.track]
    return [_merged(old, edit.values) if old["id"] == edit.track else old for old in tracks]


def _merged(track: Json, values: Json) -> Json:
    _check_names(values, Track.model_fields, "a track")
    merged = track | values
    for pattern, other in _OTHER_PATTERN.items():
        if values.get(pattern) and other not in values:
            merged.pop(other, None)
    knobs = values.get("knobs", {})
    if isinstance(knobs, dict):
        kept = track.get("knobs", {}) if merged.get("voice") == track.get("voice") else {}
        merged["knobs"] = {name: at for name, at in (kept | knobs).items() if at is not None}
        if voice := VOICES.get(str(merged.get("voice"))):
            _check_names(merged["knobs"], voice.knobs, f"the voice {merged['voice']}")
    return validated(Track, merged, f"the track {track['id']}").plain()


def _check_names(given: Iterable[str], known: Collection[str], owner: str) -> None:
    for name in given:
        if name not in known:
            meant = nearest(name, known)
            fix = f"Rename it to {meant}." if meant else f"It has {', '.join(known)}."
            raise _wrong(f"There is no {echo(name)} in {owner}.", fix)


def _checked(patch: Json) -> Json:
    return validated(Patch, patch, "the patch").brief()


def _wrong(message: str, fix: str) -> Problem:
    return Problem("invalid_input", message, fix)

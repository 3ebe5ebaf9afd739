"""`datspace review`: a model scores one work. Its drafts become files, and nothing more."""

import re
from pathlib import Path
from typing import Annotated, Any

import typer

from datspace_cli.commands.receipts import note_next_page
from datspace_cli.failure import Failure
from datspace_cli.options import Json, OwnApi, connect_as_owner
from datspace_cli.terminal import note, one_line, progress, safe, say, say_json, wrapped

Out = Annotated[Path, typer.Option(file_okay=False, help="The folder for drafts.")]
# A run makes up to 13 model calls, each with a minute to answer.
_PATIENCE_SECONDS = 900


def register(app: typer.Typer, panel: str) -> None:
    for command in (review, reviews):
        app.command(rich_help_panel=panel)(command)


def review(
    slug: Annotated[str, typer.Argument(help="The work to review.")],
    out: Out = Path("drafts"),
    api: OwnApi = None,
    as_json: Json = False,
) -> None:
    """Have a model score a work, and draft what it finds wanting. Nothing is published."""
    with connect_as_owner(api, timeout=_PATIENCE_SECONDS) as network, progress("Reviewing"):
        reply = network.request("POST", "/admin/reviews", json={"slug": slug})
    _report(reply, as_json, out)
    if "stopped" in reply:
        raise Failure(f"The review stopped early. {reply['stopped']}")


def reviews(
    limit: int = 50,
    before: Annotated[int | None, typer.Option(help="Where the last page ended.")] = None,
    out: Annotated[Path | None, typer.Option(help="Write their drafts again, here.")] = None,
    api: OwnApi = None,
    as_json: Json = False,
) -> None:
    """List the kept reviews, newest first."""
    with connect_as_owner(api) as network:
        page = network.request("GET", "/admin/reviews", params={"limit": limit, "before": before})
    _report(page, as_json, out)
    note_next_page(page)


def _report(reply: dict[str, Any], as_json: bool, out: Path | None) -> None:
    if as_json:
        say_json(reply)
    for found in reply["reviews"]:
        if not as_json:
            _show(found)
        if out and "draft" in found:
            note(f"Draft: {_save(found, out)}")


def _verdict(found: dict[str, Any]) -> str:
    scores = f"JSON {found['json_score']:g}, English {found['english_score']:g}"
    return f"{'passes' if found['passed'] else 'fails'} ({scores})"


def _show(found: dict[str, Any]) -> None:
    subject = f"draft {found['of']} {found['draft']['slug']}" if "draft" in found else found["slug"]
    say(one_line(f"{subject} {_verdict(found)}"), bold=True)
    say(one_line(f"  a model's review: {found['model']}, {found['at'][:16]}Z"))
    for gap in found["gaps"]:
        say(wrapped(gap, "  - "))


def _save(found: dict[str, Any], folder: Path) -> Path:
    draft = found["draft"]
    path = folder / (re.sub("[^a-z0-9_-]", "-", f"{draft['slug']}-{found['id']}") + ".md")
    # No front matter, so the build refuses a draft that is moved into content/ unread.
    mark = f"> Drafted by a model, {found['model']}. No person has checked it."
    mark += f" The same model's review: it {_verdict(found)}."
    folder.mkdir(parents=True, exist_ok=True)
    text = f"{one_line(mark)}\n\n# {one_line(draft['title'])}\n\n{safe(draft['markdown'])}\n"
    if not path.exists():
        path.write_text(text, "utf-8")
    return path

"""`datspace review`: models score an entry. Only `--accept` puts a draft into `content/`."""

from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote

import typer

from datspace_cli.commands.receipts import note_next_page
from datspace_cli.failure import Failure, Misuse
from datspace_cli.options import Json, OwnApi, connect_as_owner
from datspace_cli.project import drafts
from datspace_cli.project.project import Project
from datspace_cli.terminal import note, one_line, progress, say, say_json, say_table, wrapped

Out = Annotated[Path, typer.Option(file_okay=False, help="The folder for drafts.")]
# A model makes up to 13 calls, each with a minute to answer.
_PATIENCE_SECONDS = 900
# `rev_` and eight digits.
_SHORT_ID = 12


def review(
    slug: Annotated[str | None, typer.Argument(help="The entry's slug or id.")] = None,
    out: Out = Path("drafts"),
    api: OwnApi = None,
    as_json: Json = False,
    model: Annotated[
        list[str] | None, typer.Option(help="In place of REVIEW_MODEL. Repeat it for several.")
    ] = None,
    queue: Annotated[bool, typer.Option("--queue", help="Queue it, and do not wait.")] = False,
    show: Annotated[
        str | None, typer.Option(metavar="ID", help="Print one review and its draft.")
    ] = None,
    accept: Annotated[
        str | None, typer.Option(metavar="ID", help="Write this review's draft into content/.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Accept it though the entry has changed since.")
    ] = False,
) -> None:
    """Have models score an entry, and draft what they find wanting. Nothing is published."""
    if sum(given is not None for given in (slug, show, accept)) != 1:
        raise Misuse("Name one entry, or give --show ID or --accept ID.")
    if (queue or model) and slug is None:
        raise Misuse("--queue and --model go with an entry's name.")
    if queue and model:
        raise Misuse("A queued review uses REVIEW_MODEL, so it takes no --model.")
    if accept is not None:
        _accept(accept, force, api, as_json)
    elif show is not None:
        _show_one(show, api, as_json)
    elif queue:
        with connect_as_owner(api) as network:
            reply = network.request("POST", "/admin/reviews/queue", json={"slug": slug})
        if as_json:
            say_json(reply)
        else:
            say(one_line(f"Queued {reply['queued']}."))
    else:
        # A network of release 0.3 refuses the key `models`.
        wanted = {"slug": slug, "models": model} if model else {"slug": slug}
        with connect_as_owner(api, timeout=_PATIENCE_SECONDS) as network, progress("Reviewing"):
            reply = network.request("POST", "/admin/reviews", json=wanted)
        _report(reply, as_json, out)
        if "stopped" in reply:
            raise Failure(f"The review stopped early. {reply['stopped']}")


def reviews(
    limit: int = 50,
    before: Annotated[int | None, typer.Option(help="Where the last page ended.")] = None,
    out: Annotated[Path | None, typer.Option(help="Write their drafts again, here.")] = None,
    api: OwnApi = None,
    as_json: Json = False,
    entry: Annotated[str | None, typer.Option(help="Only those of this entry.")] = None,
    queued: Annotated[bool, typer.Option("--queued", help="List what waits instead.")] = False,
) -> None:
    """List the kept reviews, newest first."""
    with connect_as_owner(api) as network:
        if queued:
            _report_queue(network.request("GET", "/admin/reviews/queue"), as_json)
            return
        wanted = {"limit": limit, "before": before, "entry": entry}
        page = network.request("GET", "/admin/reviews", params=wanted)
    _report(page, as_json, out)
    note_next_page(page)


def _fetch(id: str, api: str | None) -> dict[str, Any]:
    if not id.strip():
        raise Misuse("Give a review's id, or its first digits. datspace reviews lists them.")
    with connect_as_owner(api) as network:
        return network.request("GET", f"/admin/reviews/{quote(id, safe='')}")


def _show_one(id: str, api: str | None, as_json: bool) -> None:
    reply = _fetch(id, api)
    if as_json:
        say_json(reply)
        return
    _show(reply["review"])
    if draft := reply["review"].get("draft"):
        say(f"\n{draft['markdown']}")


def _accept(id: str, force: bool, api: str | None, as_json: bool) -> None:
    project = Project.find()
    found = _fetch(id, api)["review"]
    accepted = drafts.accept(found, project, force=force)
    name = accepted.file.relative_to(project.root).as_posix()
    if as_json:
        say_json({"accepted": found["id"], "file": name, "diff": accepted.diff})
    else:
        say(accepted.diff)
    note(f"Wrote {name}. datspace build checks its links, and a deploy publishes it.")
    if accepted.copy:
        note(f"The file as it was: {accepted.copy.relative_to(project.root)}")
    for warning in accepted.warnings:
        note(warning)
    if missing := found["draft"]["markdown"].count("TODO"):
        note(f"Fill in each TODO first: the model left {missing}.")


def _report(reply: dict[str, Any], as_json: bool, out: Path | None) -> None:
    if as_json:
        say_json(reply)
    for found in reply["reviews"]:
        if not as_json:
            _show(found)
        if out and "draft" in found:
            note(f"Draft: {drafts.save_aside(found, out)}")


def _report_queue(reply: dict[str, Any], as_json: bool) -> None:
    if as_json:
        say_json(reply)
        return
    say_table(
        (row["entry"], "gave up" if row["gaveUp"] else "waits", row["error"] or "")
        for row in reply["queued"]
    )
    note(f"{reply['total']} in the queue.")


def _show(found: dict[str, Any]) -> None:
    subject = f"draft {found['of']} {found['draft']['slug']}" if "draft" in found else found["slug"]
    say(one_line(f"{subject} {drafts.verdict(found)}"), bold=True)
    source = f"a model's review: {found['model']}, {found['at'][:16]}Z"
    say(one_line(f"  {found['id'][:_SHORT_ID]}, {source}"))
    if found.get("partial"):
        say("  The entry is long, and the model read only its start.")
    for gap in found["gaps"]:
        say(wrapped(gap, "  - "))


COMMANDS = {"review": review, "reviews": reviews}

"""`datspace review`: models score an entry. Only `--accept` puts a draft into `content/`."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

from datspace_ai.features.reviews.actions import ENQUEUE, LIST, LIST_QUEUE, RUN, SHOW
from datspace_cli.client.actions import act
from datspace_cli.client.client import Client
from datspace_cli.commands.receipts import Before
from datspace_cli.failure import Failure, Misuse
from datspace_cli.options import Json, OwnApi, connect_as_owner
from datspace_cli.output import as_reply, report
from datspace_cli.project import drafts
from datspace_cli.project.project import Project
from datspace_cli.terminal import note, progress
from datspace_contract.registry.lines import (
    Block,
    Heading,
    Line,
    Note,
    Paragraph,
    Table,
    minute,
    next_page,
)
from datspace_contract.reviews.models import Review

Out = Annotated[Path, typer.Option(file_okay=False, help="The folder for drafts.")]
# A model makes up to 13 calls, each with a minute to answer.
_RUN_SECONDS = 900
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
    is_run = slug is not None and not queue
    with connect_as_owner(api, timeout=_RUN_SECONDS if is_run else None) as network:
        if accept is not None:
            _accept(network, accept, force, as_json)
        elif show is not None:
            one = act(network, SHOW, id=show)
            draft = [Block(f"\n{one.review.draft.markdown}")] if one.review.draft else []
            report(as_reply(one), [*_lines([one.review]), *draft], as_json)
        elif queue:
            queued = act(network, ENQUEUE, slug=slug)
            report(as_reply(queued), [f"Queued {queued.queued}."], as_json)
        else:
            with progress("Reviewing"):
                run = act(network, RUN, slug=slug, models=model)
            report(as_reply(run), _lines(run.reviews, out), as_json)
            if run.stopped:
                raise Failure(f"The review stopped early. {run.stopped}")


def reviews(
    limit: Annotated[int, typer.Option(help="How many to a page.")] = 50,
    before: Before = None,
    out: Annotated[Path | None, typer.Option(help="Write their drafts again, here.")] = None,
    api: OwnApi = None,
    as_json: Json = False,
    entry: Annotated[str | None, typer.Option(help="Only those of this entry.")] = None,
    queued: Annotated[bool, typer.Option("--queued", help="List what waits instead.")] = False,
) -> None:
    """List the kept reviews, newest first."""
    with connect_as_owner(api) as network:
        if queued:
            queue = act(network, LIST_QUEUE)
            rows = [
                (w.entry, "gave up" if w.gaveUp else "waits", w.error or "") for w in queue.queued
            ]
            report(as_reply(queue), [Table(rows), Note(f"{queue.total} in the queue.")], as_json)
        else:
            page = act(network, LIST, limit=limit, before=before, entry=entry)
            lines = [*_lines(page.reviews, out), *next_page(page.nextBefore)]
            report(as_reply(page), lines or [Note("There is no review.")], as_json)


def _accept(network: Client, id: str, force: bool, as_json: bool) -> None:
    project = Project.find()
    found = act(network, SHOW, id=id).review
    accepted = drafts.accept(found, project, force=force)
    result = {"accepted": found.id, "file": accepted.file, "diff": accepted.diff}
    report(result, [Block(accepted.diff)], as_json)
    for text in accepted.notes:
        note(text)


def _lines(reviews: list[Review], out: Path | None = None) -> Iterator[Line]:
    """With `out`, it also writes each draft into that folder."""
    for each in reviews:
        subject = f"draft {each.of} {each.draft.slug}" if each.draft else each.slug
        yield Heading(f"{subject} {drafts.verdict(each)}")
        yield f"  {each.id[:_SHORT_ID]}, a model's review: {each.model}, {minute(each.at)}"
        if each.partial:
            yield "  The entry is long, and the model read only its start."
        yield from (Paragraph(gap, "  - ") for gap in each.gaps)
        if out and each.draft:
            yield Note(f"Draft: {drafts.save_aside(each, each.draft, out)}")


COMMANDS = {"review": review, "reviews": reviews}

"""Each tool's answer as text. A tool that has no view here is printed as JSON."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from datspace_cli.terminal import note, one_line, say, say_quoted, say_table, wrapped
from datspace_contract.content.entry_tools import Entries, Fetched
from datspace_contract.content.work import Work
from datspace_contract.content.work_tools import Stations
from datspace_contract.cv.profile import Profile
from datspace_contract.inbox.tools import Erased, Exchange, Sent
from datspace_contract.ledger.events import Event
from datspace_contract.ledger.tools import Events
from datspace_contract.search.replies import Matches
from datspace_contract.skills.findings import Grade
from datspace_contract.skills.tools import Findings

if TYPE_CHECKING:
    from datspace_site.cv.outline import Item


def _stations(answer: Stations) -> None:
    say_table(
        (f"{s.frequency:5.1f}", s.title, s.domain, "(unlit) " * (s.status == "unlit") + s.summary)
        for s in answer.stations
    )


def _work(work: Work) -> None:
    say(one_line(work.title), bold=True)
    if work.label:
        say(f"{work.label} on {work.domain}")
    say(f"\n{wrapped(work.description or work.summary)}\n")
    for beat, text in work.story.told.items():
        say(wrapped(text, f"{beat.title():11}"))
    if work.markdown:
        say(f"\n{_markdown(work.markdown)}")
    if work.links:
        say("\nLinks", bold=True)
        say_table((link.label, link.url) for link in work.links)


def _markdown(text: str) -> str:
    """Wraps prose and list items. Code, tables and headings stay as written."""
    lines, in_code = [], False
    for line in text.split("\n"):
        in_code ^= line.startswith(("```", "~~~"))
        is_prose = not (in_code or line.startswith((" ", "\t", "|", "#")))
        lines.append(wrapped(line, rest="  " * line.startswith(("- ", "* "))) if is_prose else line)
    return "\n".join(lines)


def _matches(answer: Matches) -> None:
    found = [(hit.title, hit.slug, hit.snippet) for hit in answer.hits]
    found += [(page.title, page.url, page.snippet) for page in answer.pages]
    # `results` has the order across kinds. The original gives none.
    ranks = {(result.title, result.text): rank for rank, result in enumerate(answer.results)}
    found.sort(key=lambda match: ranks.get((match[0], match[2]), len(ranks)))
    for title, where, snippet in found:
        say(one_line(f"{title} ({where})"), bold=True)
        say(wrapped(snippet, "  "))
    if not found:
        say("Nothing matches.")
    for word, meant in (answer.unknownWords or {}).items():
        instead = f" Searched for {' or '.join(meant)} in its place." if meant else ""
        note(one_line(f'"{word}" appears nowhere.{instead}'))


def _findings(answer: Findings) -> None:
    for finding in answer.skills:
        facts = _facts(finding)
        if finding.yearsAsked:
            facts.append(f"{finding.yearsAsked} years asked")
        if finding.found and finding.listed:
            facts.append("listed in the CV")
        say(one_line(", ".join([finding.skill, *facts])), bold=True)
        for part in finding.parts or []:
            say(wrapped(", ".join([part.skill, *_facts(part)]), "  - "))
        for each in finding.evidence:
            when = f", {each.date}" if each.date else ""
            job = f", at {each.job}" if each.job else ""
            say(wrapped(f"{each.kind.capitalize()}: {each.title}{when}{job} ({each.id})", "  "))
            say(wrapped(f'"{each.quote}"', "    "))
        related = f"Related: {', '.join(finding.related)}." if finding.related else None
        for line in filter(None, [finding.yearsBasis, finding.note, related]):
            say(wrapped(line, "  "))
    for grade, skills in (answer.inventory or {}).items():
        if skills:
            say(one_line(grade.capitalize()), bold=True)
            say(wrapped(", ".join(skills), "  "))
    if answer.inventory is not None and not any(answer.inventory.values()):
        say("The site shows no skills.")


def _facts(grade: Grade) -> list[str]:
    match = "not found" if grade.match == "none" else grade.match
    facts = [
        f"{match} via {grade.via}" if grade.via else match,
        grade.years and f"{grade.years} years in jobs",
        grade.lastUsed and f"last used {grade.lastUsed}",
    ]
    return [fact for fact in facts if fact]


def _profile(profile: Profile) -> None:
    # Here, so that the other tools' commands start without the build's packages.
    from datspace_site.cv.outline import outline, ways_to_reach

    basics = profile.basics
    say(one_line(basics.name), bold=True)
    if headline := ", ".join(filter(None, [basics.label, basics.location])):
        say(wrapped(headline))
    if basics.summary:
        say(f"\n{wrapped(basics.summary)}")
    for section in outline(profile):
        say(f"\n{section.title}", bold=True)
        for item in section.items:
            say(_brief_item(item) if section.is_brief else _full_item(item))
    say("\nContact", bold=True)
    for way in ways_to_reach(profile):
        say(wrapped(way.url.removeprefix("mailto:") or way.text))
    if profile.contact.preferences:
        say(wrapped(profile.contact.preferences))
    if profile.pdf:
        say(f"\n{wrapped(f'As a PDF: {profile.pdf}')}")
    if profile.notStated:
        say(f"\n{wrapped('Not stated: ' + ', '.join(profile.notStated))}")


def _brief_item(item: "Item") -> str:
    return wrapped(": ".join(filter(None, [item.title, item.url or item.line])), rest="  ")


def _full_item(item: "Item") -> str:
    lines = [wrapped(f"{item.heading} ({item.when})" if item.when else item.heading)]
    details = [" · ".join(item.facts), item.text, ", ".join(item.keywords), item.url]
    lines += [wrapped(detail, "  ") for detail in details if detail]
    return "\n".join([*lines, *(wrapped(point, "  - ") for point in item.points)])


def _fetched(answer: Fetched) -> None:
    say(answer.text.rstrip("\n"))
    if following := answer.metadata.get("next"):
        note(one_line(f"For the next part, fetch {following}"))


def _entries(answer: Entries) -> None:
    say_table(((entry.date or "")[:10], entry.id, entry.title) for entry in answer.entries)
    if not answer.entries:
        say("No entries.")
    if answer.tags:
        note(wrapped(", ".join(f"{tag} ({n})" for tag, n in answer.tags.items()), "Tags: "))
    if answer.nextCursor:
        note(one_line(f"For more of the {answer.total}, add --cursor {answer.nextCursor}"))


def event_line(event: Event) -> str:
    facts = " ".join(f"{name}={value}" for name, value in event.data.items())
    return one_line(f"{event.seq:6}  {event.at}  {event.type:16}  {facts}").rstrip()


def _events(answer: Events) -> None:
    for event in answer.events:
        say(event_line(event))
    if not answer.events:
        say("No events.")
    if answer.nextBefore:
        note(f"For older events, add --before {answer.nextBefore}")


def _sent(answer: Sent) -> None:
    say(one_line(answer.id))
    if answer.key:
        note(one_line(f"key {answer.key}"))
        note(one_line(f"Keep it private. Replies come to get-message, and to {answer.url}"))


def _exchange(answer: Exchange) -> None:
    for said in answer.messages:
        say(one_line(f"{'You' if said.by == 'sender' else 'The owner'}, {said.at}"), bold=True)
        say_quoted(said.body)
    say("Your last message has been read." if answer.read else "Your last message is not read yet.")


def _erased(answer: Erased) -> None:
    say(one_line(f"Erased {answer.erased}"))


VIEWS: dict[str, Callable[[Any], None]] = {
    "list_stations": _stations,
    "get_work": _work,
    "search": _matches,
    "check_skills": _findings,
    "get_profile": _profile,
    "get_ledger": _events,
    "transmit": _sent,
    "get_message": _exchange,
    "erase_message": _erased,
    "fetch": _fetched,
    "list_entries": _entries,
}

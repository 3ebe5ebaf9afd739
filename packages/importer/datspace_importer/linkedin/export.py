"""From the export's tables to a JSON Resume. No other file is opened, and no other column used."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from datspace_importer.errors import CannotImport
from datspace_importer.intake.model import Found, Intake
from datspace_importer.linkedin.archive import files_in, read_files
from datspace_importer.linkedin.prose import is_contact, paragraphs, prose, summary_and_highlights
from datspace_importer.linkedin.tables import Row, read_table
from datspace_importer.reading.model import OldSite
from datspace_importer.reading.paths import bare_host
from datspace_importer.reading.source import Source

Item = dict[str, Any]
_NETWORKS = {"github.com": "GitHub", "gitlab.com": "GitLab", "linkedin.com": "LinkedIn"}
# As in `[PORTFOLIO:https://example.org,OTHER:example.com/me]`.
_WEBSITE = re.compile(r"(?:^|[\[,\s:])((?:https?://)?(?:[\w-]+\.)+[^\W\d]{2,}(?:[/?][^\s,\]]*)?)")


def _described(source: Source, row: Row, key: str) -> Item:
    summary, highlights = summary_and_highlights(prose(source, row, "Description"))
    dates = {"startDate": row.date("Started On"), "endDate": row.date("Finished On")}
    return {**dates, key: summary, "highlights": highlights}


def _job(source: Source, row: Row) -> Item:
    job = {"name": row["Company Name"], "position": row["Title"], "location": row["Location"]}
    return job | _described(source, row, "summary")


def _project(source: Source, row: Row) -> Item:
    return {"name": row["Title"], "url": row["Url"], **_described(source, row, "description")}


def _study(source: Source, row: Row) -> Item:
    # JSON Resume has no other place for words about a degree.
    said = [summary_and_highlights(prose(source, row, name)) for name in ("Notes", "Activities")]
    return {
        "institution": row["School Name"],
        "studyType": row["Degree Name"],
        "area": row["Field Of Study"],
        "startDate": row.date("Start Date"),
        "endDate": row.date("End Date"),
        "courses": [line for text, points in said for line in (*text.splitlines(), *points)],
    }


def _certificate(source: Source, row: Row) -> Item:
    if row["Finished On"] or row["License Number"]:
        source.note(row.file, "the CV has no place for a licence's number or its expiry")
    date = row.date("Started On")
    return {"name": row["Name"], "issuer": row["Authority"], "date": date, "url": row["Url"]}


def _publication(source: Source, row: Row) -> Item:
    return {
        "name": row["Name"],
        "publisher": row["Publisher"],
        "releaseDate": row.date("Published On", has_day=True),
        "url": row["Url"],
        "summary": paragraphs(prose(source, row, "Description")),
    }


def _award(source: Source, row: Row) -> Item:
    summary = paragraphs(prose(source, row, "Description"))
    return {"title": row["Title"], "date": row.date("Issued On"), "summary": summary}


def _language(_: Source, row: Row) -> Item:
    return {"language": row["Name"], "fluency": row["Proficiency"].replace("_", " ").capitalize()}


def _basics(source: Source, row: Row) -> Item:
    handles = re.findall(r"\w+", row["Twitter Handles"])
    accounts = [
        {"network": "X", "username": name, "url": f"https://x.com/{name}"} for name in handles
    ]
    websites = [part for part in row["Websites"].split(",") if not is_contact(part)]
    home = ""
    for address in _WEBSITE.findall(",".join(websites)):
        url = address if "://" in address else f"https://{address}"
        host = bare_host(urlsplit(url).hostname or "")
        if home or host in _NETWORKS:
            accounts.append({"network": _NETWORKS.get(host, host), "url": url})
        else:
            home = url
    return {
        "name": " ".join(f"{row['First Name']} {row['Last Name']}".split()),
        "label": " ".join(prose(source, row, "Headline").split()),
        "summary": paragraphs(prose(source, row, "Summary")),
        "location": row["Geo Location"],
        "url": home,
        "profiles": accounts,
    }


# Each file, with its section of the CV, the columns that it must have, and what a row becomes.
_TABLES: dict[str, tuple[str, list[str], Callable[[Source, Row], Item]]] = {
    "Profile.csv": ("basics", ["First Name", "Last Name"], _basics),
    "Positions.csv": ("work", ["Company Name", "Title", "Started On", "Finished On"], _job),
    "Education.csv": ("education", ["School Name"], _study),
    "Skills.csv": ("skills", ["Name"], lambda _, row: {"name": row["Name"]}),
    "Languages.csv": ("languages", ["Name"], _language),
    "Certifications.csv": ("certificates", ["Name"], _certificate),
    "Projects.csv": ("projects", ["Title"], _project),
    "Publications.csv": ("publications", ["Name"], _publication),
    "Honors.csv": ("awards", ["Title"], _award),
}


def recognises(path: Path) -> bool:
    if not path.is_dir():
        return path.suffix.lower() == ".zip"
    known = files_in(path).keys() & {*map(str.lower, _TABLES), "connections.csv", "messages.csv"}
    # A repository may well have a Positions.csv of its own.
    if (path / ".git").exists():
        return {"profile.csv", "positions.csv"} <= known
    return len(known) > 1 or "profile.csv" in known or "linkedindataexport" in path.name.lower()


def read(path: Path, _: Intake) -> Found:
    files, others = read_files(path, _TABLES)
    source = Source(path, files={})
    resume: Item = {}
    for file, data in files.items():
        section, columns, item_of = _TABLES[file]
        rows = read_table(file, data, columns)
        items = [{k: v for k, v in item_of(source, row).items() if v} for row in rows]
        # An export repeats some rows.
        if items := list({repr(item): item for item in items if item}.values()):
            resume[section] = items[0] if section == "basics" else items
    if not resume:
        raise CannotImport(
            f"{path} has no Profile.csv or Positions.csv to read. Ask LinkedIn for the larger "
            "archive; or, if this is a zip of something else, unpack it and name the folder."
        )
    if "skills" in resume:
        # As one group they take a paragraph, and not a line each.
        resume["skills"] = [{"keywords": [skill["name"] for skill in resume["skills"]]}]
    if others:
        source.note(path.name, f"only the CV's files were opened, and not the other {others}")
    return source, OldSite("LinkedIn", resume=resume)

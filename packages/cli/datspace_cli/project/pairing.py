"""Writes another network into site.toml, as a witness and as a log to witness."""

import tomllib

import tomlkit

from datspace_cli.failure import Failure
from datspace_cli.project.project import Project
from datspace_cli.project.upgrade.plan import open_for_change
from datspace_contract.content.site import Site
from datspace_contract.core.errors import Problem
from datspace_contract.core.validation import validated


def pair(project: Project, witness: dict[str, str], log: str | None) -> list[str]:
    """Returns the keys that it replaced: that witness's earlier one, and that log's."""
    site, change = project.site(), open_for_change(project, "content/site.toml")
    document = tomlkit.parse(change.before)
    replaced = []

    witnesses = document.setdefault("witnesses", tomlkit.array().multiline(True))
    known = [at for at, each in enumerate(site.witnesses) if _is_same(each.plain(), witness)]
    if known:
        replaced.append(site.witnesses[known[0]].key)
        witnesses[known[0]].update(witness)
    else:
        witnesses.append(witness)

    if log:
        logs = document.setdefault("witnessed", tomlkit.array().multiline(True))
        origins = [key.partition("+")[0] for key in site.witnessed]
        if (origin := log.partition("+")[0]) in origins:
            replaced.append(site.witnessed[origins.index(origin)])
            logs[origins.index(origin)] = log
        else:
            logs.append(log)

    change.after = document.as_string()
    try:
        validated(Site, tomllib.loads(change.after), "site.toml")
    except Problem as problem:
        raise Failure(f"Nothing was written. {problem.message} {problem.fix}") from None
    (project.root / change.file).write_bytes(change.encoded())
    return [key for key in replaced if key not in (witness["key"], log)]


def _is_same(one: dict[str, str], other: dict[str, str]) -> bool:
    return one["url"] == other["url"] or one["key"] == other["key"]

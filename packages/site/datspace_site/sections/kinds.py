"""Makes a kind of each section, and says how to mend one that clashes with another."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from datspace_contract.content.entry import Kind
from datspace_contract.content.section import Section
from datspace_site.sections.keys import fields_of


def kinds_of(sections: Mapping[str, Section], built_in: Iterable[Kind]) -> list[Kind]:
    """Raises Misdefined. The registry names a clash with an extension, which has a line to name."""
    kinds, ours = [], list(built_in)
    for folder, section in sections.items():
        kind = section.as_kind(folder)
        for other in ours:
            if folder == other.folder or kind.path == other.path:
                what = f"the built-in kind {other.name}, in content/{other.folder}"
                raise kind.fault(f"{folder} belongs to {what}; choose another name")
            if kind.name == other.name:
                fix = f'use content/{other.folder}, or set another, such as kind = "my-{kind.name}"'
                raise kind.fault(f"the kind {kind.name} is built in; {fix}")
        try:
            kinds.append(replace(kind, fields=fields_of(section)))
        except ValueError as error:
            raise kind.fault(str(error)) from None
    return kinds

"""Takes the links to drafts out of an entry, the settings or the CV, with a warning for each."""

from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel

from datspace_site.drafts.addresses import DraftAddresses
from datspace_site.drafts.unlinking import unlink
from datspace_site.loading.front_matter import EntryFile
from datspace_site.loading.reading import Reader
from datspace_site.markdown.dialects import Dialect, TooMuch, commonmark

T = TypeVar("T")

_GONE = object()
_WHY = "is a draft or is dated ahead"


class DraftLinks:
    def __init__(self, reader: Reader, addresses: DraftAddresses, dialect: Dialect) -> None:
        self._reader, self._addresses, self._dialect = reader, addresses, dialect

    def out_of_entry(self, file: EntryFile) -> EntryFile:
        document, place = file.document, (file.path, file.kind.path_of(file.slug))
        body, gone = self._unlinked(document.body, self._dialect, *place)
        for line, address in gone:
            self._warn(file.path, f"line {document.first_line + line}", address)
        said = {key: getattr(file.front, key) for key in ("summary", "description", "cover")}
        kept = self.out_of(said, *place)
        front = (
            file.front if kept is said else file.front.model_copy(update=dict.fromkeys(said) | kept)
        )
        fields, params = self.out_of(file.fields, *place), self.out_of(file.params, *place)
        document = replace(document, body=body)
        return replace(file, document=document, front=front, fields=fields, params=params)

    def out_of(self, value: T, source: Path, page_path: str = "/") -> T:
        """What is only a link, such as an item of the menu, goes whole."""
        kept = self._without(value, "", source, page_path)
        return value if kept is _GONE else kept

    def _without(self, value: Any, key: str, source: Path, page_path: str) -> Any:
        """`value` itself if it has no such link."""
        if isinstance(value, str):
            is_address = value.startswith(("/", "../", "http://", "https://")) and " " not in value
            if is_address and self._addresses.has(value, source, page_path):
                self._reader.warn(source, f"{key}: {value} {_WHY}, so this link is left out")
                return _GONE
            text, gone = self._unlinked(value, commonmark, source, page_path)
            for _, address in gone:
                self._warn(source, key, address)
            return text if gone else value
        if not isinstance(value, list | dict | BaseModel):
            return value
        # Given a model itself, `dict` would call a field that is named `keys`.
        pairs = value.items() if isinstance(value, dict) else iter(value)
        parts: dict[Any, Any] = dict(enumerate(value) if isinstance(value, list) else pairs)
        fields = type(value).model_fields if isinstance(value, BaseModel) else {}
        typed = {name: field.alias for name, field in fields.items() if field.alias}
        new = {
            name: self._without(
                part, f"{key}.{typed.get(name, name)}".lstrip("."), source, page_path
            )
            for name, part in parts.items()
        }
        changed = {name: part for name, part in new.items() if part is not parts[name]}
        if not changed:
            return value
        if isinstance(value, BaseModel):
            for name in [name for name, part in changed.items() if part is _GONE]:
                if name in fields and fields[name].is_required():
                    return _GONE
                changed[name] = None
            return value.model_copy(update=changed)
        kept = {name: part for name, part in new.items() if part is not _GONE}
        return list(kept.values()) if isinstance(value, list) else kept

    def _unlinked(
        self, markdown: str, dialect: Dialect, source: Path, page_path: str
    ) -> tuple[str, list[tuple[int, str]]]:
        try:
            return unlink(markdown, dialect, lambda to: self._addresses.has(to, source, page_path))
        except TooMuch as error:
            self._reader.report(source, str(error))
            return markdown, []

    def _warn(self, source: Path, where: str, address: str) -> None:
        self._reader.warn(source, f"{where}: {address} {_WHY}, so only the link's words are shown")

"""Reads JSON Resume as people save it, into the keys and forms of the models in the contract."""

import re
from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path
from types import NoneType
from typing import Any, get_args, get_origin

from pydantic import TypeAdapter, ValidationError

from datspace_contract.core.errors import echo, nearest
from datspace_contract.core.model import Email, Model, Url
from datspace_contract.cv.profile import Basics, Place, Profile
from datspace_contract.cv.sections import DATE_KEYS
from datspace_site.cv.dates import iso_date
from datspace_site.loading.private_marks import may_hold_back
from datspace_site.loading.reading import Reader

_EMAIL: TypeAdapter[str] = TypeAdapter(Email)
_URL: TypeAdapter[str] = TypeAdapter(Url)
_NO_SCHEME = re.compile(r"(?://)?((?:[\w-]+\.)+[^\W\d]{2,}(?::\d+)?(?:[/?#].*)?)")
_ONGOING = {"present", "current", "currently", "now", "ongoing", "today", "to date"}
_ANSWERS = {"true": True, "yes": True, "false": False, "no": False}
# Controls other than tabs and line breaks, and halves of a character.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_RATE_KEY = re.compile(r"(hour|day|week|month|year)rate([a-z]{3})")


class Doubt(Exception):
    """A value that the build goes on with, as `kept`, after a warning."""

    def __init__(self, reason: str, kept: str | None = None) -> None:
        super().__init__(reason)
        self.kept = kept


def _address(text: str) -> str:
    if found := _NO_SCHEME.fullmatch(text):
        text = f"https://{found[1]}"
    try:
        return _URL.validate_python(text)
    except ValidationError:
        raise Doubt(f"{echo(text)} is not a web address, and is left out") from None


def _email(text: str) -> str:
    try:
        return _EMAIL.validate_python(text)
    except ValidationError:
        raise ValueError("must be an email address, such as name@example.com") from None


def _picture(text: str) -> str:
    if text.startswith("data:"):
        raise Doubt("is left out; save the picture in content/static/, and give its path")
    return text


def _date(text: str) -> str:
    if iso_date(text) is None:
        reason = "is not one clear date, so /resume.json gives at most its year; write 2024-03-09"
        raise Doubt(f"{echo(text)} {reason}", kept=text)
    return text


def _end(text: str) -> str | None:
    return None if text.lower() in _ONGOING else _date(text)


def _start(text: str) -> str:
    """A date, or words such as "now" and "a month's notice"."""
    if re.fullmatch(r"[\d\W]+", text) and iso_date(text) is None:
        raise ValueError(f"{echo(text)} is not one clear date; write it as 2027-03-09")
    return iso_date(text) or text


def _answer(text: str) -> bool | str:
    return _ANSWERS.get(text.lower(), text)


def _days(text: str) -> float | str:
    """A number, or a range such as 2-3."""
    if re.fullmatch(r"[1-7] ?(-|–|to) ?[1-7]", text):
        return text
    if not re.fullmatch(r"[0-9](\.[0-9]+)?", text) or not 0 < float(text) <= 7:
        raise ValueError("must be a number up to 7, or a range such as 2-3")
    return int(float(text)) if float(text).is_integer() else float(text)


# How the text under a key is read, in whichever section. Any other is taken as it is.
_READERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(["url", "canonical", "booking"], _address),
    **dict.fromkeys(DATE_KEYS.split(), _date),
    "endDate": _end,
    "email": _email,
    "image": _picture,
    "from": _start,
    "daysPerWeek": _days,
    "remote": _answer,
}
# Where the file differs from the models: keys that only it has, and with None, keys that it lacks.
_IN_THE_FILE: dict[type, dict[str, Any]] = {
    Profile: {"$schema": str, "notStated": None, "pdf": None},
    Basics: {"email": str, "location": Place, "place": None},
}
# The names of before 1.0, and those of the editors that export this format. One gives way to a
# key of the schema's own.
_OTHER_NAMES = {
    "company": "name",
    "website": "url",
    "picture": "image",
    "gpa": "score",
    "organisation": "organization",
    "certifications": "certificates",
    "name": "language",
    "level": "fluency",
    "summary": "description",
    "country": "countryCode",
    "visa": "rightToWork",
    **dict.fromkeys(["start", "from", "since", "startyear"], "startDate"),
    # Left out, any of these would make an old job a current one.
    **dict.fromkeys(["end", "ended", "to", "until", "endyear", "dateend", "finishdate"], "endDate"),
}


def read_resume(reader: Reader, path: Path) -> dict[str, Any] | None:
    """The file's known keys, less those that are blank. None if it has a problem."""
    problems = len(reader.problems)
    given = reader.parse(path)
    resume = _Tidier(reader, path).value(given, Profile, "")
    return None if len(reader.problems) > problems else resume or {}


def tidied(given: dict[str, Any]) -> dict[str, Any]:
    """What the build would take from these values. Their faults are not reported."""
    return _Tidier(Reader(Path()), Path()).value(given, Profile, "") or {}


def _keys_of(model: type[Model]) -> dict[str, Any]:
    """The keys that the file may have for a model, each with its type less `| None`."""
    keys = {field.alias or name: field.annotation for name, field in model.model_fields.items()}
    return {
        key: get_args(kind)[0] if NoneType in get_args(kind) else kind
        for key, kind in (keys | _IN_THE_FILE.get(model, {})).items()
        if kind
    }


def _folded(key: str) -> str:
    """`start_date` and `StartDate` are `startDate`."""
    return re.sub(r"[\s_-]", "", key).lower()


def _is_end(key: str, keys: dict[str, Any], record: dict[str, Any]) -> bool:
    """Whether a key is a slip for the `endDate` that its record lacks."""
    is_lacking = "endDate" in keys and not record.get("endDate")
    return is_lacking and bool(get_close_matches(_folded(key), ["enddate"], cutoff=0.8))


def _ends_availability(key: str, part: Any) -> bool:
    """Whether a key that `availability` has not got gives it an end, or says that there is none."""
    name, said = _folded(key), str(part).strip().lower()
    if re.fullmatch(r"(available|valid|open)?(until|till|to|through)|end(s|date)?|expir\w+", name):
        return True
    is_state = re.fullmatch(r"(is)?(available|open|opentowork|looking)|status", name)
    return bool(is_state and re.match(r"false|no|un|closed|booked", said) and said != "now")


class _Tidier:
    """Renames, converts and drops what the models would refuse, and says so by field."""

    def __init__(self, reader: Reader, path: Path) -> None:
        self.reader, self.path = reader, path

    def value(self, given: Any, kind: Any, where: str, name: str = "") -> Any:
        """A value of the file as the type `kind` takes it. None where it is blank or at fault."""
        if given in (None, [], {}) or (isinstance(given, str) and not given.strip()):
            return None
        if get_origin(kind) is list:
            items = enumerate(given if isinstance(given, list) else [given])
            read = [self.value(item, get_args(kind)[0], f"{where}.{at}") for at, item in items]
            return [item for item in read if item is not None] or None
        if kind is Place and isinstance(given, str):
            return given.strip()
        try:
            if isinstance(kind, type) and issubclass(kind, Model):
                return self._object(given, _keys_of(kind), where)
            return _scalar(given, _READERS.get(name, str))
        except Doubt as doubt:
            self.reader.warn(self.path, f"{where}: {doubt}")
            return doubt.kept
        except ValueError as fault:
            self.reader.report(self.path, f"{where}: {fault}" if where else str(fault))
            return None

    def _object(self, given: Any, keys: dict[str, Any], where: str) -> Any:
        if not isinstance(given, dict):
            raise ValueError(f"must be an object with keys such as {', '.join(list(keys)[:3])}")
        names = {
            old: new
            for old, new in _OTHER_NAMES.items()
            if new in keys and given.get(new) in (None, "", given.get(old))
        }
        names |= {_folded(key): key for key in keys}
        read: dict[str, Any] = {}
        for key, part in given.items():
            here, name = f"{where}.{key}".lstrip("."), names.get(_folded(key))
            if "rate" in keys and part and (rate := _RATE_KEY.fullmatch(_folded(key))):
                name, part = "rate", f"{rate[2].upper()} {part} per {rate[1]}"
            if name is None and part and _is_end(key, keys, given):
                self.reader.report(self.path, f"{here}: is not a key of the CV; write endDate")
            elif name is None:
                self._unknown(key, part, keys, where)
            elif (value := self.value(part, keys[name], here, name)) is None:
                continue
            elif read.setdefault(name, value) != value:
                self.reader.report(self.path, f"{here}: {name} is given twice; keep one")
        return read or None

    def _unknown(self, key: str, part: Any, keys: dict[str, Any], where: str) -> None:
        # It is not published, since it may be private. JSON Resume gives `meta` to any tool.
        if where == "meta" or part in (None, "", [], {}):
            return
        if may_hold_back(key, part):
            problem = "would not keep this from being published; take out the item, or the key"
            self.reader.report(self.path, f"{where}.{key}: {problem}".lstrip("."))
            return
        if where == "availability" and _ends_availability(key, part):
            problem = "is not read, so you would be shown as available; say it in note, or take out"
            self.reader.report(self.path, f"{where}.{key}: {problem} availability")
            return
        meant = nearest(key, keys)
        hint = f"; did you mean {meant}?" if meant else ""
        problem = f"{echo(key)} is not a key of the CV, and is left out{hint}"
        self.reader.warn(self.path, f"{where}: {problem}" if where else problem)


def _scalar(given: Any, read: Callable[[str], Any]) -> Any:
    if isinstance(given, list | dict) or (isinstance(given, bool) and read is not _answer):
        raise ValueError("must be text")
    text = str(given).strip()
    if found := _UNPRINTABLE.search(text):
        kept = read(_UNPRINTABLE.sub("", text).strip()) or None
        raise Doubt(f"U+{ord(found[0]):04X} cannot be shown, and is left out", kept)
    return read(text)

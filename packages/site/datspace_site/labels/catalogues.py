"""Reads a language's `.po` catalogues, and takes its plurals, dates and numbers from Babel."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from difflib import get_close_matches
from gettext import c2py
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.dates import DateTimeFormat, DateTimePattern
from babel.messages.catalog import Catalog, Message
from babel.messages.pofile import PoFileError, read_po
from babel.numbers import get_group_symbol

from datspace_contract.hosting.labels import (
    CONTEXT_END,
    PLACEHOLDER,
    PLURAL_COUNTS,
    fill,
    primary_of,
)
from datspace_site.labels.language import SiteLabels
from datspace_site.loading.reading import ContentError, Reader

OURS = Path(__file__).parent
TEMPLATE = OURS / "labels.pot"

# Babel takes the first and last character of any value for its quotes, and so would drop them.
_LINE = re.compile(
    r'(#.*|((?P<keyword>msgctxt|msgid|msgid_plural|msgstr(\[\d\])?) +)?"([^"\\]|\\.)*")?'
)


def read_labels(root: Path, language: str, own: list[Path]) -> SiteLabels:
    """`own` are the project's files. Those for pt-BR lie over those for pt, and both over ours."""
    parts = language.lower().split("-")
    codes = ["-".join(parts[:count]) for count in range(1, len(parts) + 1)]
    locale = _locale(codes)
    chosen = [path for code in codes for path in own if _name(path) == f"{code}.po"]
    ours = OURS / f"{codes[0]}.po"
    catalogues = [parse(ours.read_text("utf-8"), locale)] if ours.is_file() else []
    known = {key_of(m): m for m in parse(TEMPLATE.read_text("utf-8")) if m.id} if chosen else {}
    reader, unknown = Reader(root), []
    for path in chosen:
        if (catalogue := reader.parse(path, lambda text: parse(text, locale))) is None:
            continue
        catalogues.append(catalogue)
        for message in _translated(catalogue):
            for fault in faults_in(message, known.get(key_of(message), message), catalogues[0]):
                reader.report(path, f"line {message.lineno}: {fault}")
            if key_of(message) not in known:
                where = f"{path.relative_to(root).as_posix()}: line {message.lineno}"
                unknown.append((forms_of(message.id)[0], f"{where}: {_unknown(message, known)}"))
    if reader.problems:
        raise ContentError(reader.problems)

    texts = {key_of(m): forms_of(m.string) for each in catalogues for m in _translated(each)}
    # A few changed labels do not make the rest any less English.
    is_translated = ours.is_file() or 2 * len(texts) > len(known) > 0
    labels = SiteLabels(primary_of(language) if is_translated else "en", texts)
    labels.plural = _plural_rule(catalogues[0]) if catalogues else ""
    if locale and codes[0] != "en":
        labels.days = _by_month(locale.date_formats["medium"], locale)
        labels.months = _by_month(locale.datetime_skeletons["yMMM"], locale)
        labels.thousands = get_group_symbol(locale) if is_translated else ","
    for path in own:
        if path not in chosen and path.suffix not in (".mo", ".pot"):
            reader.warn(path, f"is not read; the labels for {language} are in {codes[0]}.po")
    labels.unread, labels.unknown = reader.warnings, unknown
    return labels


def parse(text: str, locale: Locale | None = None) -> Catalog:
    """Raises ValueError, which names the line."""
    lines, last = [line.strip() for line in text.split("\n")], ""
    for number, line in enumerate(lines, 1):
        if not (found := _LINE.fullmatch(line)):
            hint = 'write msgid "…" or msgstr "…", with straight quotes, and \\" for one inside'
            raise ValueError(f"line {number}: cannot be read; {hint}")
        if found["keyword"] == "msgstr" and last != "msgid":
            raise ValueError(f"line {number}: a msgstr must follow its msgid")
        last = found["keyword"] or last
    try:
        catalogue = read_po(lines, locale, ignore_obsolete=True, abort_invalid=True)
        _plural_rule(catalogue)
    except PoFileError as error:
        reason = str(error).removesuffix(f" on {error.lineno}")
        raise ValueError(f"line {error.lineno + 1}: {reason}") from None
    except (ValueError, ArithmeticError) as error:
        number = next((at for at, line in enumerate(lines, 1) if line == 'msgid ""'), 1)
        raise ValueError(f"line {number}: the header cannot be used ({error})") from None
    # Babel keeps the first of two, even if that one is blank.
    kept = {message.lineno for message in catalogue}
    for number, line in enumerate(lines, 1):
        if line.startswith("msgid ") and line != 'msgid ""' and number not in kept:
            raise ValueError(f"line {number}: {line} is in the file twice")
    return catalogue


def faults_in(message: Message, original: Message, first: Catalog) -> Iterator[str]:
    """How a translation does not fit the label that it is for. `first` has the plural rule."""
    english, forms = forms_of(original.id), forms_of(message.string)
    if original.pluralizable and not message.pluralizable:
        yield f'needs msgid_plural "{english[1]}", and msgstr[0], msgstr[1] and so on'
    elif original.pluralizable and "" in (needed := forms[: first.num_plurals]):
        yield f"msgstr[{needed.index('')}] is missing; the language has {first.num_plurals} forms"
    given = set(PLACEHOLDER.findall(" ".join(english)))
    # "One result" needs no number.
    count = {"num"} if original.pluralizable else set()
    for form in filter(None, forms):
        used = set(PLACEHOLDER.findall(form))
        for name in sorted(used - given - count):
            yield f"%({name})s is not in the English label"
        for name in sorted(given - used - count):
            yield f"the translation lacks %({name})s"


def key_of(message: Message) -> str:
    label = forms_of(message.id)[0]
    return message.context + CONTEXT_END + label if message.context else label


def forms_of(text: str | tuple[str, ...] | list[str] | None) -> list[str]:
    return [text] if isinstance(text, str) else list(text or [""])


def _translated(catalogue: Catalog) -> list[Message]:
    return [m for m in catalogue if m.id and not m.fuzzy and any(forms_of(m.string))]


def _unknown(message: Message, known: dict[str, Message]) -> str:
    hint = ""
    for key in get_close_matches(key_of(message), known, n=1):
        context, _, label = key.rpartition(CONTEXT_END)
        hint = f'; did you mean "{label}"' + (f' with msgctxt "{context}"?' if context else "?")
    return f'no page has the label "{forms_of(message.id)[0]}"{hint}'


def _name(path: Path) -> str:
    return path.name.lower().replace("_", "-")


def _locale(codes: list[str]) -> Locale | None:
    for code in reversed(codes):
        with suppress(ValueError, UnknownLocaleError):
            return Locale.parse(code, sep="-")
    return None


def _plural_rule(catalogue: Catalog) -> str:
    form_for = c2py(catalogue.plural_expr)
    return "".join(str(int(form_for(count)) % 10) for count in range(PLURAL_COUNTS))


def _by_month(pattern: DateTimePattern, locale: Locale) -> list[str]:
    """The pattern for each month, with only the year and the day left to fill in."""
    form = str(pattern.format).replace("%%", "%")
    fields = set(PLACEHOLDER.findall(form)) - {"y", "d", "dd"}
    years = {name: "%(y)s" for name in fields if name[0] in "yY"}
    months = (DateTimeFormat(date(2000, month, 1), locale) for month in range(1, 13))
    return [fill(form, {name: month[name] for name in fields} | years) for month in months]

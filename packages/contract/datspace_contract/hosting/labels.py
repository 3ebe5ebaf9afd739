"""The words that a reader sees around the owner's own, in the site's language.

A label is written in English inside `_("…")`, `ngettext`, `pgettext` or `N_`, where `make labels`
finds it. `%(name)s` stands for a value, and any other `%` is itself. The build reads the
catalogues; this is the part that the Worker needs too. `static/labels.js` is its twin.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import Any

PLACEHOLDER = re.compile(r"%\((\w+)\)s")
# What gettext puts between a label's context and its words.
CONTEXT_END = "\x04"
# A plural rule is a digit for each count below this. Past it, the last two digits decide.
PLURAL_COUNTS = 200


class _Filled(str):
    """English that remembers the label and the values that it was made of."""

    label: str
    values: Mapping[str, object]


def N_(label: str, /, **values: object) -> str:
    """A label in English, for `Labels.gettext` to translate later, where a reader sees it.

    A value that is an int is written as that language groups its digits.
    """
    if not values:
        return label
    text = _Filled(Labels()._with_numbers(label, values))
    text.label, text.values = label, values
    return text


class Labels:
    """With no arguments, English. They are plain data, so `Labels(**labels.plain())` is a copy."""

    def __init__(
        self,
        language: str = "en",
        translations: Mapping[str, Sequence[str]] | None = None,
        plural: str = "",
        days: Sequence[str] = (),
        thousands: str = ",",
    ) -> None:
        """`translations` has each label's forms, and `days` how to write a day of each month."""
        self.language, self.translations, self.plural = language, translations or {}, plural
        self.days, self.thousands = days, thousands

    def plain(self) -> dict[str, Any]:
        names = ("language", "translations", "plural", "days", "thousands")
        return {name: getattr(self, name) for name in names}

    def gettext(self, label: str, /, **values: object) -> str:
        if isinstance(label, _Filled):
            return self._with_numbers(label.label, label.values)
        return fill(self.translations.get(label, (label,))[0], values)

    def _with_numbers(self, label: str, values: Mapping[str, object]) -> str:
        shown = {
            name: self.grouped(part) if isinstance(part, int) else part
            for name, part in values.items()
        }
        return self.gettext(label, **shown)

    def pgettext(self, context: str, label: str, /, **values: object) -> str:
        """For an English word that has two meanings, which `context` tells apart."""
        return fill(self.translations.get(context + CONTEXT_END + label, (label,))[0], values)

    def ngettext(self, one: str, many: str, count: int, /, **values: object) -> str:
        """`%(num)s` is the count."""
        text = one if count == 1 else many
        if forms := self.translations.get(one):
            form = int(self.plural[count if count < PLURAL_COUNTS else 100 + count % 100])
            text = forms[min(form, len(forms) - 1)]
        return fill(text, {"num": self.grouped(count)} | values)

    def grouped(self, number: int) -> str:
        """As 4,000, or 4.000 in German."""
        return f"{number:,}".replace(",", self.thousands)

    def day(self, date: str) -> str:
        """The day of an ISO 8601 date or time: 2024-03-09, or 09.03.2024 in German."""
        if not self.days or len(date) < len("2024-03-09"):
            return date[:10]
        year, month, day = date[:10].split("-")
        return fill(self.days[int(month) - 1], {"y": year, "d": int(day), "dd": day})

    def for_templates(self, site_language: str, safe: Callable[[str], Any]) -> dict[str, Any]:
        """The names that a template sees. `safe` is its engine's way to say that text is HTML.

        A label is always text. A value that is already HTML, such as a link, stays so.
        """

        def keeping_html(translate: Callable[..., str]) -> Callable[..., Any]:
            def call(*words: Any, **values: Any) -> Any:
                html = {name: part for name, part in values.items() if hasattr(part, "__html__")}
                if not html:
                    return translate(*words, **values)
                texts = {name: escape(str(part)) for name, part in values.items()}
                return safe(fill(escape(translate(*words)), texts | html))

            return call

        is_foreign = self.language != primary_of(site_language)
        return {
            "_": keeping_html(self.gettext),
            "gettext": keeping_html(self.gettext),
            "ngettext": keeping_html(self.ngettext),
            "pgettext": keeping_html(self.pgettext),
            "label_lang": safe(f' lang="{self.language}"' if is_foreign else ""),
            "english_lang": safe("" if primary_of(site_language) == "en" else ' lang="en"'),
        }


def fill(text: str, values: Mapping[str, object]) -> str:
    if not values:
        return text
    return PLACEHOLDER.sub(lambda found: str(values.get(found[1], found[0])), text)


def primary_of(language: str) -> str:
    """The pt of pt-BR."""
    return language.partition("-")[0].lower()

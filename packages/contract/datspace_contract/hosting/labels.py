"""The words that a reader sees around the owner's own, in the site's language.

A label is written in English inside `_("…")`, `ngettext` or `pgettext`, where `make labels`
finds it. `%(name)s` stands for a value, and any other `%` is itself.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import Any

PLACEHOLDER = re.compile(r"%\((\w+)\)s")
# What gettext puts between a label's context and its words.
CONTEXT_END = "\x04"


def N_(label: str) -> str:
    """Marks a label that is written before the language is known, and translated where shown."""
    return label


class Labels:
    """With no arguments, English."""

    def __init__(
        self,
        language: str = "en",
        translations: Mapping[str, Sequence[str]] | None = None,
        plural: str = "",
    ) -> None:
        """`translations` has each label's forms, and `plural` is gettext's rule to pick one."""
        self.language, self.translations, self.plural = language, translations or {}, plural
        self._form_for: Callable[[int], int] = lambda count: int(count != 1)
        if plural:
            from gettext import c2py

            self._form_for = c2py(plural)

    def gettext(self, label: str, /, **values: object) -> str:
        return _filled(self.translations.get(label, (label,))[0], values)

    def pgettext(self, context: str, label: str, /, **values: object) -> str:
        """For an English word that has two meanings, which `context` tells apart."""
        return _filled(self.translations.get(context + CONTEXT_END + label, (label,))[0], values)

    def ngettext(self, one: str, many: str, count: int, /, **values: object) -> str:
        """`%(num)s` is the count."""
        text = one if count == 1 else many
        if forms := self.translations.get(one):
            text = forms[min(self._form_for(count), len(forms) - 1)]
        return _filled(text, {"num": count} | values)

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
                return safe(_filled(escape(translate(*words)), texts | html))

            return call

        is_foreign = self.language.split("-")[0].lower() != site_language.split("-")[0].lower()
        return {
            "_": keeping_html(self.gettext),
            "ngettext": keeping_html(self.ngettext),
            "pgettext": keeping_html(self.pgettext),
            "label_lang": safe(f' lang="{self.language}"' if is_foreign else ""),
        }


def _filled(text: str, values: Mapping[str, object]) -> str:
    if not values:
        return text
    return PLACEHOLDER.sub(lambda found: str(values.get(found[1], found[0])), text)

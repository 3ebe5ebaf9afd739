"""Renders templates, the theme's before ours, and says where one is broken."""

import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from jinja2 import (
    ChoiceLoader,
    Environment,
    FileSystemBytecodeCache,
    FileSystemLoader,
    PrefixLoader,
    StrictUndefined,
    TemplateNotFound,
    TemplateSyntaxError,
)
from jinja2.ext import Extension
from jinja2.lexer import Token, TokenStream
from markupsafe import Markup

from datspace_contract.reviews.models import SCORES
from datspace_site import cache
from datspace_site.assets.glyph import glyph_of
from datspace_site.labels.language import SiteLabels
from datspace_site.loading.reading import ContentError
from datspace_site.markdown import phrase, prose
from datspace_site.output import stamp_of
from datspace_site.theme import DEFAULT, files_in, theme_folder

_OURS = Path(__file__).parents[1] / "templates"


class _LabelCalls(Extension):
    """Makes `_("…")` a label even where a theme throws a value away with `{% set _ = … %}`."""

    def filter_stream(self, stream: TokenStream) -> Iterator[Token]:
        for token in stream:
            is_call = token.test("name:_") and stream.current.test("lparen")
            yield token._replace(value="gettext") if is_call else token


class Templates:
    def __init__(self, root: Path, labels: SiteLabels, language: str) -> None:
        self._theme = theme_folder(root.absolute(), "templates")
        compiled = cache.folder(root, "templates")
        compiled.mkdir(parents=True, exist_ok=True)
        self._jinja = Environment(
            loader=ChoiceLoader(
                [
                    FileSystemLoader([self._theme, _OURS], encoding="utf-8-sig"),
                    PrefixLoader({DEFAULT: FileSystemLoader(_OURS)}, delimiter=":"),
                ]
            ),
            bytecode_cache=FileSystemBytecodeCache(str(compiled)),
            extensions=[_LabelCalls],
            auto_reload=False,
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._jinja.filters |= {"prose": prose, "phrase": phrase}
        self._jinja.filters |= {"day": labels.day, "month": labels.month, "grouped": labels.grouped}
        self._jinja.globals |= labels.for_templates(language, Markup)
        self._jinja.globals["glyph_of"] = glyph_of
        self._jinja.globals["score_labels"] = [(k, labels.gettext(v)) for k, v in SCORES.items()]
        compact = {"separators": (",", ":"), "ensure_ascii": False}
        self._jinja.policies["json.dumps_kwargs"] = compact
        every = [*files_in(self._theme).values(), *_OURS.iterdir()]
        self.stamps = {path: stamp_of(path) for path in every}
        # Compiled first, so that one which no page uses yet is checked too.
        for name in files_in(self._theme):
            with self._located(name):
                self._jinja.get_template(name)

    def render(self, name: str, context: Mapping[str, Any]) -> str:
        """Raises ContentError, by file and line, for a broken template."""
        with self._located(name):
            return self._jinja.get_template(name).render(context)

    def exists(self, name: str) -> bool:
        return (self._theme / name).is_file() or (_OURS / name).is_file()

    def place_of(self, text: str) -> str | None:
        """The first file and line of the theme's templates that holds `text`."""
        for path in files_in(self._theme).values():
            for number, line in enumerate(path.read_text("utf-8").split("\n"), 1):
                if text in line:
                    return f"{self._shown(path)}:{number}"
        return None

    @contextmanager
    def _located(self, name: str) -> Iterator[None]:
        try:
            yield
        except ContentError:
            raise
        except Exception as error:
            # Jinja puts the templates' own lines into the traceback.
            steps = traceback.extract_tb(error.__traceback__)
            places = [(Path(step.filename), step.lineno) for step in steps]
            theirs = [place for place in places if place[0].is_relative_to(self._theme)]
            ours = [place for place in places if place[0].is_relative_to(_OURS)]
            where = self._shown(self._theme / name)
            if theirs or ours:
                path, line = (theirs or ours)[-1]
                where = f"{self._shown(path)}:{line}"
            raise ContentError([f"{where}: {_reason(error)}"]) from error

    def _shown(self, path: Path) -> str:
        folder = self._theme if path.is_relative_to(self._theme) else _OURS
        return path.relative_to(folder.parents[1]).as_posix()


def _reason(error: Exception) -> str:
    match error:
        case TemplateSyntaxError():
            return str(error.message)
        case TemplateNotFound():
            return f"there is no template {error.name}"
        case RecursionError():
            return f'leads back to itself; the template that it shadows is "{DEFAULT}:<name>"'
        case UnicodeDecodeError():
            return "is not UTF-8 text"
    return str(error)

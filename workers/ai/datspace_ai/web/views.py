"""Pages that the Worker draws: a template, inside a blank page that the build wrote.

`inbox/done.html` is in the `templates/` of that feature, and a name with no folder in ours.
The blank page is the site's own `base.html`, so it has the theme and the site's headers.
A template holds what goes in `<main>`. It is Jinja, run by MiniJinja, and escapes every value.
Beside its own values it sees `title`, `site`, `path`, `session`, `problem`, `_` for labels and
`template_filters.py`. A title or a refusal that is marked with `N_` is translated.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from datspace_ai.ports import Clock, Pages
from datspace_ai.web.cookies import NOTICE_COOKIE, clearing, cookie, setting
from datspace_ai.web.forms import SCREEN, Form, is_cross_origin, marked
from datspace_ai.web.http import Reply, Request
from datspace_ai.web.template_filters import filters
from datspace_contract.core.errors import Problem, unavailable
from datspace_contract.hosting.blank_pages import CONSOLE_FRAME, SITE_FRAME, filled, split_labels
from datspace_contract.hosting.labels import N_, Labels
from datspace_contract.owner.console import CONSOLE_PATH, SIGN_IN_PATH
from datspace_contract.registry.network import Network

if TYPE_CHECKING:
    from minijinja import Environment

_WEB = Path(__file__).parent
_NOTICE_SECONDS = 30
_MAX_NOTICE = 300
_OF_THE_FILE = ("etag", "content-length", "content-encoding", "last-modified")
# An address may hold a key, so a referrer is the origin alone. With `no-referrer`, a browser
# would send `Origin: null` with the page's own forms.
PAGE_HEADERS = {"cache-control": "no-store", "referrer-policy": "strict-origin"}


@dataclass
class View:
    template: str
    title: str
    values: Mapping[str, Any] = field(default_factory=dict)
    # A refusal for the template to show. The page then has its status and its headers.
    problem: Problem | None = None
    status: int = 200
    headers: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.problem:
            self.status = self.problem.status


def see_other(path: str, notice: str = "") -> Reply:
    """What follows a form that worked. The page at `path` shows the notice once."""
    told = setting(NOTICE_COOKIE, notice[:_MAX_NOTICE], _NOTICE_SECONDS) if notice else {}
    return Reply(None, 303, PAGE_HEADERS | {"location": path} | told)


def back_to(path: str, notice: str | Callable[[Any], str]) -> Callable[[Any], Reply]:
    """For an action's form: leads to a screen, with a notice that may be made of the output."""
    return lambda result: see_other(path, notice if isinstance(notice, str) else notice(result))


def screen(template: str, title: str) -> Callable[[Any], View]:
    """For an action that reads: draws the template with the fields of its output."""
    return lambda result: View(template, title, vars(result))


def problem_view(problem: Problem, form: Form | None = None, action: str = "") -> View:
    """With the `form` that was refused and its `action`, what was typed is not lost."""
    form = form or Form()
    fields = [(name, text) for name, texts in form.fields.items() for text in texts]
    # After any other failure, its work may have been done.
    again = [(name, text) for name, text in fields if name != "token" and problem.status == 429]
    values = {"written": form.text("body"), "action": action, "again": again}
    title = {
        404: N_("Not found"),
        429: N_("Not so fast"),
        500: N_("That failed"),
        503: N_("Not available"),
    }
    return View("problem.html", title.get(problem.status, N_("That was refused")), values, problem)


def sign_in_view(
    request: Request,
    next: str,
    has_secret: bool,
    code: str = "",
    problem: Problem | None = None,
    kept: str = "",
) -> View:
    """`next` is the path that a sign-in leads on to, and `kept` a form that was sent there."""
    values = {"next": next, "has_secret": has_secret, "code": code, "kept": kept}
    values["is_from_elsewhere"] = is_cross_origin(request)
    status = 200 if request.path == SIGN_IN_PATH else 401
    return View("sign_in.html", "Sign in", values, problem, status)


def _template_source(name: str) -> str:
    feature, _, file = name.rpartition("/")
    folder = _WEB.parent / "features" / feature if feature else _WEB
    return (folder / "templates" / file).read_text("utf-8")


@dataclass
class Views:
    network: Network
    pages: Pages
    clock: Clock

    def __post_init__(self) -> None:
        # By the labels' JSON: the site's, and the console's, which has none.
        self._languages: dict[str, tuple[Labels, Environment]] = {}

    async def reply(self, view: View, request: Request) -> Reply:
        path = CONSOLE_FRAME if f"{request.path}/".startswith(f"{CONSOLE_PATH}/") else SITE_FRAME
        blank = await self.pages.text(request.origin + path)
        if blank.status != 200:
            raise unavailable("The built site lacks the blank page for this.", "Deploy it again.")
        page, language = split_labels(blank.body)
        labels, templates = self._in_language(language)
        notice, title = cookie(request, NOTICE_COOKIE), labels.gettext(view.title)
        given: dict[str, Any] = {
            "title": title,
            "site": self.network.site,
            "path": request.path,
            "session": request.session,
            "problem": view.problem and _translated(view.problem, labels),
        }
        main = templates.render_template(view.template, **given | dict(view.values))
        # A page that answers a form has no address of its own.
        screen = Form(request.form).text(SCREEN) if request.form else request.target
        slots = {
            "title": escape(title),
            "notice": templates.render_template("notice.html", notice=notice),
            "main": marked(main, screen if path == CONSOLE_FRAME else ""),
        }
        if request.session:
            slots["menu"] = templates.render_template("menu.html", screens=self._menu(request.path))
        headers = {name: text for name, text in blank.headers.items() if name not in _OF_THE_FILE}
        headers |= PAGE_HEADERS | dict(view.problem.headers if view.problem else view.headers)
        if notice:
            headers |= clearing(NOTICE_COOKIE)
        return Reply(filled(page, slots), view.status, headers)

    def _menu(self, path: str) -> list[dict[str, Any]]:
        return [
            {"label": r.menu, "path": r.path, "is_current": f"{path}/".startswith(f"{r.path}/")}
            for r in self.network.routes.menu
        ]

    def _in_language(self, language: str) -> tuple[Labels, "Environment"]:
        # Imported with the first page, so that an agent's cold start does not load it.
        from minijinja import Environment, safe

        if language not in self._languages:
            labels = Labels(**json.loads(language or "{}"))
            templates = Environment(
                loader=_template_source,
                filters=filters(self.clock, labels),
                globals=labels.for_templates(self.network.site.language, safe),
                undefined_behavior="strict",
                auto_escape_callback=lambda name: "html",
                trim_blocks=True,
                lstrip_blocks=True,
                # Otherwise an error, which is logged, would quote the values around it.
                debug=False,
            )
            self._languages[language] = labels, templates
        return self._languages[language]


def _translated(problem: Problem, labels: Labels) -> Problem:
    """Where its own words have no translation, those for its kind, or else English marked so."""
    from minijinja import safe

    _ = labels.gettext
    message, fix = _(problem.message), _(problem.fix)
    if labels.language != "en" and message == problem.message:
        if problem.status == 429:
            message, fix = _("That was too many requests."), _("Wait a minute, then try again.")
        elif problem.status >= 500:
            message, fix = _("The site cannot do that just now."), _("Try again in a few minutes.")
        else:
            message, fix = (safe(f'<span lang="en">{escape(t)}</span>') for t in (message, fix))
    return Problem(problem.code, message, fix, status=problem.status)

"""The contact form, and the sender's private page.

The key travels only in a link's fragment and in the bodies of forms, so no address holds it.
"""

from dataclasses import dataclass

from pydantic import ValidationError

from datspace_ai.features.inbox.robots import RobotCheck
from datspace_ai.features.inbox.sending import Messenger
from datspace_ai.features.pages.server import PageServer
from datspace_ai.web.forms import Form
from datspace_ai.web.http import Caller, Json, Reply, Request
from datspace_ai.web.limits import Limits
from datspace_ai.web.views import View, see_other
from datspace_contract.core.errors import Problem
from datspace_contract.hosting.labels import N_
from datspace_contract.inbox.keys import private_path
from datspace_contract.inbox.tools import MAX_BODY_LENGTH, MAX_NAME_LENGTH, Keyed, Message
from datspace_contract.ledger.events import timestamp
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.network import Network
from datspace_contract.registry.routes import CONTACT_PATH, FORM_PATH, Route

_TITLE = N_("Your conversation")
# In seconds, the longest wait that is called a few minutes.
_MINUTES = 300


@dataclass
class ContactPages:
    network: Network
    messenger: Messenger
    robots: RobotCheck

    def form(self, form: Form, problem: Problem | None = None) -> View:
        profile = self.network.bundle.profile
        values = {"stamp": self.robots.stamp_for(form), "email": profile.contact.email}
        title = N_("Write to %(name)s", name=profile.basics.name)
        return self._view("inbox/contact.html", title, form, values, problem)

    async def conversation(
        self, id: str, form: Form, request: Request, problem: Problem | None = None, told: str = ""
    ) -> View:
        """The page that the form's key opens, or else the one that asks for the key."""
        keyed = _keyed(id, form)
        try:
            found = await self.messenger.unlock(keyed)
        except Problem as refusal:
            return self.locked(id, form, refusal)
        link = request.origin + private_path(found.id, keyed.key)
        values = {"conversation": found, "key": keyed.key, "link": link, "told": told}
        return self._view("inbox/private.html", _TITLE, form, values, problem)

    def locked(self, id: str, form: Form, problem: Problem | None = None) -> View:
        return self._view("inbox/locked.html", _TITLE, form, {"id": id}, problem)

    def _view(
        self, template: str, title: str, form: Form, values: Json, problem: Problem | None
    ) -> View:
        profile = self.network.bundle.profile
        shared = {"form": form, "owner": profile.basics.name, "most": MAX_BODY_LENGTH}
        return View(template, title, shared | values, problem and self._for_a_person(problem))

    def _for_a_person(self, problem: Problem) -> Problem:
        """The same refusal, with none of the API's words."""
        later = N_("Try again in a few minutes.")
        if problem.status == 404:
            words = problem.message, N_("Paste the whole of your private link.")
        elif problem.status == 403:
            words = (
                N_("No messages are taken from this email address."),
                N_("Do not send it again."),
            )
        elif problem.status == 429:
            wait = int(problem.headers.get("retry-after", 0))
            if wait > _MINUTES:
                at = timestamp(self.messenger.clock.now() + wait + 60)
                later = N_("Try again on %(day)s, after %(time)s UTC.", day=at[:10], time=at[11:16])
            words = N_("No more messages can be taken from you just now."), later
        elif problem.status >= 500:
            words = N_("The site cannot do that just now."), later
        else:
            return problem
        return Problem(problem.code, *words, status=problem.status, headers=problem.headers)


async def contact(request: Request, pages: ContactPages, own: PageServer) -> View | Reply:
    """The contact form, unless the content has a page at this address."""
    if pages.network.catalog.has_page(CONTACT_PATH):
        return await own.serve(request)
    return blank_form(request, pages)


def blank_form(request: Request, pages: ContactPages) -> View:
    """The contact form. As in a mailto: link, `subject` and `body` start the message."""
    given = (request.parameters.get(name, "") for name in ("subject", "body"))
    return pages.form(Form({"body": ["\n\n".join(filter(None, given))]}))


async def send(form: Form, request: Request, pages: ContactPages, limits: Limits) -> View:
    """Sends the form's message as `transmit` would, and shows the sender's private page."""
    try:
        # Here and not on the route, whose refusal would lose the text.
        await limits.take("AGENT_LIMIT", request)
        message = _message(form.text("body"), form.text("reply_to"), form.text("name"))
        pages.robots.check(form)
        caller = Caller(request, "json", form=form.text("stamp"))
        sent = await pages.messenger.transmit(message, caller)
    except Problem as problem:
        return pages.form(form, problem)
    if not sent.key:
        return View("inbox/done.html", N_("Sent"), {"text": N_("Any reply will come by mail.")})
    return await pages.conversation(sent.id, Form({"key": [sent.key]}), request, told=N_("Sent."))


async def locked(id: str, pages: ContactPages) -> View:
    """Asks for a conversation's key, which a script takes from the link's fragment."""
    return pages.locked(id, Form())


async def unlock(id: str, form: Form, request: Request, pages: ContactPages) -> View:
    """The sender's private page."""
    return await pages.conversation(id, form, request)


async def follow_up(
    id: str, form: Form, request: Request, pages: ContactPages, limits: Limits
) -> View:
    """Adds the sender's follow-up."""
    keyed = _keyed(id, form)
    try:
        await limits.take("AGENT_LIMIT", request)
        found = await pages.messenger.unlock(keyed)
        message = _message(form.text("body"), found.reply_to, found.name, keyed.key)
        # By the turn that it follows, a reload is known as a repeat.
        await pages.messenger.transmit(
            message, Caller(request, "json", form=f"after {form.text('after')}")
        )
    except Problem as problem:
        return await pages.conversation(id, form, request, problem)
    return await pages.conversation(id, Form({"key": [keyed.key]}), request, told=N_("Sent."))


async def erase(id: str, form: Form, request: Request, pages: ContactPages) -> View:
    """Erases the sender's conversation."""
    try:
        await pages.messenger.erase(_keyed(id, form))
    except Problem as problem:
        return await pages.conversation(id, form, request, problem)
    text = N_(
        "The conversation is gone from this site. Earlier mail and backups may still hold it."
    )
    return View("inbox/done.html", N_("Erased"), {"text": text})


def to_contact() -> Reply:
    """Leads to /contact."""
    return see_other(CONTACT_PATH)


def _keyed(id: str, form: Form) -> Keyed:
    return Keyed(id=id, key=form.text("key"))


def _message(body: str, reply_to: str, name: str | None, key: str | None = None) -> Message:
    """Refuses in a person's words, where `transmit` names parameters."""
    try:
        return Message(body=body, reply_to=reply_to, name=(name or "").strip() or None, key=key)
    except ValidationError as failure:
        field = str(failure.errors()[0]["loc"][0])
    what, fix = {
        "name": (
            N_("That name is too long."),
            N_("Keep it to one line of %(most)s characters.", most=MAX_NAME_LENGTH),
        ),
        "reply_to": (N_("That is not an email address."), N_("Give one, such as you@example.com.")),
        "body": (
            N_("The message has %(count)s characters.", count=len(body.strip())),
            N_("Write between 1 and %(most)s.", most=MAX_BODY_LENGTH),
        ),
    }[field]
    raise Problem("invalid_input", what, fix)


_PRIVATE = f"{CONTACT_PATH}/{{id}}"
extension = Extension(
    routes=[
        Route("GET", CONTACT_PATH, contact, page=True),
        Route("GET", f"{CONTACT_PATH}/", to_contact, page=True),
        Route("GET", FORM_PATH, blank_form, page=True),
        Route("POST", FORM_PATH, send, page=True),
        Route("GET", _PRIVATE, locked, page=True),
        Route("POST", _PRIVATE, unlock, page=True),
        Route("POST", f"{_PRIVATE}/follow-up", follow_up, page=True),
        Route("POST", f"{_PRIVATE}/erase", erase, page=True, once=True),
    ]
)

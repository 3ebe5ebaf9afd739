"""Every form of the console and the contact page, each with what it needs and what it must give."""

import time
import uuid
from dataclasses import dataclass, field

from datspace_contract.inbox.keys import private_path
from support.assistant import Assistant
from support.calls import json_call
from support.console import sign_in_link, signed_in
from support.conversations import send
from support.network import SECRETS, eventually, new_client
from support.receipts import by_json

FORMS = {}


@dataclass
class Form:
    address: str
    button: str
    # Words on the page that follows.
    gives: str
    # By each field's name.
    typed: dict = field(default_factory=dict)
    # How many things it does, as `work_done` counts.
    work: int = 1

    def fill_in(self, page, network):
        """Gives its button."""
        page.goto(self.address if "://" in self.address else network.url + self.address)
        if self.address.startswith("/contact/") and "#" in self.address:
            _unlock(page, network.url + self.address)
        page.locator("details").evaluate_all("all => all.forEach(one => { one.open = true })")
        for name, text in self.typed.items():
            page.locator(f"[name={name}]:visible").fill(text)
        if self.address == "/contact":
            time.sleep(2)  # Any quicker is a robot.
        return page.locator("main").get_by_role("button", name=self.button).first


def _unlock(page, link):
    if not page.has_script:
        page.get_by_label("Your private link").fill(link)
        page.get_by_role("button", name="Open").click()
    page.locator("#private").wait_for()


def work_done(network):
    """How many changes the trail has, and how many messages the inbox."""
    changes = "SELECT count(*) FROM trail WHERE type != 'read'"
    return network.query("Inbox", f"SELECT ({changes}), count(*) FROM messages")[0]


def form(make):
    FORMS[make.__name__] = make


def new_address():
    return f"{uuid.uuid4().hex[:8]}@example.org"


def conversation(network, *follow_ups):
    address = new_address()
    sent = send(network, reply_to=address)
    for body in follow_ups:
        send(network, reply_to=address, key=sent["key"], body=body)
    return f"/console/inbox/{sent['id']}"


def private_page(network):
    sent = send(network, reply_to=new_address())
    return private_path(sent["id"], sent["key"])


def receipt(network, slug="harbour"):
    token = network.mint("get_work")["token"]
    return f"/console/tokens/receipts/{by_json(network, 'get_work', {'slug': slug}, token)}"


def lost_phone(network):
    """The id of a session that has minted a token."""
    signed_in(network).post("/console/tokens", label="By the lost phone", scope="search")
    return network.owner("GET", "/admin/sessions")["sessions"][0]["id"]


def backups(network):
    """Once none is being made."""

    def finished():
        found = network.owner("GET", "/admin/backups")
        return not found["running"] and found

    return eventually(finished)["backups"]


@form
def contact(network):
    return Form("/contact", "Send", "Sent.", {"reply_to": new_address(), "body": "Hello"})


@form
def follow_up(network):
    return Form(private_page(network), "Send", "Sent.", {"body": "And another thing"})


@form
def check_for_a_reply(network):
    return Form(private_page(network), "Check for a reply", "Half a", {"body": "Half a"}, work=0)


@form
def senders_erasure(network):
    return Form(private_page(network), "Erase it", "The conversation is gone")


@form
def sign_in_by_token(network):
    return Form("/console/sign-in", "Sign in", "Bans", {"token": SECRETS["OWNER_TOKEN"]})


@form
def sign_in_by_link(network):
    return Form(sign_in_link(network), "Sign in", "Bans")


@form
def sign_out(network):
    return Form("/console/sessions", "Sign out", "Owner’s token")


@form
def reply(network):
    return Form(conversation(network), "Send the reply", "Replied.", {"body": "On Tuesdays."})


@form
def draft(network):
    return Form(conversation(network), "Save as a draft", "draft is saved", {"body": "Maybe"})


@form
def archive(network):
    return Form(conversation(network), "Archive", "Your draft is kept.", {"body": "Later"})


@form
def ban(network):
    return Form(conversation(network), "Ban", "Banned.", {"body": "No"})


@form
def lift_a_ban(network):
    network.owner("POST", "/admin/rules", {"kind": "ban", "text": new_address()})
    return Form("/console/inbox/bans", "Lift the ban", "That ban is lifted.")


@form
def erase(network):
    return Form(conversation(network), "Erase this conversation", "Erased.", work=2)


@form
def erase_a_follow_up(network):
    return Form(conversation(network, "Oops"), "Erase this follow-up", "Erased.", work=2)


@form
def erase_a_sender(network):
    return Form(conversation(network), "Erase all they wrote", "Erased all", work=2)


@form
def forget_words(network):
    json_call(network, "search", {"query": "zeppelin"}, new_client())
    eventually(lambda: network.owner("GET", "/admin/unanswered")["words"])
    return Form("/console/unanswered", "Delete all", "The words are deleted.")


@form
def mint(network):
    return Form("/console/tokens", "Mint", "cannot be shown again", {"label": "A recruiter"})


@form
def revoke_a_token(network):
    return Form(f"/console/tokens/{network.mint('search')['id']}", "Revoke", "is revoked.")


@form
def share(network):
    return Form(receipt(network), "Make a link", "1 live link")


@form
def unshare(network):
    signed_in(network).post(f"{(path := receipt(network))}/share")
    return Form(path, "End every link now", "No link opens this receipt now.")


@form
def replay(network):
    return Form(receipt(network), "Replay", "This is the replay.")


@form
def repair(network):
    typed = {"arguments": '{"slug": "harbour"}'}
    return Form(receipt(network, "nothing"), "Run the repair", "This is the repair.", typed)


@form
def queue_a_review(network):
    return Form("/console/reviews", "Queue a review", "is queued", {"slug": "orchard"})


@form
def back_up(network):
    backups(network)
    return Form("/console/health/backups", "Back up now", "A backup was started.")


@form
def delete_a_backup(network):
    if not backups(network):
        network.owner("POST", "/admin/backups")
        backups(network)
    return Form("/console/health/backups", "Delete", "The backup was deleted.")


@form
def check_the_trail(network):
    return Form("/console/trail", "Check the chain", "The chain is whole", work=0)


@form
def revoke_a_session(network):
    return Form("/console/sessions", f"Revoke {lost_phone(network)}", "By the lost phone")


@form
def revoke_what_it_made(network):
    return Form(f"/console/sessions/{lost_phone(network)}", "Sign it out", "nothing that", work=2)


@form
def consent(network):
    back = f"{network.url}/about"
    path = Assistant(network, redirect_uris=[back]).consent_path(redirect_uri=back)
    return Form(path, "Allow", "About")


@form
def revoke_an_assistant(network):
    Assistant(network).connect()
    return Form("/console/assistants", "Revoke", "That assistant is ended.")

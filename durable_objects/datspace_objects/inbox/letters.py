"""The mail: one message or a digest of many for the owner, and a reply for a sender."""

from collections.abc import Sequence

from datspace_contract.core.model import CONTROLS
from datspace_contract.inbox.conversations import MailSender, ReplyMail
from datspace_objects.ports import Letter
from datspace_objects.storage.tables import Row

MAX_IN_DIGEST = 100
EXCERPT_LENGTH = 200


def single(sender: MailSender, to: str, message: Row, console: str | None) -> Letter:
    address = message["reply_to"]
    footer = [_from(message), f"Surface: {message['surface']}", f"Message: {message['id']}"]
    # Such an address in a header needs SMTPUTF8 of every relay, or the letter is lost.
    reply_to = address if address.isascii() else None
    if not reply_to:
        footer.append(f"This letter has no Reply-To, so address your answer to {address}")
    if console:
        footer.append(f"Answer in the console: {console}/{message['follows'] or message['id']}")
    what = "follow-up" if message["follows"] else "message"
    subject = f"{sender.name}: {what} from {_name(message) or address}"
    text = "\n".join([message["body"], "", "---", *footer])
    return Letter(sender, to, reply_to, subject, text)


def digest(sender: MailSender, to: str, messages: Sequence[Row]) -> Letter:
    day, count = messages[0]["at"][:10], len(messages)
    counted = "1 more message" if count == 1 else f"{count} more messages"
    passages = [
        f"{counted} came on {day} (UTC), past the number that are mailed one by one.\n"
        "Read them whole with: datspace inbox",
        *map(_excerpt, messages[:MAX_IN_DIGEST]),
    ]
    if count > MAX_IN_DIGEST:
        passages.append(f"And {count - MAX_IN_DIGEST} more.")
    return Letter(sender, to, None, f"{sender.name}: {counted} on {day}", "\n\n".join(passages))


def reply(mail: ReplyMail, turn: Row) -> Letter:
    """It quotes nothing of the sender's, because anyone can give another person's address."""
    site = mail.sender.name
    footer = (
        f"{mail.author} is answering a message that was left at {site} on {turn['began'][:10]} "
        "with this address. If you did not write it, you need do nothing."
    )
    text = "\n".join([turn["body"], "", "---", footer])
    subject = f"{site}: a reply from {mail.author}"
    return Letter(mail.sender, turn["reply_to"], mail.replyTo, subject, text)


def undelivered(sender: MailSender, to: str, turn: Row, error: str) -> Letter:
    address = turn["reply_to"]
    text = (
        f"Your reply to {address} could not be mailed: {CONTROLS.sub(' ', error)}\n"
        f"To send it yourself, write to that address. Here it is:\n\n{turn['body']}"
    )
    subject = f"{sender.name}: your reply to {address} was not mailed"
    return Letter(sender, to, address if address.isascii() else None, subject, text)


def _excerpt(message: Row) -> str:
    body = message["body"]
    if len(body) > EXCERPT_LENGTH:
        body = f"{body[:EXCERPT_LENGTH]}…"
    # On one quoted line, so that a body cannot pose as another sender's entry.
    return f"{_from(message)}\nMessage: {message['id']}\n> {CONTROLS.sub(' ', body)}"


def _name(message: Row) -> str:
    return CONTROLS.sub(" ", message["name"] or "")


def _from(message: Row) -> str:
    name, address = _name(message), message["reply_to"]
    return f"From: {name} <{address}>" if name else f"From: {address}"

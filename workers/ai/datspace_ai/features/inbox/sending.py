"""The sender's side: hands a message to the Inbox, with who sent it and how to tell a retry,
and opens a conversation to its key."""

import hmac
import logging
import math
import secrets
from dataclasses import dataclass
from hashlib import sha256

from datspace_ai.calls.recorder import Recorder
from datspace_ai.features.inbox.erasing import Eraser
from datspace_ai.ports import Clock, Settings
from datspace_ai.web.bearers import Bearers
from datspace_ai.web.http import Caller
from datspace_contract.core.errors import Problem, unavailable
from datspace_contract.core.remote import Reason, Refused, Remote
from datspace_contract.hosting.labels import N_
from datspace_contract.inbox.api import (
    MessagesApi,
    NewKey,
    NewMessage,
    Quotas,
    Repeat,
    Transmission,
)
from datspace_contract.inbox.conversations import (
    MAX_FOLLOW_UPS,
    Conversation,
    ConversationsApi,
    MailSender,
)
from datspace_contract.inbox.keys import KEY_DIGITS, KEY_PREFIX, hash_of, private_path, without_keys
from datspace_contract.inbox.periods import DAY_MS, MCP_REPEAT_MS
from datspace_contract.inbox.tools import (
    MAX_KEY_LENGTH,
    Erased,
    Exchange,
    Keyed,
    Message,
    Said,
    Sent,
)
from datspace_contract.ledger.events import fact, timestamp
from datspace_contract.registry.network import Network


@dataclass
class Messenger:
    network: Network
    inbox: Remote[MessagesApi]
    conversations: Remote[ConversationsApi]
    recorder: Recorder
    settings: Settings
    clock: Clock
    bearers: Bearers
    eraser: Eraser

    async def transmit(self, message: Message, caller: Caller) -> Sent:
        # A token takes the place of the address, which a hosted assistant's users share.
        token = await self.bearers.live(caller.request)
        site = self.network.site
        origin, ip_range = (token.id, None) if token else caller.request.client_and_range
        senders = self._sender_keys(origin)
        quotas = self._quotas(senders, message, ip_range, has_token=token is not None)
        seed, request = secrets.token_hex(16), caller.request
        home = f"https://{site.agents_domain}" if site.agents_domain else request.origin
        transmission = Transmission(
            NewMessage(message.reply_to, without_keys(message.body), message.name),
            "form" if caller.form else caller.surface,
            senderKey=senders[0],
            earlierKey=senders[1],
            repeats=_repeats(message, caller, senders),
            mailFrom=MailSender(site.mail_sender, site.name) if site.mail_sender else None,
            quotas=quotas,
            key=None if message.key else NewKey(hash_of(self._key_from(seed)), seed),
            follows=hash_of(message.key) if message.key else None,
            consoleUrl=f"{home}/console/inbox",
        )
        outcome = await self.inbox.call(MessagesApi.transmit, transmission)
        if isinstance(outcome, Refused) and outcome.reason == "key_reused" and caller.repairs:
            raise _repaired_otherwise()
        if isinstance(outcome, Refused):
            raise self._problem(outcome, quotas, has_token=token is not None)
        if not outcome.repeated:
            self.recorder.record(fact("message.received", {}))
            await self.recorder.flush()
        # A message that was stored with no key has no seed.
        key = self._key_from(outcome.seed) if outcome.seed else message.key
        origin = self.network.hosts.agents_origin(request.host, request.origin)
        url = origin + private_path(outcome.id, key) if key else None
        return Sent(id=outcome.id, at=outcome.at, key=key, url=url)

    async def unlock(self, keyed: Keyed) -> Conversation:
        """The id is that of any of the sender's messages in it, or the start of one."""
        found = await self.conversations.call(ConversationsApi.unlock, hash_of(keyed.key))
        if not found or not any(turn.id.startswith(keyed.id) for turn in found.turns):
            raise _wrong_key()
        return found

    async def exchange(self, keyed: Keyed) -> Exchange:
        found = await self.unlock(keyed)
        return Exchange(
            reply_to=found.reply_to,
            read=all(turn.readAt for turn in found.turns if turn.by == "sender"),
            messages=[Said(by=turn.by, at=turn.at, body=turn.body) for turn in found.turns],
        )

    async def erase(self, keyed: Keyed) -> Erased:
        found = await self.unlock(keyed)
        await self.eraser.message(found.id)
        return Erased(erased=found.id)

    def sign(self, purpose: str, text: str) -> str:
        """Raises a 503 on a network that takes no messages."""
        return hmac.new(self._salt().encode(), f"{purpose}:{text}".encode(), sha256).hexdigest()

    def _key_from(self, seed: str) -> str:
        """So that a retry gets the same key, and the Inbox alone cannot give it away."""
        return KEY_PREFIX + self.sign("key", seed)[:KEY_DIGITS]

    def _quotas(
        self, senders: list[str], message: Message, ip_range: str | None, *, has_token: bool
    ) -> Quotas:
        limits = self.network.site.inbox
        keys = tuple(_digest(sender, "reply_to", message.reply_to.lower()) for sender in senders)
        if has_token:
            # The owner chose its holder, so a day's flood neither stops nor delays it.
            return Quotas(limits.per_sender, limits.per_token, replyKeys=keys)
        return Quotas(
            perSender=limits.per_sender,
            perAddress=limits.per_address,
            perRange=limits.per_range,
            mailedPerDay=limits.mailed_per_day,
            perDay=limits.per_day,
            replyKeys=keys,
            rangeKeys=tuple(self._sender_keys(ip_range)) if ip_range else (),
        )

    def _sender_keys(self, sender: str) -> list[str]:
        """Today's and yesterday's."""
        days = (timestamp(self.clock.now() - ago)[:10] for ago in (0, DAY_MS / 1000))
        return [_digest(self._salt(), day, sender) for day in days]

    def _salt(self) -> str:
        salt = self.settings.get("SENDER_SALT")
        if not salt:
            logging.error("transmit is refused until the secret SENDER_SALT is set.")
            other = f"Write to {self._email}. " if self._email else ""
            fix = f"{other}The owner must set the secret SENDER_SALT."
            raise unavailable("This network is not set up to take messages.", fix)
        return salt

    def _problem(self, refusal: Refused, quotas: Quotas, *, has_token: bool) -> Problem:
        if refusal.reason == "key_reused":
            message = "This Idempotency-Key was used for another message."
            return Problem("invalid_input", message, "Use a new key for a new message.", status=422)
        if refusal.reason == "banned":
            message = "The owner takes no messages from this reply_to address."
            return Problem("invalid_input", message, "Do not send it again.", status=403)
        if refusal.reason == "wrong_key":
            return _wrong_key()
        if refusal.reason == "other_address":
            message = "A follow-up has the reply_to of the first message."
            fix = "Use the reply_to that get_message gives, or leave out key for a new message."
            return Problem("invalid_input", message, fix, status=409)
        if refusal.reason == "conversation_full":
            message = N_("A conversation holds %(most)s follow-ups.", most=MAX_FOLLOW_UPS)
            return Problem("invalid_input", message, N_("Send a new message."), status=409)
        seconds = math.ceil((refusal.waitMs or DAY_MS) / 1000)
        minute = timestamp(self.clock.now() + seconds + 60)[:16]
        other = f", or write to {self._email}" if self._email else ""
        fix = f"Try again after {minute}Z{other}."
        wait = {"retry-after": str(seconds)}
        message = _limit_reached(refusal.reason, quotas, has_token=has_token)
        return Problem("rate_limited", message, fix, headers=wait)

    @property
    def _email(self) -> str:
        return self.network.bundle.profile.contact.email


def _limit_reached(reason: Reason, quotas: Quotas, *, has_token: bool) -> str:
    if reason == "daily_limit":
        return "The inbox has taken all the messages that it takes in a UTC day."
    who, most = "token" if has_token else "IP address", quotas.perAddress
    if reason == "sender_limit":
        who, most = "sender", quotas.perSender
    elif reason == "range_limit":
        who, most = "IPv6 /48", quotas.perRange or 0
    return f"This {who} has reached its limit of messages, {most} in 24 hours."


def _wrong_key() -> Problem:
    message = N_("No conversation has this key. It is mistyped, or the conversation was erased.")
    return Problem("not_found", message, "Use the id and the key that transmit returned.")


def _repaired_otherwise() -> Problem:
    message = "An interrupted repair of this call has already sent a message, with other text."
    fix = "Repair it with that text to get the receipt, or make a new call."
    return Problem("invalid_input", message, fix, status=409)


def _digest(*parts: str) -> str:
    return sha256(":".join(parts).encode()).hexdigest()


def _repeats(message: Message, caller: Caller, senders: list[str]) -> tuple[Repeat, ...]:
    """How the Inbox can tell a retry. Each hash covers a sender's key, which scopes it."""
    # Stored digests of first messages cover no `key` field.
    text = message.model_dump_json(exclude=None if message.key else {"key"})
    if caller.is_replay:
        return ()
    if caller.repairs:
        # The failed call scopes it instead: a repair is the same one from any address or token.
        return (Repeat(_digest("repair", caller.repairs), _digest(caller.repairs, text), DAY_MS),)
    if caller.form:
        key, keep = f"form:{caller.form}:{text}", DAY_MS
    elif caller.surface == "mcp":
        key, keep = f"message:{text}", MCP_REPEAT_MS
    elif given := caller.request.headers.get("idempotency-key"):
        if len(given) > MAX_KEY_LENGTH:
            fix = f"Use a key of at most {MAX_KEY_LENGTH} characters, such as a UUID."
            raise Problem("invalid_input", "The Idempotency-Key is too long.", fix)
        key, keep = f"key:{given}", DAY_MS
    else:
        return ()
    return tuple(Repeat(_digest(sender, key), _digest(sender, text), keep) for sender in senders)

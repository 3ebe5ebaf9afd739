"""Quotas, retries, mail and rules, with a clock that the test moves."""

import pytest

from datspace_contract.core.remote import Refused
from datspace_contract.inbox.api import (
    MessagesApi,
    NewMessage,
    Quotas,
    Repeat,
    RulesApi,
    Transmission,
)
from datspace_contract.inbox.conversations import Delivery, MailSender
from datspace_objects.ports import MailError

pytestmark = pytest.mark.anyio
HOUR = 3600
FROM = MailSender("transmit@lantern.example", "lantern")


async def send(objects, key="today", reply_to="ada@example.com", name=None, **more):
    quotas = Quotas(perSender=3, perAddress=3, replyKeys=(reply_to,), perDay=30)
    request = Transmission(NewMessage(reply_to, "Hello", name), "json", key, quotas, **more)
    return await objects.inbox.call(MessagesApi.transmit, request)


def stored(objects, table):
    return objects.hosts["inbox"].sql.rows(f"SELECT * FROM {table}")


async def test_a_senders_quota_rolls_over_24_hours_and_across_midnight(objects):
    for _ in range(3):
        assert (await send(objects, "sunday")).ok
        await objects.pass_time(5 * HOUR)
    monday = {"key": "monday", "earlierKey": "sunday"}
    assert await send(objects, **monday) == Refused("sender_limit", waitMs=9 * HOUR * 1000)
    assert (await send(objects, "another")).ok
    await objects.pass_time(9 * HOUR - 0.001)
    assert await send(objects, **monday) == Refused("sender_limit", waitMs=1)
    await objects.pass_time(0.001)
    assert (await send(objects, **monday)).ok
    assert await send(objects, **monday) == Refused("sender_limit", waitMs=5 * HOUR * 1000)


async def test_the_days_limit_lasts_until_midnight(objects):
    assert all([(await send(objects, f"sender {n}")).ok for n in range(30)])
    assert await send(objects) == Refused("daily_limit", waitMs=12 * HOUR * 1000)
    await objects.pass_time(12 * HOUR)
    assert (await send(objects)).ok


async def test_erasing_a_message_frees_no_quota(objects):
    *_, id = [(await send(objects)).id for _ in range(3)]
    assert [await objects.inbox.call(MessagesApi.erase, id) for _ in range(2)] == [True, False]
    assert (await send(objects)).reason == "sender_limit"


async def test_a_senders_key_is_gone_after_24_hours_with_no_further_call(objects):
    await send(objects, repeats=(Repeat("k", "d", 1000),))
    objects.hosts["inbox"].restart()
    await objects.pass_time(24 * HOUR)
    assert stored(objects, "sends") == stored(objects, "repeats") == []
    assert len(stored(objects, "messages")) == 1


async def test_a_retry_gets_the_first_answer_until_its_key_expires(objects):
    repeat = Repeat("sunday", "digest", 60_000)
    first = await send(objects, repeats=(repeat,), mailFrom=FROM)
    await objects.pass_time(59)
    for _ in range(5):
        again = await send(objects, repeats=(Repeat("monday", "x", 1), repeat), mailFrom=FROM)
        assert (again.id, again.at, again.repeated) == (first.id, first.at, True)
    assert await send(objects, repeats=(Repeat("sunday", "other", 1),)) == Refused("key_reused")
    await objects.pass_time(1)
    assert len(objects.mailer.sent) == 1
    assert (await send(objects, repeats=(repeat,))).id != first.id


async def test_pages_of_messages_with_one_time_miss_none(objects):
    ids = [(await send(objects, f"sender {n}")).id for n in range(5)]
    listed, before = [], None
    while page := await objects.inbox.call(MessagesApi.list, 2, before):
        listed += [message.id for message in page]
        before = f"{page[-1].at}_{page[-1].id}"
    assert listed == sorted(ids, reverse=True)


async def test_a_name_stays_on_its_line_of_the_letter(objects):
    id = (await send(objects, name="Ada\r\nBcc: x", mailFrom=FROM)).id
    await objects.pass_time()
    [letter] = objects.mailer.sent
    assert (letter.sender, letter.to) == (FROM, "owner@example.com")
    assert (letter.reply_to, letter.subject) == (
        "ada@example.com",
        "lantern: message from Ada  Bcc: x",
    )
    assert letter.text.splitlines()[-3:] == [
        "From: Ada  Bcc: x <ada@example.com>",
        "Surface: json",
        f"Message: {id}",
    ]


async def test_no_mail_goes_without_an_owner_or_a_sender(objects):
    ids = [(await send(objects)).id]
    objects.settings.clear()
    ids.append((await send(objects, mailFrom=FROM)).id)
    await objects.pass_time(HOUR)
    assert objects.mailer.sent == []
    for id in ids:
        assert await objects.inbox.call(MessagesApi.delivery, id) == Delivery("none", 0, history=[])


async def test_waiting_mail_says_so_when_the_owners_address_is_taken_away(objects):
    id = (await send(objects, mailFrom=FROM)).id
    objects.settings.clear()
    await objects.pass_time()
    assert (await objects.inbox.call(MessagesApi.delivery, id)).error == "INBOX_TO is not set"


async def test_mail_backs_off_and_survives_a_restart(objects):
    objects.mailer.errors = ["busy", "still busy"]
    id = (await send(objects, mailFrom=FROM)).id
    await objects.pass_time(9)
    waiting = await objects.inbox.call(MessagesApi.delivery, id)
    assert (waiting.status, waiting.error) == ("pending", "still busy")
    assert waiting.nextAt == "2026-11-01T12:00:10.000Z"
    objects.hosts["inbox"].restart()
    await objects.pass_time(HOUR)
    sent = await objects.inbox.call(MessagesApi.delivery, id)
    assert (sent.status, sent.error, len(objects.mailer.sent)) == ("sent", None, 1)
    assert [attempt.at[17:19] for attempt in sent.history] == ["00", "02", "10"]


async def test_mail_is_given_up_after_nine_tries_and_the_message_kept(objects):
    objects.mailer.errors = ["x" * 1000] * 20
    id = (await send(objects, mailFrom=FROM)).id
    await objects.pass_time(1000 * HOUR)
    [message] = await objects.inbox.call(MessagesApi.list)
    assert message.delivery == Delivery("failed", 9, "x" * 300)
    last = (await objects.inbox.call(MessagesApi.delivery, id)).history[-1]
    assert last.at == "2026-11-02T00:08:10.000Z"
    assert objects.hosts["inbox"].alarm.at is None


async def test_erasing_stops_the_mail_and_redacts_its_errors_even_one_on_its_way(objects):
    objects.mailer.errors = ["no route to ada@example.com"]
    id = (await send(objects, mailFrom=FROM)).id
    await objects.pass_time()

    async def fail_after_an_erase(letter):
        await objects.inbox.call(MessagesApi.erase, id)
        raise MailError(f"no route to {letter.reply_to}")

    objects.mailer.send = fail_after_an_erase
    await objects.pass_time(HOUR)
    assert [row["error"] for row in stored(objects, "mail_attempts")] == ["failed", "failed"]


@pytest.mark.parametrize(
    ("ban", "address", "is_banned"),
    [
        ("ada@example.com", "Ada+news@Example.com", True),
        ("ada@example.com", "adam@example.com", False),
        ("example.com", "ada@mail.example.com", True),
        ("example.com", "ada@counterexample.com", False),
    ],
)
async def test_what_a_ban_covers(objects, ban, address, is_banned):
    await objects.inbox.call(RulesApi.add_rule, "ban", ban)
    assert (await send(objects, reply_to=address) == Refused("banned")) == is_banned
    assert len(stored(objects, "messages")) == (0 if is_banned else 1)


async def test_a_rule_is_retired_once_by_a_later_entry(objects):
    await objects.inbox.call(RulesApi.add_rule, "preference", "example.com")
    ban = await objects.inbox.call(RulesApi.add_rule, "ban", "example.com")
    for _ in range(2):
        assert (await objects.inbox.call(RulesApi.retire_rule, ban.seq)).retired_by == 3
    assert await objects.inbox.call(RulesApi.retire_rule, 3) is None
    assert (await send(objects)).ok
    verdict = await objects.inbox.call(RulesApi.verify_rules)
    assert (verdict.ok, verdict.entries) == (True, 3)
    objects.hosts["inbox"].sql.db.executescript(
        "DROP TRIGGER rules_no_update; UPDATE rules SET type = 'identity' WHERE seq = 2"
    )
    assert (await objects.inbox.call(RulesApi.verify_rules)).brokenAt == 2

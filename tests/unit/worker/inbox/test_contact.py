"""The contact form, the sender's private page and the console's Inbox, as a browser uses them."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from datspace_site.loading.content import load
from support.console import Browser, signed_in, texts
from support.conversations import ADA, all_rows, listed, reply, seen_by, send
from support.memory_app import MemoryNetwork
from support.small_site import entry, write_files

MARKUP = '</textarea><script>alert("%slot:main%")</script>'


def value(page, name):
    node = LexborHTMLParser(page.text).css_first(f"main [name={name}]")
    return node.text() if node.tag == "textarea" else node.attributes["value"]


def write(network, visitor, wait=5, **fields):
    stamp = value(visitor.get("/contact"), "stamp")
    network.pass_time(wait)
    return visitor.post("/contact/new", **ADA | {"stamp": stamp} | fields)


def test_a_visitor_writes_reads_the_reply_follows_up_and_erases(network):
    visitor, owner = Browser(network), signed_in(network)
    page = write(network, visitor, body=MARKUP)
    assert texts(page, ".turns .tag") == ["Not read yet"]
    [link] = texts(page, ".snippet code")
    path, _, key = link.removeprefix(network.url).partition("#")
    screen = path.replace("/contact", "/console/inbox")
    assert texts(owner.get("/console"), ".unread .excerpt") == [MARKUP]
    assert texts(owner.get(screen), ".turns .verbatim") == [MARKUP]
    owner.post(f"{screen}/replies", body="On Tuesdays.")

    assert "Tuesdays" not in visitor.get(path).text + visitor.post(path, key="guess").text
    page = visitor.post(path, key=link)
    assert texts(page, ".turns .verbatim") == [MARKUP, "On Tuesdays."]
    assert texts(page, ".turns .tag") == ["Read"]
    assert page.headers["cache-control"] == "no-store"
    for _ in ("sent", "reloaded"):
        again = visitor.post(f"{path}/follow-up", key=key, after=value(page, "after"), body="Noon?")
        assert texts(again, ".turns .verbatim")[2:] == ["Noon?"]
    assert key not in all_rows(network)

    assert texts(visitor.post(f"{path}/erase", key=key), "h1") == ["Erased"]
    late = visitor.post(f"{path}/follow-up", key=key, body="Too late")
    assert (late.status_code, texts(late, ".snippet code")) == (404, ["Too late"])
    late = owner.post(f"{screen}/replies", body="Also late")
    assert (late.status_code, texts(late, ".snippet code")) == (404, ["Also late"])
    assert ADA["reply_to"] not in all_rows(network)


@pytest.mark.parametrize(
    ("fault", "told"),
    [
        ({"reply_to": "ada"}, "not an email address"),
        ({"name": "A" * 101}, "name is too long"),
        ({"body": "\n" + "a" * 2001}, "has 2,001 characters"),
        ({"topic": "pills"}, "robot"),
        ({"wait": 0}, "robot"),
        ({"wait": 86_401}, "too long"),
        ({"stamp": "1.ü.ü"}, "too long"),
    ],
)
def test_a_refusal_keeps_the_text_and_the_next_try_goes_through(network, fault, told):
    visitor, typed = Browser(network), ADA | {"body": MARKUP} | fault
    page = write(network, visitor, **typed)
    assert page.status_code == 400 and told in texts(page, ".refusal")[0]
    assert [value(page, name) for name in ADA] == [typed[name] for name in ADA]
    assert listed(network) == []
    network.pass_time(5)
    for _ in ("sent", "reloaded"):
        visitor.post("/contact/new", stamp=value(page, "stamp"), **ADA).raise_for_status()
    assert len(listed(network)) == 1


def test_the_form_shares_the_quota_and_the_bans_and_refuses_other_sites(network):
    visitor = Browser(network)
    for number in range(network.network.site.inbox.per_sender):
        sent = send(network, visitor.headers, body=f"Number {number}")
    over = write(network, visitor)
    assert (over.status_code, value(over, "body")) == (429, ADA["body"])
    signed_in(network).post(f"/console/inbox/{sent['id']}/ban").raise_for_status()
    banned = write(network, Browser(network))
    assert (banned.status_code, value(banned, "body")) == (403, ADA["body"])
    elsewhere = Browser(network, **{"sec-fetch-site": "cross-site"})
    assert write(network, elsewhere, reply_to="bob@example.org").status_code == 403
    assert listed(network, "q=zeppelin") == []


def test_a_link_starts_the_message(network):
    page = Browser(network).get("/contact?subject=My%20tape&body=88.7%20MHz")
    assert value(page, "body") == "My tape\n\n88.7 MHz"


def test_a_page_of_the_content_keeps_its_address(tmp_path):
    files = {
        "site.toml": 'name = "Weft"\ndescription = "Woven things."\nbands = ["io"]',
        "profile.json": '{"basics": {"name": "Ada Example"}}',
        "pages/contact.md": entry("Contact", "Ring twice."),
    }
    write_files(tmp_path, files)
    with MemoryNetwork(load(tmp_path).network) as network:
        assert network.http.get("/contact").text == "<p>/contact</p>"
        assert texts(network.http.get("/contact/new"), "h1") == ["Write to Ada Example"]


def test_a_network_that_takes_no_messages_gives_the_owners_address(network):
    del network.settings["SENDER_SALT"]
    page = Browser(network).get("/contact")
    assert page.status_code == 503 and network.network.bundle.profile.contact.email in page.text


def test_the_owner_pages_searches_and_files(network):
    owner = signed_in(network)
    sent = [send(network, name=name, body=f"From {name}") for name in ("Ada", "Bob")]
    for one in sent:
        owner.post(f"/console/inbox/{one['id']}/state", state="archived")
    assert texts(owner.get("/console/inbox"), ".rows a") == []
    first = owner.get("/console/inbox?archived=true&limit=1")
    older = LexborHTMLParser(first.text).css_first("[rel=next]").attributes["href"]
    names = texts(first, ".rows a") + texts(owner.get(f"/console/inbox{older}"), ".rows a")
    assert sorted(names) == ["Ada", "Bob"]
    assert texts(owner.get("/console/inbox?q=bo"), ".rows a") == ["Bob"]
    page = owner.post(f"/console/inbox/{sent[0]['id']}/state", state="unread")
    assert texts(page, ".unread a") == ["Ada"]
    assert not seen_by(network, sent[0])["read"]


@pytest.mark.parametrize("label", ["Archive", "Move to", "Send the", "Erase this c", "Erase all"])
def test_no_button_acts_over_a_follow_up_that_came_while_the_page_was_open(network, label):
    owner, sent = signed_in(network), send(network)
    screen = f"/console/inbox/{sent['id']}"
    if label == "Move to":
        owner.post(f"{screen}/state", state="archived")

    def press(page):
        return owner.press(page, label, **{} if "Erase" in label else {"body": "My answer"})

    page = owner.get(screen)
    send(network, key=sent["key"], body="One more thing")
    for _ in range(2):
        refused = press(page)
        assert refused.status_code == 409 and "written again" in texts(refused, ".refusal")[0]
        assert texts(refused, ".turns .verbatim") == [ADA["body"], "One more thing"]
    assert texts(owner.get("/console/inbox"), ".rows a") == [ADA["name"]]
    assert texts(refused, "textarea") == ["" if "Erase" in label else "My answer"]
    if label != "Move to":
        assert press(refused).status_code == 200


def test_a_reply_is_kept_when_refused_and_offered_by_hand_when_not_mailed(network):
    owner, sent = signed_in(network), send(network)
    screen = f"/console/inbox/{sent['id']}"
    long = owner.post(f"{screen}/replies", body="a" * 5001)
    assert (long.status_code, value(long, "body")) == (400, "a" * 5001)
    network.pass_time(1)
    network.objects.mailer.errors.append("E_RECIPIENT_NOT_ALLOWED")
    owner.post(f"{screen}/replies", body="Yes & no", mail="on")
    network.pass_time(1)
    assert texts(owner.get("/console/inbox"), ".rows .tag") == ["Reply not mailed"]
    link = LexborHTMLParser(owner.get(screen).text).css_first(".owner a").attributes["href"]
    assert link.startswith("mailto:ada@example.org?") and link.endswith("Yes%20%26%20no")


def test_the_owner_erases_a_follow_up_and_then_a_prolific_sender(network):
    owner = signed_in(network)
    first, *_ = [send(network, body=f"Zeppelin {number}") for number in range(21)]
    reply(network, first)
    later = send(network, key=first["key"], body="Regrettable")
    owner.post(f"/console/inbox/{later['id']}/erase").raise_for_status()
    assert len(seen_by(network, first)["messages"]) == 2
    page = owner.post("/console/inbox/senders/erase", reply_to=ADA["reply_to"])
    owner.post("/console/inbox/senders/erase", reply_to=value(page, "reply_to"))
    assert [word for word in ("ada@", "zeppelin", "regrettable") if word in all_rows(network)] == []

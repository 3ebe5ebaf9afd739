"""Fills a released network as its owner and visitors would, and reads it all back by its routes."""

from dataclasses import dataclass, field

import httpx

from support.calls import in_parallel
from support.console import signed_in
from support.conversations import ADA, keyed, reply, seen_by, send
from support.network import OWNER, bearer, eventually, new_client
from support.receipts import HEADER
from support.studio import played, setting

ANSWERS = {"v": 1, "answers": [{"q": "q001", "a": "b"}, {"q": "q004", "a": "d"}]}
LETTER = {"reply_to": "visitor@example.org", "name": "Zoë", "body": "Hello 🎛\nSecond line"}
# A sender who uses up the day's three messages, and may repeat the first.
REGULAR = {"cf-connecting-ip": "198.19.0.1"}
RETRIED = REGULAR | {"idempotency-key": "one-letter"}
# Its receipt is too large for D1, and so goes to R2.
LARGE = {"reply_to": "nobody", "body": "x" * 40_000}
# For wrangler.toml: the first tile moves to R2 once there are two.
ARCHIVING = 'LEDGER_ARCHIVE_FROM = "512"\nLEDGER_KEPT = "256"\n'
# A receipt's story is written when it is read.
_REWORDED = {"story"}


@dataclass
class History:
    """What the network's users were given, and the routes that show what they stored."""

    token: str
    revoked_token: str
    retried: dict
    paths: list
    # The rest is empty for release 0.3.
    conversations: list = field(default_factory=list)
    cookie: dict = field(default_factory=dict)


def fill(network):
    """The stores of release 0.3."""
    http = network.http
    live, dead = (network.mint("get_work", "search", "transmit") for _ in range(2))
    network.owner("POST", f"/admin/tokens/{dead['id']}/revoke")
    for kind, text in [("ban", "spam.example"), ("ban", "old.example"), ("preference", "Brief")]:
        network.owner("POST", "/admin/rules", {"kind": kind, "text": text})
    network.owner("POST", "/admin/rules/2/retire")
    http.post("/decide", json=ANSWERS).raise_for_status()

    retried = send(network, RETRIED, **LETTER)
    more = [http.post("/api/transmit", json=LETTER, headers=REGULAR) for _ in range(3)]
    assert [sent.status_code for sent in more] == [201, 201, 429]
    agent = bearer(live["token"])
    erased, mailed, large = (
        http.post("/api/transmit", json=letter, headers=agent | new_client())
        for letter in (ADA, ADA, LARGE)
    )
    read, failed = (http.get(f"/api/work/{slug}", headers=agent) for slug in ("tide-clock", "tid"))
    repair = {"arguments": {"slug": "tide-clock"}}
    path = f"/receipts/{failed.headers[HEADER]}/repair"
    http.post(path, json=repair, headers=agent).raise_for_status()
    _await_mail(network)
    network.owner("DELETE", f"/admin/messages/{erased.json()['id']}")

    paths = [f"/admin/{name}" for name in ("messages", "rules", "tokens", "invocations")]
    paths += [f"/receipts/{call.headers[HEADER]}" for call in (erased, mailed, large, read, failed)]
    return History(live["token"], dead["token"], retried, paths)


def fill_later_stores(network, history):
    """Those that release 0.4 added."""
    sent = [send(network, reply_to=f"ada{number}@example.org") for number in range(4)]
    answered, followed_up, archived, _unread = history.conversations = sent
    for conversation in (answered, followed_up):
        network.owner("POST", f"/admin/conversations/{conversation['id']}/open")
        reply(network, conversation)
    reply(network, answered, "And on Fridays.", mail=False)
    follow_up = {"reply_to": "ada1@example.org", "key": followed_up["key"]}
    send(network, body="A read follow-up, on moorings", **follow_up)
    network.owner("POST", f"/admin/conversations/{followed_up['id']}/open")
    send(network, body="An unread follow-up", **follow_up)
    network.owner("POST", f"/admin/conversations/{archived['id']}/state", {"state": "archived"})
    withdrawn = send(network, reply_to="gone@example.org")
    network.http.post("/api/erase-message", json=keyed(withdrawn)).raise_for_status()
    _await_mail(network)

    history.cookie = signed_in(network).cookie
    share = network.owner("POST", f"/admin{history.paths[-1]}/links", {})
    for tempo in (90, 140):
        played(network, "edits", edits=[setting("A new tempo.", tempo=tempo)])
    network.http.get("/api/search?q=haskell").raise_for_status()
    eventually(lambda: "haskell" in str(network.owner("GET", "/admin/unanswered")))
    in_parallel(512, lambda _: network.http.get("/api/stations").raise_for_status(), workers=8)
    eventually(lambda: network.http.get("/ledger/storage").json()["archived"], 120)

    history.paths += [
        *(f"/admin/conversations{query}" for query in ("", "?archived=true", "?q=moorings")),
        *(f"/admin/conversations/{conversation['id']}" for conversation in sent),
        *(f"/api/studio/patch{query}" for query in ("", "?revision=1")),
        *("/admin/unanswered", "/ledger/tile/entries/000", "/ledger/tile/0/000"),
        httpx.URL(share["url"]).raw_path.decode(),
    ]


def _await_mail(network):
    def is_all_mailed():
        messages = network.owner("GET", "/admin/messages")["messages"]
        return all(message["delivery"]["status"] == "sent" for message in messages)

    eventually(is_all_mailed, 120)


def contents(network, history):
    """All that `history` stored, as its owner and senders see it."""

    def shown(path):
        # Under one host, as a reply may hold its own address.
        headers = OWNER | {"accept": "application/json", "host": "localhost:8787"}
        got = network.http.get(path, headers=headers).raise_for_status()
        return got.json() if "json" in got.headers["content-type"] else got.content

    found = {path: shown(path) for path in history.paths}
    found |= {f"key of {sent['id']}": seen_by(network, sent) for sent in history.conversations}
    # Reading adds to these two, so each entry is named by its seq.
    found["events"] = {event["seq"]: event for event in network.events()}
    if history.conversations:
        found["trail"] = {
            entry["seq"]: entry for entry in shown("/admin/trail?limit=100")["entries"]
        }
    return found


def losses(old, new, where=""):
    """A line for each value in `old` that `new` lacks or has changed. `new` may have more keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        gone = [f"{where} {key} is gone" for key in old.keys() - new.keys()]
        kept = old.keys() & new.keys() - _REWORDED
        return gone + [
            line for key in kept for line in losses(old[key], new[key], f"{where} {key}")
        ]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return losses(dict(enumerate(old)), dict(enumerate(new)), where)
    return [] if old == new else [f"{where}: {old!r:.300} became {new!r:.300}"]

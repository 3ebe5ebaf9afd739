"""`datspace inbox` reads the original, which has no paging and knows nothing of mail."""

from support.command import stub

MESSAGE = {
    "id": "3f2a0000-0000-4000-8000-000000000000",
    "at": "2026-10-30T01:02:03.040Z",
    "name": None,
    "reply_to": "ada@example.org",
    "body": "Hello",
    "surface": "mcp",
}


def test_its_messages_are_printed_and_saved_whole(datspace):
    with stub(lambda asked: {"messages": [MESSAGE]}) as server:
        shown = datspace("inbox", "--api", server.url, DEPLOY_TOKEN="t").out
        saved = datspace("inbox", "--all", "--json", "--api", server.url, DEPLOY_TOKEN="t").json
    assert "<ada@example.org>" in shown and "  | Hello" in shown and "mail" not in shown
    assert saved["messages"] == [MESSAGE]

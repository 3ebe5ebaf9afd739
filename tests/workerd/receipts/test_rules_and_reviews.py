from support.calls import MESSAGE, json_call
from support.network import eventually, new_client


def test_a_ban_stops_a_message(owned):
    owned.owner("POST", "/admin/rules", {"kind": "ban", "text": "spam.example"})
    message = MESSAGE | {"reply_to": "a@spam.example"}
    assert json_call(owned, "transmit", message, new_client()).status_code == 403
    assert owned.http.get("/api/rules/verify").json()["ok"] is True


def test_a_review_goes_through_the_binding_and_into_d1(owned):
    reviews = owned.owner("POST", "/admin/reviews", {"slug": "harbour"})["reviews"]
    assert [review["of"] for review in reviews] == ["work", "revision", "page", "page"]
    assert owned.owner("GET", "/admin/reviews")["reviews"] == reviews[::-1]
    assert owned.owner("GET", f"/admin/reviews/{reviews[1]['id'][:12]}")["review"] == reviews[1]
    both = {"slug": "harbour", "models": ["older", "newer"]}
    assert len(owned.owner("POST", "/admin/reviews", both)["reviews"]) == 8


def test_the_budget_s_alarm_runs_a_queued_review(owned):
    owned.owner("POST", "/admin/reviews/queue", {"slug": "page:about"})
    eventually(lambda: owned.owner("GET", "/admin/reviews/queue")["total"] == 0)
    reviews = owned.owner("GET", "/admin/reviews?entry=about")["reviews"]
    assert [review["of"] for review in reviews] == ["page", "page", "revision", "entry"]

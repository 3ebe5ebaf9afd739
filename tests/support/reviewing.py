"""A stand-in for Workers AI's text models, and reviews put straight into the store."""

import json

from datspace_ai.storage.store import REVIEWS, Store

GOOD = {"json_score": 9, "english_score": 8, "clarity_score": 7.5, "gaps": []}
# As release 0.3 stored one.
RELEASED = {
    **{"id": "rev_00112233aabbccdd", "at": "2026-10-01T09:00:00.000Z", "by": "model"},
    **{"model": "@cf/old", "slug": "harbour", "hash": "0" * 64, "of": "work"},
    **{"json_score": 8, "english_score": 6, "gaps": ["who uses it"], "passed": False},
}


def shown(input):
    return json.loads(input["messages"][-1]["content"])


def as_choices(content, finish_reason="stop"):
    message = {"role": "assistant", "content": content, "refusal": None}
    return {"choices": [{"index": 0, "message": message, "finish_reason": finish_reason}]}


def review(name, input):
    """It passes orchard, and harbour once that is redrafted. It talks nonsense about rain-radio.

    A model with "newer" in its name answers with `choices`.
    """
    answer = _answer(input)
    if "newer" not in name:
        return {"response": answer}
    return as_choices(answer if isinstance(answer, str) else json.dumps(answer))


def _answer(input):
    given = shown(input)
    if "response_format" not in input:
        return f"Drafted for {given['item']['slug']}. \x1b[31m"
    slug = given["slug"].partition("-gap-")[0]
    if slug == "rain-radio":
        return "Eleven out of ten!"
    if slug == "orchard" or (slug == "harbour" and given["markdown"].startswith("Drafted")):
        return GOOD
    gaps = ["who uses it", "../../what it cost", "what comes next"]
    return GOOD | {"clarity_score": 3, "gaps": gaps}


def keep(network, *reviews):
    rows = [REVIEWS.insert(id=each["id"], review=json.dumps(each)) for each in reviews]
    network.wait_for(network.app.services.get(Store).batch(*rows))

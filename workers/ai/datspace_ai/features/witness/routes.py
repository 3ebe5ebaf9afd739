"""The routes by which other logs ask this network for a cosignature (C2SP's tlog-witness)."""

from datspace_ai.features.witness.cosigning import SPECIFICATION, Witness
from datspace_ai.web.http import Reply, Request, text_reply
from datspace_contract.core.errors import Problem
from datspace_contract.ledger.api import LedgerApi
from datspace_contract.registry.extension import Extension
from datspace_contract.registry.routes import Route
from datspace_contract.verifier.witness import origin_hash
from datspace_contract.witness.api import WitnessApi
from datspace_contract.witness.models import MAX_SUBMISSION_BYTES, SIZE_TYPE, WITNESS_PATH


async def witness_key(witness: Witness) -> Reply:
    """The key that this network cosigns other logs under."""
    return text_reply(f"{await witness.key()}\n")


async def add_checkpoint(request: Request, witness: Witness) -> Reply:
    """Cosigns a listed log's checkpoint, if it extends the last."""
    try:
        body = (await request.body(MAX_SUBMISSION_BYTES)).decode()
    except UnicodeError:
        raise Problem("invalid_input", "The request is not UTF-8.", SPECIFICATION) from None
    answer = await witness.cosign(body)
    if isinstance(answer, int):
        return text_reply(f"{answer}\n", SIZE_TYPE, 409)
    return text_reply(answer)


async def last_cosigned(log: str, witness: Witness) -> Reply:
    """The last checkpoint that was cosigned of a log, named by the SHA-256 of its origin."""
    for origin in witness.logs:
        if origin_hash(origin) == log:
            found = (await witness.inbox.call(WitnessApi.witnessed, origin)).logs
            copy = await witness.ledger.call(LedgerApi.cosigned_copy, origin)
            if known := [each for each in (*found, copy) if each]:
                return text_reply(max(known, key=lambda each: each.size).note)
    fix = "Name a log by the SHA-256 of its origin, in lower-case hex."
    raise Problem("not_found", "This witness has cosigned nothing of that log.", fix)


extension = Extension(
    routes=[
        Route("GET", f"{WITNESS_PATH}/key", witness_key),
        Route("POST", f"{WITNESS_PATH}/add-checkpoint", add_checkpoint),
        Route("GET", f"{WITNESS_PATH}/{{log}}/checkpoint", last_cosigned),
    ]
)

"""Witnesses as site.toml names them, and what the routes say of them."""

from functools import partial
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from datspace_contract.core.model import Model, Trimmed, Url
from datspace_contract.hosting.hosts import is_loopback
from datspace_contract.verifier import Broken
from datspace_contract.verifier.note import Key, VerifierKey
from datspace_contract.verifier.witness import WitnessKey

WITNESS_PATH = "/ledger/witness"
COSIGNATURES_PATH = "/ledger/cosignatures"
SIZE_TYPE = "text/x.tlog.size"
MAX_WITNESSES, MAX_WITNESSED = 8, 100
MAX_SUBMISSION_BYTES = 16 * 1024
# What a network on someone's own machine signs under.
LOCAL_ORIGIN = "localhost/ledger"


def _key_of(kind: type[Key], route: str, text: str) -> str:
    try:
        kind.parse(text)
    except Broken:
        raise ValueError(f"must be an Ed25519 {kind.NOUN}, whole, as {route} gives it") from None
    return text


def is_on_loopback(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    return is_loopback(f"[{host}]" if ":" in host else host)


def _prefix(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme != "https" and not (parts.scheme == "http" and is_on_loopback(url)):
        raise ValueError("must start with https://")
    if parts.query or parts.fragment or parts.username:
        raise ValueError("must have no query, fragment or user name")
    return url.rstrip("/")


LogKey = Annotated[str, Trimmed, AfterValidator(partial(_key_of, VerifierKey, "/ledger/key"))]
_WitnessKey = AfterValidator(partial(_key_of, WitnessKey, f"{WITNESS_PATH}/key"))


class Witness(Model):
    key: Annotated[str, Trimmed, _WitnessKey]
    url: Annotated[Url, AfterValidator(_prefix)] = Field(description="Before /add-checkpoint.")


class Cosigner(Witness):
    checkpoint: str | None = Field(default=None, description="The newest that it cosigned.")
    problem: str | None = Field(default=None, description="Why it did not cosign the last.")


class Cosigners(Model):
    witnesses: list[Cosigner]

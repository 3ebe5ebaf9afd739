"""`datspace verify`: audits a whole ledger, or checks one citation or saved proof offline."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from datspace_cli.failure import Failure, Misuse, Unreachable
from datspace_cli.options import Api, Json
from datspace_cli.output import report
from datspace_contract.registry.lines import Block
from datspace_contract.verifier import Broken, Unreadable
from datspace_contract.verifier.note import Key, VerifierKey
from datspace_contract.verifier.policy import Policy
from datspace_contract.verifier.witness import WitnessKey

if TYPE_CHECKING:
    from datspace_cli.audit.quorum import Demand

K = TypeVar("K", bound=Key)


def verify(
    file: Annotated[
        Path | None,
        typer.Argument(
            exists=True,
            dir_okay=False,
            help="A citation, or a proof saved from /ledger/proof/SEQ, to check offline.",
            show_default=False,
        ),
    ] = None,
    key: Annotated[
        str | None,
        typer.Option(help="The verifier key to demand, as /ledger/key gives it, or a file of it."),
    ] = None,
    trust_anew: Annotated[
        bool, typer.Option("--trust-anew", help="Replace the key and checkpoint kept from before.")
    ] = False,
    full: Annotated[
        bool, typer.Option("--full", help="Read the tiles too, and every event however many.")
    ] = False,
    quorum: Annotated[
        int, typer.Option(min=0, metavar="N", help="Demand the cosignatures of so many witnesses.")
    ] = 0,
    witness: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY",
            help="A witness's key, or a file of it; repeat it. With no --quorum, all must cosign.",
            show_default="those first seen",
        ),
    ] = None,
    policy: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="A C2SP tlog-policy file to demand."),
    ] = None,
    api: Api = None,
    as_json: Json = False,
) -> None:
    """Check the events, the signed checkpoint, and that nothing you saw before has changed.

    It adds no events. The checkpoint, and any fault that it finds, are kept for each address.
    """
    from datspace_cli.audit.saved_proofs import check_file
    from datspace_cli.audit.whole_ledger import audit_network

    demand = _read_demand(quorum, witness or [], policy)
    keys = [str(_read_key(VerifierKey, "--key", key))] if key else []
    if demand.policy and not key:
        keys = list(map(str, demand.policy.logs))
    try:
        if file:
            fields, lines = check_file(file, keys, demand)
        else:
            fields, lines = audit_network(api, keys, demand, anew=trust_anew, full=full)
    except (Unreadable, Unreachable) as error:
        reason = str(error).removesuffix(".")
        raise Failure(f"Could not check. Nothing is proved either way: {reason}.") from None
    except Broken as broken:
        reasons = getattr(broken, "__notes__", [])
        where: dict[str, Any] = {"seq": broken.seq} if broken.seq is not None else {}
        if broken.kind == "quorum":
            where["reasons"] = reasons
        report({"ok": False, "kind": broken.kind, "message": str(broken), **where}, [], as_json)
        checked = "proof" if file else "ledger"
        verdict = f"Broken. The {checked} does not hold ({broken.kind}): {broken}."
        raise Failure("\n".join([verdict, *reasons])) from None
    report({"ok": True, **fields}, map(Block, lines), as_json)


def _read_key(kind: type[K], flag: str, given: str) -> K:
    is_file = "\0" not in given and len(given) < 255 and Path(given).is_file()
    try:
        return kind.parse(Path(given).read_text("utf-8-sig") if is_file else given)
    except (Broken, UnicodeError):
        raise Misuse(f"{flag} must be a {kind.NOUN}, name+id+base64, or a file of one.") from None


def _read_demand(quorum: int, witnesses: list[str], policy: Path | None) -> "Demand":
    from datspace_cli.audit.quorum import Demand

    if not policy:
        named = [*dict.fromkeys(_read_key(WitnessKey, "--witness", key) for key in witnesses)]
        return Demand(count=quorum or len(named), named=named)
    if quorum or witnesses:
        raise Misuse("A policy has its own witnesses and quorum. Give --policy alone.")
    try:
        return Demand(Policy.parse(policy.read_text("utf-8-sig")))
    except ValueError as fault:
        raise Misuse(f"{policy} is not a policy: {fault}.") from None


COMMANDS = {"verify": verify}

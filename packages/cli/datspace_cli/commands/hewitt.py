"""`datspace hewitt`: where the idea behind Durable Objects comes from."""

from datspace_cli.options import Api, Json
from datspace_cli.terminal import say, say_json, wrapped

_CITATION = (
    'Carl Hewitt, Peter Bishop and Richard Steiger, "A Universal Modular ACTOR Formalism for '
    'Artificial Intelligence", IJCAI 1973.'
)
_OPENING = "An actor has an address and a state that only it can see. Given a message, it may:"
_RULES = (
    "send messages to other actors;",
    "create new actors;",
    "choose how it will behave when the next message comes.",
)


def hewitt(api: Api = None, as_json: Json = False) -> None:
    """Print the three rules of the 1973 actor paper. Works offline."""
    rules = [f"{number}. {rule}" for number, rule in enumerate(_RULES, 1)]
    if as_json:
        say_json({"citation": _CITATION, "text": "\n".join([_OPENING, *rules])})
    else:
        say(wrapped(_CITATION), bold=True)
        say("\n".join(["", wrapped(_OPENING), *(f"  {rule}" for rule in rules)]))


COMMANDS = {"hewitt": hewitt}

"""The key that opens a conversation to its sender, and how it is kept out of what is stored."""

import re
from hashlib import sha256

# By this a key is known wherever it turns up, even in the wrong field or cut short.
KEY_PREFIX = "msgkey_"
KEY_DIGITS = 32
_ANY_KEY = re.compile(f"{KEY_PREFIX}[0-9a-f]+", re.IGNORECASE)


def key_in(text: str) -> str:
    """The key in a pasted link or line; the text itself if it has none."""
    found = _ANY_KEY.search(text)
    return found[0].lower() if found else text


def hash_of(key: str) -> str:
    return sha256(key.encode()).hexdigest()


def stand_in(key_hash: str) -> str:
    """What a receipt has in place of a key. An erasure finds refused follow-ups by it."""
    return f"withheld:{key_hash[:16]}"


def without_keys(text: str) -> str:
    keys = _ANY_KEY.findall(text)
    text = _ANY_KEY.sub(lambda found: stand_in(hash_of(found[0].lower())), text)
    # A search gives back the digits alone, as a word that it did not find.
    for digits in {key[len(KEY_PREFIX) :].lower() for key in keys}:
        if len(digits) == KEY_DIGITS:
            text = text.replace(digits, "withheld")
    return text


def private_path(id: str, key: str) -> str:
    """A browser sends no fragment to a server, and puts none in a referrer."""
    return f"/contact/{id}#{key}"

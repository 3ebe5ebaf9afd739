"""Text as the words that are compared, the same for the content and for a query."""

import re
import unicodedata

# Accents, and the vowel points of Hebrew and Arabic.
_MARKS = re.compile("[\u00ad\u0300-\u036f\u0591-\u05bd\u05c1\u05c2\u064b-\u065f]")
# Unicode does not take these apart into a letter and an accent.
_PLAIN_LETTERS = str.maketrans(
    dict(zip("łøđðħŧıŋ", "loddhtin", strict=True)) | {"æ": "ae", "œ": "oe", "þ": "th"}
)
# Scripts that put no space between words, or none before a suffix: Thai, Lao, Burmese, Khmer,
# kana, Han and Hangul.
_UNSPACED = (
    "\u0e01-\u0eff\u1000-\u1049\u1780-\u17d3\u3005\u3041-\u30fa\u30fc-\u30ff"
    "\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003ffff"
)
# The vowel signs of Indic scripts are no letters to `re`.
_LETTER = f"(?:[^\\W_{_UNSPACED}]|[\u0900-\u0963\u0970-\u0dff])"
# C++, C# and .NET keep their signs. The end of example.net does not.
_DOT_NET = r"(?:(?<![a-z0-9.])|(?<=asp|ado)|(?<=vb|ml))\.net(?![a-z])"
_SIGNS = r"(?:(?:\+\+|#)(?![a-z+#]))?"
_ASCII_WORD = re.compile(f"{_DOT_NET}|[a-z0-9]+{_SIGNS}")
# Left for `re` to compile on first use, since many networks never need it.
_ANY_WORD = f"[{_UNSPACED}]+|{_DOT_NET}|{_LETTER}+{_SIGNS}"

# These say nothing of a text's subject.
STOP_WORDS = frozenset(
    "a about also am an and any anything are as at be been being but by can could did do does "  # noqa: SIM905
    "done ever for from had has have he her him his how i if in into is it its may me much my "
    "not of on or our s she should so some such than that the their them there these they this "
    "those to us was we were what when where which who why will with would you your".split()
)
# These belong to the asking, as in "Has she worked with Go?"
FILLER = STOP_WORDS | frozenset(
    "developer experience find know knows list programmer show skills tell use used work "  # noqa: SIM905
    "worked".split()
)


def fold(text: str) -> str:
    """Without case, accents or width: Łódź is lodz, and Straße is strasse."""
    if text.isascii():
        return text.lower()
    # Taken apart, the sign would join its word as "tm".
    apart = unicodedata.normalize("NFKD", text.replace("™", " ")).casefold()
    return unicodedata.normalize("NFC", _MARKS.sub("", apart).translate(_PLAIN_LETTERS))


def words_in(text: str) -> list[str]:
    """Folded. A whole run of an unspaced script is one word."""
    folded = fold(text)
    if folded.isascii():
        return _ASCII_WORD.findall(folded)
    return re.findall(_ANY_WORD, folded)


def matches_in(folded: str) -> list[re.Match[str]]:
    """The words of a text that is folded already, each with its place."""
    return list(re.finditer(_ASCII_WORD if folded.isascii() else _ANY_WORD, folded))


def is_unspaced(word: str) -> bool:
    return not word.isascii() and re.match(f"[{_UNSPACED}]", word) is not None


def pairs_in(run: str) -> list[str]:
    """What stands for words in an unspaced script: every two neighbouring characters."""
    return [run[at : at + 2] for at in range(max(len(run) - 1, 1))]


def keys_of(word: str) -> list[str]:
    """What the index has a word under."""
    return pairs_in(word) if is_unspaced(word) else [word]


def has_stem(word: str) -> bool:
    """Whether Porter's rules for English apply."""
    return word.isascii() and word.isalpha()

"""What people type into LinkedIn's boxes: bullets, and ways to reach them."""

import re

from datspace_importer.linkedin.tables import Row
from datspace_importer.reading.source import Source

# The last two are Word's, from a symbol font.
_DOTS = "•●▪■◦‣►▶➢➤✓✔✅\uf0b7\uf0a7"
# The export gives a line break as two spaces.
_BULLET = re.compile(
    rf"(?:^|(?<=\n)|(?<=  ))(?:[{_DOTS}·]\ufe0f?|[-*–—→](?= )|[-*](?=[A-Z][a-z]))|(?<=\s)[•●](?=\s)"
)
_CONTACT = re.compile(
    r"[\w.+-]@[\w-]+\.[^\W\d]{2}"
    r"|(?<![\w+])\+\d(?:[ .()-]{0,2}\d){8,14}(?!\d)"
    r"|(?<![\w./-])(?:\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}|\(?0[1-9](?:[ .()-]{0,2}\d){8,10})(?![\w/-])"
    r"|\b(?:phone|tel|mobile|cell|call(?: me)?(?: at| on)?)\W{1,3}\d(?:[ .()-]{0,2}\d){6}"
    r"|\b(?:wa\.me|t\.me|m\.me|signal\.me|api\.whatsapp\.com|join\.skype\.com)/"
    r"|\b(?:skype|whatsapp|wechat|telegram)(?: id)?:|\b(?:mailto|tel):\S",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"((?<=[.!?]) +|\n+|  +| [|•] )")


def is_contact(text: str) -> bool:
    return bool(_CONTACT.search(text))


def prose(source: Source, row: Row, column: str) -> str:
    """A cell without its sentences that give an address, a phone number or a messenger."""
    parts = _SENTENCE_END.split(row[column])
    sentences = list(zip(["", *parts[1::2]], parts[::2], strict=True))
    # People put a town there too, which is no secret.
    street = [
        part.strip()
        for part in row["Address"].split(",")
        if re.search(r"\d.*\s|\s.*\d", part.strip())
    ]
    kept = [
        gap + sentence
        for gap, sentence in sentences
        if not (is_contact(sentence) or any(part in sentence for part in street))
    ]
    if len(kept) < len(sentences):
        why = "lost a sentence with an address, a phone number or a messenger"
        source.hold(row.file, f"“{column}” {why}", row.line)
    return "".join(kept).strip(" |\n")


def paragraphs(text: str) -> str:
    lines = (" ".join(line.split()) for line in re.split(r"\n|(?<=[.!?:])  |  (?=[•●])", text))
    return "\n".join(filter(None, lines))


def summary_and_highlights(text: str) -> tuple[str, list[str]]:
    summary, *bullets = _BULLET.split(text)
    highlights = []
    for bullet in bullets:
        # After an empty line, the list is over.
        point, *rest = re.split(r"\n\s*\n| {4}", bullet.strip(), maxsplit=1)
        highlights.append(" ".join(point.split()))
        summary = "\n".join([summary, *rest])
    return paragraphs(summary), list(filter(None, highlights))

"""The index's tables. Lists of numbers are packed as `array` packs them, little-endian.

Documents are numbered from 0, newest first, and their passages straight through. A document's
first three passages are its title, tags and summary.
"""

TITLE, TAGS, SUMMARY, TEXT = range(4)
TAG_SEPARATOR = ", "
PASSAGES_IN_BLOCK = 16
# A term in more documents than this may be read in part, so its highest counts come first.
READ_WHOLE = 250
STEMMER = "fts5(word, content = '', detail = none, columnsize = 0, tokenize = 'porter ascii')"

SCHEMA = [
    # One row: each document's row in the catalog, first passage and BM25's allowance for its
    # length.
    "CREATE TABLE search_index (rows BLOB, starts BLOB, damping BLOB)",
    # A term is the words that share a stem, or a name. `documents` hold it, `counts` times each,
    # and `lows` and `steps` are its `Places`.
    "CREATE TABLE search_terms "
    "(id INTEGER PRIMARY KEY, documents BLOB, counts BLOB, lows BLOB, steps BLOB)",
    # The term of an English word in any of its forms, since FTS5 has the stemmer; and of the rest.
    f"CREATE VIRTUAL TABLE search_stems USING {STEMMER}",
    "CREATE TABLE search_words (word TEXT PRIMARY KEY, term INTEGER) WITHOUT ROWID",
    # The words of each length, a line for each.
    "CREATE TABLE search_spellings (length INTEGER PRIMARY KEY, words BLOB)",
    # The words that capitals divide, such as SuperCollider, under each part.
    "CREATE TABLE search_parts (part TEXT PRIMARY KEY, words TEXT) WITHOUT ROWID",
    # The terms that say most about each document, and how much.
    "CREATE TABLE search_topics (document INTEGER PRIMARY KEY, terms BLOB, weights BLOB)",
    # How the content writes what each name's key stands for, as `Wording` has it.
    "CREATE TABLE search_wordings (key TEXT, wording TEXT, PRIMARY KEY (key, wording)) "
    "WITHOUT ROWID",
    # Passages, a line for each, compressed a block at a time.
    "CREATE TABLE search_passages (block INTEGER PRIMARY KEY, lines BLOB)",
]

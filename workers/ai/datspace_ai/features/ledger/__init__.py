"""The Ledger's routes: events, proofs, tiles, citations and the record of a deploy."""

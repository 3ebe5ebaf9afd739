"""The commands that read, check and witness a ledger."""

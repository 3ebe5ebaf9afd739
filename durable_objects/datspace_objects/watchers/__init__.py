"""The Watchers: the WebSockets of the Ledger's live feed."""

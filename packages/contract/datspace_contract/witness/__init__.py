"""Networks that cosign each other's Ledger."""

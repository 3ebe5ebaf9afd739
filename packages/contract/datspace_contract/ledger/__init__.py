"""The public Ledger: its events, its proofs, its tool and its object's Protocol."""

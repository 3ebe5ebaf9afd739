"""Checks of a running network: its Ledger, its witnesses, its trail and its answers."""

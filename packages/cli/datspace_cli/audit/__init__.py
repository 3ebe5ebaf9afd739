"""Checks of a running network: its Ledger, its witnesses and its answers."""

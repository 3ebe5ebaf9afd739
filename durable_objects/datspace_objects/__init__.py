"""Ledger, Inbox and Budget, each the only owner of its tables."""

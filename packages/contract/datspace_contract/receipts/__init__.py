"""Tokens, and the receipts of the calls made with them."""

"""The owner's assistant: its tools, and the OAuth by which it signs in."""

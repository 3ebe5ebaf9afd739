"""The CV, from its file to its page."""

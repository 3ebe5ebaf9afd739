"""Which host serves what, and where an address leads."""

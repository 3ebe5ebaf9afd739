"""The Worker that routes hosts and serves agents."""

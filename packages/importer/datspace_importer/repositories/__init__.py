"""Git repositories, each of which becomes a work."""

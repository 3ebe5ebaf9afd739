class Failure(Exception):
    """A command cannot go on. The message is for the person at the terminal; the exit code is 1."""

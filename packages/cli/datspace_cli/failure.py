"""Why a command or a client call cannot go on. Each message is written for a person."""


class Failure(Exception):
    exit_code = 1


class Misuse(Failure):
    """The command line is wrong or incomplete, and nothing was sent."""

    exit_code = 2


class NoSuchTool(Misuse, KeyError):
    """Also a KeyError, as a name missing from a table is."""

    __str__ = Exception.__str__


class Unreachable(Failure):
    """No reply came, or what came is not a datspace network's."""


class OtherSite(Unreachable):
    """Something else answers at the address, such as a firewall or an earlier host."""


class ApiError(Failure):
    """The network refused. `retry_after` is in seconds."""

    def __init__(
        self, code: str, message: str, fix: str, status: int, retry_after: int | None = None
    ) -> None:
        super().__init__(f"{message}\n{fix}".strip())
        self.code, self.message, self.fix = code, message, fix
        self.status, self.retry_after = status, retry_after

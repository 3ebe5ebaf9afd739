"""Why an import cannot go on. Each message is written for a person."""


class CannotImport(Exception):
    pass


class Unreadable(CannotImport):
    def __init__(self, file: str, why: object) -> None:
        super().__init__(f"Cannot read {file}: {why}")
